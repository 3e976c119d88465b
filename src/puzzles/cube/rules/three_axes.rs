//! The rule `three_axes`: if the coset pattern database gives the same positive bound along all
//! three axes, the position needs at least one move more than that.

use crate::puzzles::cube::hooks::{CubeRule, Side};
use crate::puzzles::cube::tables::TableKind;
use crate::search::About;

pub struct ThreeAxes;

impl CubeRule for ThreeAxes {
    const ABOUT: About = About::new(
        "three_axes",
        "Cuts a cube whose `coset` bound equals the moves left along all three axes.",
        "The turns about an axis belong to that axis's subgroup. A solution therefore reaches the \
         subgroup of its last move's axis one move early, so one of the three bounds must be less \
         than the moves left.",
    )
    .known_as("De Bondt's bound (Kociemba, Cube Explorer)")
    .reads("coset");
    const TABLE: Option<TableKind> = Some(TableKind::Coset);
    const READS: &[Side] = &[Side::Position];

    #[inline(always)]
    fn is_dead_end(side: Side, [a, b, c]: [u8; 3], moves_left: u32) -> bool {
        (side == Side::Position) & (u32::from(a.min(b).min(c)) >= moves_left)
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
