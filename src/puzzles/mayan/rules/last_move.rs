//! Only a clear can empty the board.

use std::ops::RangeInclusive;

use crate::puzzles::mayan::clearing::may_clear;
use crate::puzzles::mayan::hooks::{Context, MayanRule, Turn, View};
use crate::puzzles::mayan::moves::Moves;
use crate::search::About;
use crate::simd::Simd;

pub struct LastMove;

impl MayanRule for LastMove {
    const ABOUT: About = About::new(
        "last_move",
        "A last move that cannot start a clear.",
        "A move that clears nothing leaves every block on the board.",
    )
    .known_as("Lookahead");
    const TURN: Turn = Turn::Slow;
    const MOVES_LEFT: RangeInclusive<u32> = 1..=1;
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, (): &(), _: Moves) -> Moves {
        !may_clear(context.s, view.board)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("last_move");
    }
}
