//! A lower bound that improves on the Manhattan distance. If tiles are in their goal row or column
//! but in the wrong order, some must leave that line to let the others pass.

use super::manhattan;
use crate::puzzles::tiles::shape::MOST_SIDE;
use crate::puzzles::tiles::sliding::Sliding;
use crate::{About, Node, Rule};

pub struct LinearConflict;

const BASE: usize = MOST_SIDE + 1;
const LINES: usize = BASE.pow(MOST_SIDE as u32);

/// The fewest tiles that must leave a row or column so that the rest are in their goal order.
///
/// The index has a digit in base `BASE` for each place of the line. The digit is 0 if the tile there
/// does not belong in this line, and otherwise 1 plus its goal position in the line.
static MUST_LEAVE: [u8; LINES] = {
    let mut table = [0; LINES];
    let mut line = 0;
    while line < LINES {
        // The tiles that can stay form a longest increasing subsequence. `longest[d]` is the length
        // of the longest one so far that ends in the digit `d`.
        let mut longest = [0; BASE];
        let mut rest = line;
        let mut members = 0;
        let mut best = 0;
        while rest > 0 {
            let digit = rest % BASE;
            let mut lower = 0;
            while lower < digit {
                if longest[lower] + 1 > longest[digit] {
                    longest[digit] = longest[lower] + 1;
                }
                lower += 1;
            }
            best = if longest[digit] > best { longest[digit] } else { best };
            rest /= BASE;
            members += (digit > 0) as u8;
        }
        table[line] = members - best;
        line += 1;
    }
    table
};

/// The moves that the conflicts in one row or column add to the Manhattan distance.
#[inline(always)]
fn detours<P: Sliding>(node: &Node<P>, is_row: bool, line: usize) -> u64 {
    let shape = node.puzzle.shape();
    let length = if is_row { shape.columns } else { shape.rows };
    let line_stride = if is_row { shape.columns } else { 1 };
    let position_stride = if is_row { 1 } else { shape.columns };
    let mut digits = 0;
    for position in (0..length).rev() {
        let tile = P::tile_at(node.state, line * line_stride + position * position_stride);
        let row = shape.row(tile);
        let column = shape.column(tile);
        let (goal_line, goal_position) = if is_row { (row, column) } else { (column, row) };
        let belongs = tile != shape.blank && goal_line == line;
        digits = BASE * digits + usize::from(belongs) * (goal_position + 1);
    }
    2 * u64::from(MUST_LEAVE[digits])
}

impl<P: Sliding> Rule<P> for LinearConflict {
    fn about(&self) -> About {
        About::new(
            "linear_conflict",
            "Cuts a board if its Manhattan distance, plus two for each tile that must step aside \
             to let another pass, exceeds the moves left.",
            "Tiles that stay in a row or column cannot change their order. A tile that leaves its \
             goal row and returns makes two vertical moves that the Manhattan distance does not \
             count. One that leaves its goal column makes two such horizontal moves.",
        )
        .known_as("Linear conflict (Hansson, Mayer and Yung, 1992)")
        .ignores_moves_left()
    }

    fn memo(&self, node: &Node<P>) -> u64 {
        let shape = node.puzzle.shape();
        let in_rows = (0..shape.rows).map(|row| detours(node, true, row));
        let in_columns = (0..shape.columns).map(|column| detours(node, false, column));
        manhattan::distance(node) + in_rows.chain(in_columns).sum::<u64>()
    }

    /// A vertical move can change only the conflicts in the moved tile's goal row, and a horizontal
    /// move only those in its goal column.
    #[inline(always)]
    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        let shape = child.puzzle.shape();
        let tile = P::moved_tile(parent.state, child.state);
        let offset = P::place_of_blank(parent.state).abs_diff(P::place_of_blank(child.state));
        let is_row = offset == shape.columns;
        let line = if is_row { shape.row(tile) } else { shape.column(tile) };
        manhattan::distance_after(parent, child) + detours(child, is_row, line)
            - detours(parent, is_row, line)
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        node.memo as u32
    }
}
