//! The last move lies on some axis.

use crate::puzzles::cube::hooks::{CubeRule, Side};
use crate::puzzles::cube::tables::Kind;
use crate::search::About;

pub struct ThreeAxes;

impl CubeRule for ThreeAxes {
    const ABOUT: About = About::new(
        "three_axes",
        "Positions that need every move left along all three axes.",
        "Turns of an axis lie in that axis's subgroup, so a solution reaches the subgroup of its \
         last move's axis one move before its end.",
    )
    .known_as("De Bondt's bound (Kociemba, Cube Explorer)")
    .reads("coset");
    const TABLE: Option<Kind> = Some(Kind::Coset);
    const READS: &[Side] = &[Side::Position];

    #[inline(always)]
    fn is_dead_end(side: Side, [a, b, c]: [u8; 3], left: u32) -> bool {
        (side == Side::Position) & (u32::from(a.min(b).min(c)) >= left)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("three_axes", &[Qtm, Htm]);
    }
}
