//! Detects deadlocks in the bottom row, where a block cannot fall and nothing can fall past it.
//!
//! A cell of the bottom row is *loose* if it is empty, or if the moves left are enough to form a
//! vertical run of its block's color in its column. Any block may end up in a loose cell. The other
//! blocks of the row are *pinned*: they stay where they are until one of them is moved or lies in a
//! horizontal run. If neither can happen within the moves left, the board is unsolvable.
//!
//! The module `steps` defines the costs and the budget by which the moves left are judged.

use std::ops::RangeInclusive;

use crate::puzzles::mayan::board::PackedBoard;
use crate::puzzles::mayan::distribution::ColumnCounts;
use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule, PruningStage};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::puzzles::mayan::reference::COLUMNS;
use crate::puzzles::mayan::steps::{self, STEP_COSTS};
use crate::search::About;
use crate::simd::{Bytes, Simd};

pub struct Floor;

/// The moves within the bottom row, which this rule never prunes. Any other move can change that
/// row only by filling an empty cell.
const BOTTOM_MOVES: SlotMoveSet = SlotMoveSet::in_slots(0x0101_0101);

/// A mask that keeps a vector for a pinned block (index 0), and zeroes it for a loose cell (1).
static UNLESS_LOOSE: [Bytes; 2] = [Bytes::new([0xff; 32]), Bytes::ZERO];

/// Says whether a horizontal run could form in the bottom row.
///
/// The index tells which cells have the color of the next cell (bits 0 to 3) and of the one after
/// that (bits 4 to 6). An entry has a bit for each of the 32 sets of loose cells. The bit is set if
/// some three adjacent cells hold pinned blocks of at most one color.
static HORIZONTAL_RUNS: [u32; 128] = {
    let mut table = [0; 128];
    let mut index = 0;
    while index < 128 << COLUMNS {
        let equal = index >> COLUMNS;
        let loose = index % (1 << COLUMNS);
        let next = (equal | loose | loose >> 1) & 0b1111;
        let after_next = (equal >> 4 | loose | loose >> 2) & 0b111;
        table[equal] |= ((next & next >> 1 & after_next != 0) as u32) << loose;
        index += 1;
    }
    table
};

struct BottomRow {
    colors: [u8; COLUMNS],
    /// A bit for each cell that has the same color as the next one.
    equal_beside: u32,
    /// This row's entry of [`HORIZONTAL_RUNS`].
    horizontal_runs: u32,
}

impl BottomRow {
    #[inline(always)]
    fn of<S: Simd>(s: S, board: &PackedBoard) -> Self {
        let [a, b, c, d, e] = board.columns();
        // The product moves the bottom bit of column x to bit 28 + x.
        let gather = |slots: u32| (slots & 0x0101_0101).wrapping_mul(0x1020_4080) >> 28;
        let equal_beside = gather(s.equal(board.left_cells, board.right_cells));
        let equal_two_over =
            gather(s.equal(board.left_cells, s.rotate_words(board.right_cells))) & 0b111;
        Self {
            colors: [a as u8, b as u8, c as u8, d as u8, e as u8],
            equal_beside,
            horizontal_runs: HORIZONTAL_RUNS[(equal_beside | equal_two_over << 4) as usize],
        }
    }

    #[inline(always)]
    fn allows_horizontal_run(&self, loose: u32) -> bool {
        self.horizontal_runs >> loose & 1 == 1
    }

    /// Whether a horizontal run is possible even if the only loose blocks are those whose column
    /// already holds three of their color. Few moves could be pruned then, so testing each would
    /// cost more time than it saves.
    #[inline(always)]
    fn is_loose_enough<S: Simd>(
        &self,
        context: &MayanContext<S>,
        column_counts: &ColumnCounts,
    ) -> bool {
        let mut columns_with_three = 0;
        for (x, distribution) in column_counts.distributions(&self.colors).into_iter().enumerate() {
            columns_with_three |= context.columns_with_three[distribution] & 1 << x;
        }
        self.allows_horizontal_run(columns_with_three.into())
    }

