//! The sound part of `same_color`: one way to waste a move is enough.

use crate::puzzles::mayan::hooks::{Context, MayanRule, View};
use crate::puzzles::mayan::moves::Moves;
use crate::search::About;
use crate::simd::Simd;

pub struct IdleSwap;

impl MayanRule for IdleSwap {
    const ABOUT: About = About::new(
        "idle_swap",
        "Every swap of two blocks of one color but the first.",
        "They all leave the board as it is, and the first comes first in move order.",
    )
    .known_as("Move pruning of equivalent operators");
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, (): &(), _: Moves) -> Moves {
        let idle = view.board.equal_beside(context.s) as u32;
        Moves::new(idle & idle.wrapping_sub(1), idle)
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
