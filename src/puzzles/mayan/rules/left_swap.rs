//! A swap can be spelled in two ways; one is enough.

use crate::puzzles::mayan::hooks::{Context, MayanRule, View};
use crate::puzzles::mayan::moves::Moves;
use crate::search::About;
use crate::simd::Simd;

pub struct LeftSwap;

impl MayanRule for LeftSwap {
    const ABOUT: About = About::new(
        "left_swap",
        "A left move onto a block.",
        "The neighbor's right move gives the same board and comes first in move order.",
    )
    .known_as("Move pruning of equivalent operators")
    .classic();
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn bars<S: Simd>(_: &Context<S>, view: View, (): &(), _: Moves) -> Moves {
        view.board.swaps() & Moves::new(0, !0)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("left_swap");
    }
}