    /// Whether no pinned block can ever leave the row. `distributions` are those of the row's
    /// colors, and `slack` is the budget minus the costs of all colors.
    #[inline(always)]
    fn is_stuck<S: Simd>(
        &self,
        context: &MayanContext<S>,
        distributions: [usize; COLUMNS],
        slack: Bytes,
    ) -> bool {
        let s = context.s;
        let mut loose = 0;
        for x in (0..COLUMNS).rev() {
            let extra_cost = context.extra_costs[distributions[x]][x];
            loose = 2 * loose + u32::from(s.greater(extra_cost, slack) == 0);
        }
        if self.allows_horizontal_run(loose) {
            return false;
        }
        // A move between two loose cells, or between pinned blocks of one color, frees nothing.
        let futile = loose & loose >> 1 | self.equal_beside & !loose & !loose >> 1;
        let mut too_costly = 0;
        for x in (0..COLUMNS - 1).rev() {
            // A step uses up slack by its own cost plus the change in its color's cost. The color
            // that a loose cell will hold is unknown, so its step is assumed to use none.
            let slack_used = |column: usize, step: usize| {
                let slack_used =
                    s.add(context.cost_changes[distributions[column]][step], STEP_COSTS[step]);
                s.and(slack_used, UNLESS_LOOSE[(loose >> column & 1) as usize])
            };
            let both = s.add(slack_used(x, 2 * x), slack_used(x + 1, 2 * x + 1));
            too_costly = 2 * too_costly + u32::from(s.greater(both, slack) != 0);
        }
        (futile | too_costly) & 0b1111 == 0b1111
    }
}

impl MayanRule for Floor {
    const ABOUT: About = About::new(
        "floor",
        "Skips a move after which some bottom blocks can neither vanish nor leave in the moves \
         left.",
        "Call a block of the bottom row pinned if the moves left cannot bring three of its \
         color into its column, so that no vertical run can remove it. It cannot fall either. \
         So the first pinned block to leave must be moved, which the moves left must also \
         allow, or must lie in a run along the bottom row. Such a run needs three adjacent \
         cells that do not hold pinned blocks of two colors. Sideways steps have the same \
         costs as in `traffic`.",
    )
    .known_as("Deadlock detection, by a disjunctive landmark")
    .reads("steps");
    const NEEDS_COLUMN_COUNTS: bool = true;
    const NEEDS_VERTICAL_RUN_TABLES: bool = true;
    const STAGE: PruningStage = PruningStage::Last;
    /// With fewer moves the rule costs more time than it saves. With more, the budget does not fit
    /// in a signed byte.
    const MOVES_LEFT: RangeInclusive<u32> = 3..=21;
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        (): &(),
        open: SlotMoveSet,
    ) -> SlotMoveSet {
        let s = context.s;
        let row = BottomRow::of(context.s, view.board);
        if row.is_loose_enough(context, view.column_counts) {
            return SlotMoveSet::NONE;
        }
        let mut total_costs = Bytes::ZERO;
        for color in 1..context.colors + 1 {
            total_costs = s.add(
                total_costs,
                context.costs[usize::from(view.column_counts.distribution(color))],
            );
        }
        let budget = steps::budget(s, view.moves_left - 1);
        let idle = SlotMoveSet::in_slots(s.equal(view.board.left_cells, view.board.right_cells));
        let mut column_counts = *view.column_counts;
        let mut untested = open & !BOTTOM_MOVES & !idle;
        let mut pruned = 0;
        while let Some(played) = untested.pop_any() {
            let (left_color, right_color) = view.board.colors(played);
            let distributions = column_counts.distributions_after(
                &row.colors,
                left_color,
                right_color,
                played.boundary(),
            );
            let slack = s.sub(budget, context.total_costs_after(view, total_costs, played));
            pruned |= u64::from(row.is_stuck(context, distributions, slack)) << played.index();
        }
        SlotMoveSet(pruned)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::{assert_pays, assert_pays_on_tall_boards};

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("floor");
    }

    #[test]
    fn keeps_answers_and_saves_nodes_on_tall_boards() {
        assert_pays_on_tall_boards("floor");
    }
}
