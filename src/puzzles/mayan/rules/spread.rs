//! A lower bound from how far each color's blocks are spread over the columns.
//!
//! The module `steps` tabulates the sideways steps that a color needs before it can vanish, and how
//! each step changes that number. So the bound after a move is known without playing the move, and
//! two vector shuffles look it up for all moves at once.

use crate::puzzles::mayan::distribution::DistributionChange;
use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule, PlayedMove};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::search::About;
use crate::simd::{Bytes, Simd};

pub struct Spread;

/// The step table's entry for each color of a board.
#[derive(Clone, Copy)]
pub struct StepsNeeded {
    /// The sideways steps that each color needs.
    steps: [u8; 16],
    /// How each kind of step changes `steps`, plus 1, in two bits. The first array covers
    /// boundaries 0 and 1, and the second boundaries 2 and 3.
    changes: [[u8; 16]; 2],
}

impl Default for StepsNeeded {
    fn default() -> Self {
        Self { steps: [0; 16], changes: [[0b0101_0101; 16]; 2] }
    }
}

impl StepsNeeded {
    /// The steps that all colors need together. The sum overflows only if a color can never vanish,
    /// and then every move is pruned anyway.
    #[inline(always)]
    fn sum(&self) -> u32 {
        let [low, high]: [u64; 2] = bytemuck::must_cast(self.steps);
        (low.wrapping_add(high).wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
    }
}

/// All ones if the condition holds, and otherwise 0.
#[inline(always)]
fn mask(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

impl MayanRule for Spread {
    const ABOUT: About = About::new(
        "spread",
        "Skips a move that leaves blocks of one color too far apart to meet in the moves left.",
        "A table gives the fewest sideways steps that each color needs before all its blocks \
         can vanish. A move shifts at most two blocks, and helps each color by at most one \
         step. So the moves needed are at least the largest of these numbers, and at least \
         half their sum.",
    )
    .known_as("Abstraction heuristic")
    .reads("steps");
    const NEEDS_COLUMN_COUNTS: bool = true;
    type Memo = StepsNeeded;
    type Store = ();

    #[inline(always)]
    fn after_move<S: Simd>(
        context: &MayanContext<S>,
        before: &StepsNeeded,
        played: PlayedMove,
        needed: &mut StepsNeeded,
    ) {
        *needed = *before;
        for step in played.steps {
            Self::on_distribution_change(context, needed, step.change);
        }
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(
        context: &MayanContext<S>,
        needed: &StepsNeeded,
        moves_left: u32,
    ) -> bool {
        let s = context.s;
        let steps = bytemuck::must_cast([needed.steps; 2]);
        (needed.sum() > 2 * moves_left) | (s.greater(steps, s.splat(moves_left as u8)) != 0)
    }

    #[inline(always)]
    fn on_distribution_change<S: Simd>(
        context: &MayanContext<S>,
        needed: &mut StepsNeeded,
        change: DistributionChange,
    ) {
        let color = usize::from(change.color & 15);
        [needed.steps[color], needed.changes[0][color], needed.changes[1][color], _] =
            context.steps[usize::from(change.to)].to_le_bytes();
    }

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        needed: &StepsNeeded,
        _: SlotMoveSet,
    ) -> SlotMoveSet {
        let s = context.s;
        let board = view.board;
        let moves_left = view.moves_left;
        let steps: Bytes = bytemuck::must_cast([needed.steps; 2]);
        let changes: Bytes = bytemuck::must_cast(needed.changes);
        // After this move the sum may be at most `2 * (moves_left - 1)`. A move's two changes are
        // each stored plus 1, which cancels the `- 1`: together they may be at most `allowance`.
        let allowance = (2 * moves_left as i32 - needed.sum() as i32).max(-1);
        let two_bits = s.splat(3);
        let rightward =
            s.and(s.shift_right(s.shuffle(changes, board.left_cells), [0, 4, 0, 4]), two_bits);
        let leftward =
            s.and(s.shift_right(s.shuffle(changes, board.right_cells), [2, 6, 2, 6]), two_bits);
        let sum_too_large = s.greater(s.add(rightward, leftward), s.splat(allowance as u8));

        // A color is urgent if it needs all the moves left. This move must then help it, and one
        // move can help at most two colors.
        let moves = s.splat(moves_left as u8);
        let moves_after = s.splat(moves_left as u8 - 1);
        let left_steps = s.shuffle(steps, board.left_cells);
        let right_steps = s.shuffle(steps, board.right_cells);
        let color_too_far = s.greater(s.add(left_steps, rightward), moves)
            | s.greater(s.add(right_steps, leftward), moves);
        let left_is_urgent = s.greater(left_steps, moves_after);
        let right_is_urgent = s.greater(right_steps, moves_after);
        let urgent_colors = (s.greater(steps, moves_after) & 0xffff).count_ones();
        let helps_enough = (mask(urgent_colors < 1) | left_is_urgent | right_is_urgent)
            & (mask(urgent_colors < 2) | left_is_urgent & right_is_urgent)
            & mask(urgent_colors < 3);

        // A swap of equal colors changes no distribution, but uses up a move.
        let idle = s.equal(board.left_cells, board.right_cells);
        let prunes_idle = mask(urgent_colors > 0 || allowance < 2);
        SlotMoveSet::in_slots(
            !idle & (sum_too_large | color_too_far | !helps_enough) | idle & prunes_idle,
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("spread");
    }
}
