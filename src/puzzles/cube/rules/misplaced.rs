//! A bound that needs no table.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, CubeRule};
use crate::search::About;
use crate::simd::Simd;

pub struct Misplaced;

impl CubeRule for Misplaced {
    const ABOUT: About = About::new(
        "misplaced",
        "Positions with more than four wrong corners, or four wrong edges, for each move left.",
        "A move touches four corners and four edges.",
    )
    .known_as("Misplaced-pieces heuristic");

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &Context<S>, cube: Cubies, left: u32) -> bool {
        let wrong = !context.s.equal(cube.0, Cubies::SOLVED.0);
        (wrong & 0xffff).count_ones().max((wrong >> 16).count_ones()) > 4 * left
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("misplaced", &[Qtm, Htm]);
    }
}
