//! A lower bound that improves on the Manhattan distance. If tiles are in their goal row or column
//! but in the wrong order, some must leave that line to let the others pass.

use super::manhattan;
use crate::puzzles::tiles::shape::{MOST_SIDE, Shape};
use crate::puzzles::tiles::sliding::Sliding;
use crate::{About, Node, Rule};

pub struct LinearConflict {
    /// For each tile, its goal column and then its goal row.
    goal_lines: Box<[[Line; 2]; 32]>,
}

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

/// A row or a column. Its tables let the search treat both kinds alike, without a branch.
#[derive(Clone, Copy, Default)]
struct Line {
    /// Its places, each with what a digit there is worth. Past its end, that is 0.
    places: [(u8, u16); MOST_SIDE],
    /// The same by place.
    weights: [u16; 32],
    /// Each tile's digit.
    digits: [u8; 32],
}

impl Line {
    fn new(shape: &Shape, places: impl Iterator<Item = usize>) -> Self {
        let mut line = Self::default();
        for (position, place) in places.enumerate() {
            let weight = BASE.pow(position as u32) as u16;
            line.places[position] = (place as u8, weight);
            line.weights[place] = weight;
            line.digits[place] = if place == shape.blank { 0 } else { position as u8 + 1 };
        }
        line
    }

    /// The line's index in [`MUST_LEAVE`].
    #[inline(always)]
    fn index<P: Sliding>(&self, board: &P::State) -> usize {
        let term = |&(place, weight): &(u8, u16)| {
            usize::from(self.digits[P::tile_at(board, place.into()) % 32]) * usize::from(weight)
        };
        self.places[..P::MOST_SIDE].iter().map(term).sum()
    }
}

/// The moves that the conflicts in one line add to the Manhattan distance.
#[inline(always)]
fn detours(index: usize) -> u64 {
    2 * u64::from(MUST_LEAVE[index])
}

impl LinearConflict {
    pub fn new(shape: &Shape) -> Self {
        let mut goal_lines = Box::new([[Line::default(); 2]; 32]);
        for (tile, lines) in goal_lines.iter_mut().enumerate().take(shape.places()) {
            *lines = [Shape::column, Shape::row].map(|line_of| {
                let is_on_line = |&place: &usize| line_of(shape, place) == line_of(shape, tile);
                Line::new(shape, (0..shape.places()).filter(is_on_line))
            });
        }
        Self { goal_lines }
    }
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
        .ignores_earlier_moves()
    }

    fn memo(&self, node: &Node<P>) -> u64 {
        let shape = node.puzzle.shape();
        let columns = (0..shape.columns).map(|column| &self.goal_lines[column][0]);
        let rows = (0..shape.rows).map(|row| &self.goal_lines[row * shape.columns][1]);
        let in_lines = columns.chain(rows).map(|line| detours(line.index::<P>(node.state)));
        manhattan::distance(node) + in_lines.sum::<u64>()
    }

    /// A vertical move can change only the conflicts in the moved tile's goal row, and a horizontal
    /// move only those in its goal column.
    #[inline(always)]
    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        let tile = P::moved_tile(parent.state, child.state) % 32;
        let from = P::place_of_blank(child.state) % 32;
        let to = P::place_of_blank(parent.state) % 32;
        let is_vertical = from.abs_diff(to) == child.puzzle.shape().columns;
        let line = &self.goal_lines[tile][usize::from(is_vertical)];
        let worth_at =
            |place: usize| usize::from(line.digits[tile]) * usize::from(line.weights[place]);
        let before = line.index::<P>(parent.state);
        let after = before + worth_at(to) - worth_at(from);
        manhattan::distance_after(parent, child) + detours(after) - detours(before)
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        node.memo as u32
    }
}
