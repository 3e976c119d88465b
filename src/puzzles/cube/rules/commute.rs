//! The rule `commute`: turns of opposite faces commute, so the search tries them in only one order.

use crate::puzzles::cube::hooks::{CubeRule, SolutionEnd};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{TurnSet, by_history, face, opposite};
use crate::search::About;

pub struct Commute;

static PRUNED: [TurnSet; 64] = by_history!(|last, _| {
    let other = opposite(face(last));
    if other < face(last) { TurnSet::of_face(other) } else { TurnSet::NONE }
});

impl CubeRule for Commute {
    const ABOUT: About = About::new(
        "commute",
        "Turns opposite faces in only one order: it tries L R, but not R L.",
        "Opposite faces share no piece, so both orders give the same cube. The order that is kept \
         comes first in move order.",
    )
    .standard()
    .known_as("Move pruning of commuting operators (Korf, 1997)")
    .depth_first_only();

    #[inline(always)]
    fn bars(_: Metric, end: &SolutionEnd) -> TurnSet {
        PRUNED[end.history.index()]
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
