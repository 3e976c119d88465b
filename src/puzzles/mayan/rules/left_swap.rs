//! Prunes one of the two ways to write a swap: as a move of the right block to the left.

use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::search::About;
use crate::simd::Simd;

pub struct LeftSwap;

impl MayanRule for LeftSwap {
    const ABOUT: About = About::new(
        "left_swap",
        "Skips moving a block left onto another, since moving that one right is the same swap.",
        "Both moves give the same board, and the move to the right comes first in move order.",
    )
    .standard()
    .known_as("Move pruning of equivalent operators")
    .classic();
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        _: &MayanContext<S>,
        view: BoardView,
        (): &(),
        _: SlotMoveSet,
    ) -> SlotMoveSet {
        view.board.swaps() & SlotMoveSet::new(0, !0)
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
