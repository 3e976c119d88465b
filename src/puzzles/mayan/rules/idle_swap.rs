//! Keeps only one of a board's *idle* swaps, which exchange two blocks of the same color. Unlike
//! `same_color`, this is sound under every goal, because one way to use up a move remains.

use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::search::About;
use crate::simd::Simd;

pub struct IdleSwap;

impl MayanRule for IdleSwap {
    const ABOUT: About = About::new(
        "idle_swap",
        "Tries only the first of a board's swaps of two blocks of the same color.",
        "All such swaps leave the board unchanged. A solution that uses a later one also \
         works with the first, and then comes earlier in move order.",
    )
    .known_as("Move pruning of equivalent operators");
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        (): &(),
        _: SlotMoveSet,
    ) -> SlotMoveSet {
        let idle = view.board.equal_beside(context.s) as u32;
        // Only the rightward move of the lowest such slot stays open.
        SlotMoveSet::new(idle & idle.wrapping_sub(1), idle)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("idle_swap");
    }
}
