//! Opposite faces turn independently, so one order is enough.

use super::{CubeRule, End};
use crate::puzzles::cube::Metric;
use crate::puzzles::cube::moves::{Moves, by_history, face, opposite};
use crate::search::Rule;

pub struct Commute;

static BARRED: [Moves; 64] = by_history!(|last, _| {
    let other = opposite(face(last));
    if other < face(last) { Moves::of_face(other) } else { Moves::NONE }
});

impl CubeRule for Commute {
    const RULE: Rule = Rule::new(
        "commute",
        "Turns of opposite faces out of move order.",
        "The two turns share no piece, so the other order gives the same cube and comes first.",
    );

    #[inline(always)]
    fn bars(_: Metric, end: &End) -> Moves {
        BARRED[end.history.index()]
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("commute", &[Qtm, Htm]);
    }
}
