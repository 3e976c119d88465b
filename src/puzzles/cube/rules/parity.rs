//! In quarter turns, only every other length can solve a cube.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::CubeRule;
use crate::puzzles::cube::metric::Metric;
use crate::search::About;

pub struct Parity;

impl CubeRule for Parity {
    const ABOUT: About = About::new(
        "parity",
        "Iterations whose length has not the parity of the corner permutation.",
        "A quarter turn is a cycle of four corners, which changes their permutation's parity.",
    )
    .known_as("Parity pruning")
    .only_in("qtm");

    #[inline(always)]
    fn skips_length(metric: Metric, start: &Cubies, length: u32) -> bool {
        metric == Metric::Qtm && start.has_odd_corners() != (length % 2 == 1)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::Qtm;
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("parity", &[Qtm]);
    }
}
