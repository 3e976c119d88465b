//! The large table, read for the inverse position.

use super::{CubeRule, Side};
use crate::puzzles::cube::tables::Kind;
use crate::search::Rule;

pub struct Inverse;

impl CubeRule for Inverse {
    const RULE: Rule = Rule::new(
        "inverse",
        "In deep iterations, positions whose inverse the large table puts too far away.",
        "A solution, reversed and with each move inverted, solves the inverse position.",
    );
    const TABLE: Option<Kind> = Some(Kind::Coset);
    const READS: &[Side] = &[Side::Inverse];
    const CUTS_ON_READING: bool = true;
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("inverse", &[Qtm, Htm]);
    }
}
