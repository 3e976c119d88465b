//! The large table, read along the three axes.

use super::{CubeRule, Side};
use crate::puzzles::cube::tables::Kind;
use crate::search::Rule;

pub struct Coset;

impl CubeRule for Coset {
    const RULE: Rule = Rule::new(
        "coset",
        "In deep iterations, positions that the large table puts too far away along some axis.",
        "The table bounds the distance to a subgroup that holds the solved cube. Standing another \
         axis upright does not change a position's distance.",
    );
    const TABLE: Option<Kind> = Some(Kind::Coset);
    const READS: &[Side] = &[Side::Position];
    const CUTS_ON_READING: bool = true;
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("coset", &[Qtm, Htm]);
    }
}
