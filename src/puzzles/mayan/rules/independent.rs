//! Tries moves that commute in only one order, by means of a sleep set.
//!
//! After the search has tried a move, that move is *asleep* in the subtrees of the later moves from
//! the same board, and is pruned there. It wakes up when a move that does not commute with it is
//! played, or when any blocks vanish.

use crate::puzzles::mayan::board::PackedBoard;
use crate::puzzles::mayan::clearing::may_clear;
use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule, PlayedMove};
use crate::puzzles::mayan::moves::{SlotMove, SlotMoveSet};
use crate::search::About;
use crate::simd::Simd;

pub struct Independent;

#[derive(Clone, Copy, Default)]
pub struct SleepSet {
    asleep: SlotMoveSet,
    /// The legal moves that are certain to clear nothing on this board.
    quiet: SlotMoveSet,
}

/// For each move, the moves that come before it in move order.
static EARLIER: [SlotMoveSet; 64] = {
    let mut table = [SlotMoveSet::NONE; 64];
    let mut index = 0;
    while index < 64 {
        table[index] = SlotMoveSet::before(SlotMove(index as u32));
        index += 1;
    }
    table
};

/// The moves that do not commute with some move. Whether a move is a swap or a step depends on the
/// board, so there is a set for each case.
#[derive(Clone, Copy)]
struct Conflicts {
    swaps: SlotMoveSet,
    steps: SlotMoveSet,
}

/// The conflicts of each move: at `[0]` if it is a step, and at `[1]` if it is a swap.
static CONFLICTS: [[Conflicts; 64]; 2] = {
    let mut table = [[Conflicts { swaps: SlotMoveSet::NONE, steps: SlotMoveSet::NONE }; 64]; 2];
    let mut index = 0;
    while index < 64 {
        let played = SlotMove(index as u32);
        let columns: u64 = 0xffff << (played.slot() & !7);
        let falling = !0 << played.source() & 0xff << (played.source() & !7);
        table[0][index] = Conflicts { swaps: touching(falling), steps: touching(columns) };
        // A step from at or below a swapped block makes that block fall.
        let at_or_below = (0x101 * ((2 << (played.slot() & 7)) - 1)) << (played.slot() & !7);
        table[1][index] = Conflicts {
            swaps: touching(0x101 << played.slot()),
            steps: SlotMoveSet::from_cells(at_or_below),
        };
        index += 1;
    }
    table
};

/// The moves whose slot contains one of these cells.
const fn touching(cells: u64) -> SlotMoveSet {
    SlotMoveSet::in_slots((cells | cells >> 8) as u32)
}

impl MayanRule for Independent {
    const ABOUT: About = About::new(
        "independent",
        "Tries moves that do not affect each other in only one order.",
        "If two moves clear nothing, and neither shifts a block or a landing cell of the \
         other, both orders give the same board. A skipped move could therefore be played \
         before the moves that it commutes with, in a sequence of the same length that comes \
         earlier in move order.",
    )
    .known_as("Sleep sets, a partial-order reduction (Godefroid, 1990)")
    .depth_first_only();
    type Memo = SleepSet;
    type Store = ();

    #[inline(always)]
    fn before_expanding<S: Simd>(
        context: &MayanContext<S>,
        board: &PackedBoard,
        memo: &mut SleepSet,
    ) {
        memo.quiet = board.legal_moves() & !may_clear(context.s, board);
    }

    #[inline(always)]
    fn after_move<S: Simd>(
        _: &MayanContext<S>,
        before: &SleepSet,
        played: PlayedMove,
        memo: &mut SleepSet,
    ) {
        let PlayedMove { before: board, played, is_swap, .. } = played;
        let Conflicts { swaps, steps } = CONFLICTS[usize::from(is_swap)][played.index()];
        let conflicting = swaps & board.swaps() | steps & !board.swaps();
        memo.asleep = (before.asleep | EARLIER[played.index()]) & before.quiet & !conflicting;
    }

    #[inline(always)]
    fn after_clear(memo: &mut SleepSet) {
        memo.asleep = SlotMoveSet::NONE;
    }

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        _: &MayanContext<S>,
        _: BoardView,
        memo: &SleepSet,
        _: SlotMoveSet,
    ) -> SlotMoveSet {
        memo.asleep
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("independent");
    }
}
