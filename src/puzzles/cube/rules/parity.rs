//! In quarter turns, only every other length can solve a cube.

use super::CubeRule;
use crate::puzzles::cube::Metric;
use crate::puzzles::cube::cubies::Cube;
use crate::search::Rule;

pub struct Parity;

impl CubeRule for Parity {
    const RULE: Rule = Rule {
        only_in: Some("qtm"),
        ..Rule::new(
            "parity",
            "Iterations whose length has not the parity of the corner permutation.",
            "A quarter turn is a cycle of four corners, which changes their permutation's parity.",
        )
    };

    #[inline(always)]
    fn skips_length(metric: Metric, start: &Cube, length: u32) -> bool {
        metric == Metric::Qtm && start.has_odd_corners() != (length % 2 == 1)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::Metric::Qtm;
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("parity", &[Qtm]);
    }
}
