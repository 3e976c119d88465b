//! The large table, read along the three axes.

use crate::puzzles::cube::hooks::{CubeRule, Side};
use crate::puzzles::cube::tables::Kind;
use crate::search::About;

pub struct Coset;

impl CubeRule for Coset {
    const ABOUT: About = About::new(
        "coset",
        "Positions that the large table puts too far away along some axis.",
        "The table bounds the distance to a subgroup that holds the solved cube. Standing another \
         axis upright does not change a position's distance.",
    )
    .known_as("Pattern database of cosets, with symmetric lookups (Reid, 1997)")
    .reads("coset");
    const TABLE: Option<Kind> = Some(Kind::Coset);
    const READS: &[Side] = &[Side::Position];

    #[inline(always)]
    fn highest_reading(side: Side, left: u32) -> u8 {
        if side == Side::Position { left as u8 } else { u8::MAX }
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
