//! The rule of most published solutions, which is wrong for the contest's own goal.

use crate::puzzles::mayan::hooks::{Context, MayanRule, View};
use crate::puzzles::mayan::moves::Moves;
use crate::search::{About, Guarantee};
use crate::simd::Simd;

pub struct SameColor;

impl MayanRule for SameColor {
    const ABOUT: About = About::new(
        "same_color",
        "A swap of two blocks of one color.",
        "It changes nothing, so no shortest solution holds it. Under `exact` it is how a \
         spare move is spent, and answers are lost without it.",
    )
    .known_as("Self-loop pruning")
    .under_exact(Guarantee::Unsound)
    .classic();
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, (): &(), _: Moves) -> Moves {
        Moves::in_slots(view.board.equal_beside(context.s) as u32)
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
