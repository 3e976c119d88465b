//! Opposite faces turn independently, so one order is enough.

use crate::puzzles::cube::hooks::{CubeRule, End};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{Moves, by_history, face, opposite};
use crate::search::About;

pub struct Commute;

static BARRED: [Moves; 64] = by_history!(|last, _| {
    let other = opposite(face(last));
    if other < face(last) { Moves::of_face(other) } else { Moves::NONE }
});

impl CubeRule for Commute {
    const ABOUT: About = About::new(
        "commute",
        "Turns of opposite faces out of move order.",
        "The two turns share no piece, so the other order gives the same cube and comes first.",
    )
    .known_as("Move pruning of commuting operators (Korf, 1997)");

    #[inline(always)]
    fn bars(_: Metric, end: &End) -> Moves {
        BARRED[end.history.index()]
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("commute", &[Qtm, Htm]);
    }
}
