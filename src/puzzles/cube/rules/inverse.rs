//! The rule `inverse`: a lower bound from looking up the inverse position in the coset pattern
//! database.

use crate::puzzles::cube::hooks::{CubeRule, Side};
use crate::puzzles::cube::tables::TableKind;
use crate::search::About;

pub struct Inverse;

impl CubeRule for Inverse {
    const ABOUT: About = About::new(
        "inverse",
        "Cuts a cube whose inverse (its scramble reversed) is too far by the coset pattern \
         database.",
        "A cube and its inverse need equally many moves: a solution of one, reversed and with \
         each move inverted, solves the other.",
    )
    .known_as("Dual lookups (Felner, Zahavi, Schaeffer and Holte, 2005)")
    .reads("coset");
    const TABLE: Option<TableKind> = Some(TableKind::Coset);
    const READS: &[Side] = &[Side::Inverse];

    #[inline(always)]
    fn highest_reading(side: Side, moves_left: u32) -> u8 {
        if side == Side::Inverse { moves_left as u8 } else { u8::MAX }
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
