//! The rule `idle_axis`: turning a face does not change the coset table's bound for the inverse
//! position along that face's axis. If that bound already equals the moves left, the turn can be
//! pruned without being played.

use crate::puzzles::cube::hooks::{CubeRule, Side, SolutionEnd};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::TurnSet;
use crate::puzzles::cube::tables::TableKind;
use crate::search::About;

pub struct IdleAxis;

impl CubeRule for IdleAxis {
    const ABOUT: About = About::new(
        "idle_axis",
        "Skips turns that cannot lower the bound of `inverse`, if that bound equals the moves \
         left.",
        "A turn about an axis multiplies the inverse from the left by a member of that axis's \
         subgroup. That uses up a move but leaves the coset pattern database's bound along that \
         axis unchanged, so the bound then exceeds the moves left.",
    )
    .known_as("Move pruning from inverse lookups (Rokicki, nxopt)")
    .reads("coset");
    const TABLE: Option<TableKind> = Some(TableKind::Coset);
    const READS: &[Side] = &[Side::Inverse];

    #[inline(always)]
    fn is_dead_end(side: Side, [a, b, c]: [u8; 3], moves_left: u32) -> bool {
        (side == Side::Inverse) & (a == b) & (b == c) & (u32::from(c) == moves_left)
    }

    #[inline(always)]
    fn bars(_: Metric, end: &SolutionEnd) -> TurnSet {
        let [a, b, c] = end.readings.of(Side::Inverse);
        let [of_a, of_b, of_c] = TurnSet::OF_AXIS;
        let pruned =
            |reading: u8, moves: TurnSet| moves.0 * u32::from(u32::from(reading) >= end.moves_left);
        TurnSet(pruned(a, of_a) | pruned(b, of_b) | pruned(c, of_c))
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("idle_axis", &[Qtm, Htm]);
    }
}
