//! The rule `two_ends`: a solution can be built backward from its last move as well as forward from
//! its first, so each node branches at the end that has fewer moves to try.

use crate::puzzles::cube::hooks::{CubeRule, Side, SolutionEnd};
use crate::puzzles::cube::moves::TurnSet;
use crate::search::{About, Guarantee};

pub struct TwoEnds;

impl CubeRule for TwoEnds {
    const ABOUT: About = About::new(
        "two_ends",
        "Searches from whichever end of the solution has fewer moves to try.",
        "The first move of a solution of the inverse cube, undone, is the last move of a solution \
         of the cube. At either end, no rule prunes the earliest move in move order that starts a \
         shortest solution of what remains.",
    )
    .known_as("Dual IDA* (Zahavi, Felner, Holte and Schaeffer, 2006)")
    .guarantee(Guarantee::SameLength)
    .depth_first_only();
    const SWITCHES_ENDS: bool = true;

    #[inline(always)]
    fn prefers_other_end(
        this: &SolutionEnd,
        this_moves: TurnSet,
        other: &SolutionEnd,
        other_moves: TurnSet,
    ) -> bool {
        // Ties go to the end with the higher readings, because its subtree is cut sooner.
        let reading_sum = |end: &SolutionEnd| {
            let [a, b, c] = end.readings.of(Side::Position);
            u32::from(a) + u32::from(b) + u32::from(c)
        };
        64 * other_moves.len() + reading_sum(this) < 64 * this_moves.len() + reading_sum(other)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("two_ends", &[Qtm, Htm]);
    }
}
