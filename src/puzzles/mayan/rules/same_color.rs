//! Prunes swaps of two blocks of the same color. Most published solutions do this, but it is wrong
//! for the contest's own goal, which asks for an exact number of moves.

use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::search::{About, Guarantee};
use crate::simd::Simd;

pub struct SameColor;

impl MayanRule for SameColor {
    const ABOUT: About = About::new(
        "same_color",
        "Skips every swap of two blocks of the same color, as the published contest solution \
         does.",
        "Such a swap changes nothing, so no shortest solution contains one. Under `exact` the \
         rule is unsound: a solution may need such a swap to use up a spare move.",
    )
    .known_as("Self-loop pruning")
    .under_exact(Guarantee::Unsound)
    .classic();
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        (): &(),
        _: SlotMoveSet,
    ) -> SlotMoveSet {
        SlotMoveSet::in_slots(view.board.equal_beside(context.s) as u32)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::answer;
    use crate::puzzles::mayan::tests::assert_pays;
    use crate::search::Goal;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("same_color");
    }

    #[test]
    fn changes_the_answer_when_a_move_is_spare() {
        assert_eq!(answer("a/aa///", 2, Goal::Exact, "none").unwrap(), "00R 10R");
        assert_ne!(answer("a/aa///", 2, Goal::Exact, "same_color").as_deref(), Some("00R 10R"));
    }
}
