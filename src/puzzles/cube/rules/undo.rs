//! A move that cancels or merges with the last one.

use crate::puzzles::cube::hooks::{CubeRule, End};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{Moves, by_history, face, inverse};
use crate::search::About;

pub struct Undo;

/// By metric and history.
static BARRED: [[Moves; 64]; 2] = [
    by_history!(|last, _| Moves::only(inverse(last))),
    by_history!(|last, _| Moves::of_face(face(last))),
];

impl CubeRule for Undo {
    const ABOUT: About = About::new(
        "undo",
        "A move after its inverse. In htm, any second turn of the same face.",
        "The two moves equal one move or none, so no shortest solution holds them.",
    )
    .known_as("Parent pruning");

    #[inline(always)]
    fn bars(metric: Metric, end: &End) -> Moves {
        BARRED[metric as usize][end.history.index()]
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
