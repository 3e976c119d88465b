//! The rule `repeat`: prune runs of one quarter turn that equal a shorter sequence, or one that
//! comes earlier in move order.

use crate::puzzles::cube::hooks::{CubeRule, SolutionEnd};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{TurnSet, by_history, quarter_turns};
use crate::search::About;

pub struct Repeat;

static PRUNED: [TurnSet; 64] = by_history!(|last, doubled| {
    if doubled || quarter_turns(last) == 3 { TurnSet::only(last) } else { TurnSet::NONE }
});

impl CubeRule for Repeat {
    const ABOUT: About = About::new(
        "repeat",
        "Skips R R R, which equals R', and R' R', which equals R R, on every face.",
        "R R R equals R', which is shorter. R' R' equals R R, which comes first in move order. \
         The same holds for every face.",
    )
    .standard()
    .known_as("Move pruning of repeated quarter turns")
    .only_in("qtm")
    .depth_first_only();

    #[inline(always)]
    fn bars(metric: Metric, end: &SolutionEnd) -> TurnSet {
        if metric == Metric::Qtm { PRUNED[end.history.index()] } else { TurnSet::NONE }
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::Qtm;
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("repeat", &[Qtm]);
    }
}
