//! The rule `parity`: in quarter turns, the solutions of a cube have either all even or all odd
//! lengths.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::CubeRule;
use crate::puzzles::cube::metric::Metric;
use crate::search::About;

pub struct Parity;

impl CubeRule for Parity {
    const ABOUT: About = About::new(
        "parity",
        "Skips every other depth, since the corners show whether a solution's length is odd or \
         even.",
        "Each quarter turn cycles four corners, which changes the parity of their permutation. \
         The solved cube's is even.",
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
