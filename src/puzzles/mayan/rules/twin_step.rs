//! Prunes duplicate steps: if two equal blocks lie one on the other, the board is the same
//! whichever of them steps into the next column.

use crate::puzzles::mayan::board::{PackedBoard, raised};
use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::search::About;
use crate::simd::Simd;

pub struct TwinStep;

impl MayanRule for TwinStep {
    const ABOUT: About = About::new(
        "twin_step",
        "Skips a step into an empty cell if an equal block just below can make the same step.",
        "Either block would land on top of the other column and leave the same blocks behind. \
         The lower block's move comes first in move order.",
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
        let s = context.s;
        let PackedBoard { left_cells, right_cells, .. } = *view.board;
        let on_twins = SlotMoveSet::new(
            s.equal(left_cells, raised(s, left_cells, 1)),
            s.equal(right_cells, raised(s, right_cells, 1)),
        );
        // The lower block's move must be a step too, and not a swap.
        on_twins & !SlotMoveSet(view.board.swaps().0 << 1)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::{assert_pays, assert_pays_on_tall_boards};

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("twin_step");
    }

    #[test]
    fn keeps_answers_and_saves_nodes_on_tall_boards() {
        assert_pays_on_tall_boards("twin_step");
    }
}
