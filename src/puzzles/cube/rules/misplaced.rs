//! The rule `misplaced`: a lower bound from counting the pieces that are not solved. It needs no
//! table.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{CubeRule, RuleContext};
use crate::search::About;
use crate::simd::Simd;

pub struct Misplaced;

impl CubeRule for Misplaced {
    const ABOUT: About = About::new(
        "misplaced",
        "Cuts a cube with more than four unsolved corners, or edges, for each move left.",
        "One move changes only four corners and four edges, so it cannot solve more than that.",
    )
    .known_as("Misplaced-pieces heuristic");

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &RuleContext<S>, cube: Cubies, moves_left: u32) -> bool {
        // The low 16 bits mark the unsolved edges, and the high 16 the unsolved corners.
        let wrong = !context.s.equal(cube.0, Cubies::SOLVED.0);
        (wrong & 0xffff).count_ones().max((wrong >> 16).count_ones()) > 4 * moves_left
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
