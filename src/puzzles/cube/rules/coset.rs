//! The rule `coset`: a lower bound from the coset pattern database, which is looked up once for
//! each of the three axes.

use crate::puzzles::cube::hooks::{CubeRule, Side};
use crate::puzzles::cube::tables::TableKind;
use crate::search::About;

pub struct Coset;

impl CubeRule for Coset {
    const ABOUT: About = About::new(
        "coset",
        "Cuts a cube that is too far from solved by the largest pattern database, the coset one.",
        "The database gives a lower bound on the moves needed to reach a subgroup that contains \
         the solved cube. Rotating the whole cube to look along another axis does not change its \
         distance.",
    )
    .known_as("Pattern database of cosets, with symmetric lookups (Reid, 1997)")
    .reads("coset");
    const TABLE: Option<TableKind> = Some(TableKind::Coset);
    const READS: &[Side] = &[Side::Position];

    #[inline(always)]
    fn highest_reading(side: Side, moves_left: u32) -> u8 {
        if side == Side::Position { moves_left as u8 } else { u8::MAX }
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("coset", &[Qtm, Htm]);
    }
}
