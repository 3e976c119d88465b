//! The last move lies on some axis.

use super::{Context, CubeRule, Readings, Side};
use crate::puzzles::cube::cubies::Cube;
use crate::puzzles::cube::tables::Kind;
use crate::search::Rule;
use crate::simd::Simd;

pub struct ThreeAxes;

impl CubeRule for ThreeAxes {
    const RULE: Rule = Rule::new(
        "three_axes",
        "In deep iterations, positions that need every move left along all three axes.",
        "Turns of an axis lie in that axis's subgroup, so a solution reaches the subgroup of its \
         last move's axis one move before its end.",
    );
    const TABLE: Option<Kind> = Some(Kind::Coset);
    const READS: &[Side] = &[Side::Position];

    #[inline(always)]
    fn is_too_far<S: Simd>(_: &Context<S>, _: Cube, readings: &Readings, left: u32) -> bool {
        #[cfg(test)]
        let left = left - u32::from(left > 1 && crate::puzzles::planted::Fault::AxesTooHigh.is_planted());
        let [a, b, c] = readings.of(Side::Position);
        u32::from(a.min(b).min(c)) >= left
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("three_axes", &[Qtm, Htm]);
    }
}
