//! The large table, read for the inverse position.

use crate::puzzles::cube::hooks::{CubeRule, Side};
use crate::puzzles::cube::tables::Kind;
use crate::search::About;

pub struct Inverse;

impl CubeRule for Inverse {
    const ABOUT: About = About::new(
        "inverse",
        "Positions whose inverse the large table puts too far away.",
        "A solution, reversed and with each move inverted, solves the inverse position.",
    )
    .known_as("Dual lookups (Felner, Zahavi, Schaeffer and Holte, 2005)")
    .reads("coset");
    const TABLE: Option<Kind> = Some(Kind::Coset);
    const READS: &[Side] = &[Side::Inverse];

    #[inline(always)]
    fn highest_reading(side: Side, left: u32) -> u8 {
        if side == Side::Inverse { left as u8 } else { u8::MAX }
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("inverse", &[Qtm, Htm]);
    }
}
