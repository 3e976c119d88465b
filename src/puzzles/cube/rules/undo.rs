//! The rule `undo`: prune a move that cancels the previous move or merges with it.

use crate::puzzles::cube::hooks::{CubeRule, SolutionEnd};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{TurnSet, by_history, face, inverse};
use crate::search::About;

pub struct Undo;

/// The moves to prune, indexed by metric and history.
static PRUNED: [[TurnSet; 64]; 2] = [
    by_history!(|last, _| TurnSet::only(inverse(last))),
    by_history!(|last, _| TurnSet::of_face(face(last))),
];

impl CubeRule for Undo {
    const ABOUT: About = About::new(
        "undo",
        "Skips a turn that undoes the previous one, or that merges with it into one move.",
        "The two moves together equal one move or none, so no shortest solution contains them.",
    )
    .standard()
    .known_as("Parent pruning");

    #[inline(always)]
    fn bars(metric: Metric, end: &SolutionEnd) -> TurnSet {
        PRUNED[metric as usize][end.history.index()]
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("undo", &[Qtm, Htm]);
    }
}
