//! Playing one move backward: put vanished runs back, then take a move back.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::board::Board;
use super::moves::SlotMove;
use super::reference::{COLUMNS, ROWS};
use crate::random::Random;
use crate::search::Move;
use crate::simd::Simd;

/// Random places to try for a round of runs before the whole step is given up.
const PLACINGS: u32 = 40;

/// A run, or two that share a block. A side of 1 is no run.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub width: u32,
    pub height: u32,
}

impl Shape {
    pub fn blocks(self) -> u32 {
        self.width + self.height - 1
    }
}

/// Shapes, with their colors, that vanish at the same moment.
pub type Round = Vec<(Shape, u8)>;

type Columns = [u64; COLUMNS];
pub type Heights = [u32; COLUMNS];

/// A board at rest and a move from which `rounds` vanish, last round first, and leave `after`.
/// It is no higher than `ceiling`.
#[inline(always)]
pub fn step_back<S: Simd>(
    s: S,
    after: &Board,
    rounds: &[Round],
    ceiling: &Heights,
    random: &mut Random,
) -> Option<(Board, Move)> {
    let mut board = *after;
    for round in rounds {
        board = put_back(s, &board, round, ceiling, random)?;
    }
    take_back(s, &board, ceiling, random)
}

#[inline(always)]
fn put_back<S: Simd>(
    s: S,
    after: &Board,
    round: &Round,
    ceiling: &Heights,
    random: &mut Random,
) -> Option<Board> {
    for _ in 0..PLACINGS {
        let mut columns = after.columns();
        if round
            .iter()
            .all(|&(shape, color)| insert_shape(&mut columns, shape, color, random).is_some())
            // Taking back a step may still lower a column.
            && excess(columns, ceiling) <= 1
        {
            // The new blocks must break up the runs of later rounds, and join no old block.
            let board = Board::from_columns(s, columns);
            if board.without(s, board.runs(s)).columns() == after.columns() {
                return Some(board);
            }
        }
    }
    None
}

fn height(column: u64) -> u32 {
    (64 - column.leading_zeros()).div_ceil(8)
}

/// The blocks above the ceiling.
fn excess(columns: Columns, ceiling: &Heights) -> u32 {
    columns
        .into_iter()
        .zip(ceiling)
        .map(|(column, &most)| height(column).saturating_sub(most))
        .sum()
}

/// Pushes a block into a column at `row`, lifting those above.
fn insert(column: &mut u64, row: u32, color: u8) -> Option<()> {
    (row <= height(*column) && height(*column) < ROWS as u32).then(|| {
        let below = *column & ((1 << (8 * row)) - 1);
        *column = (*column ^ below) << 8 | u64::from(color) << (8 * row) | below;
    })
}

fn insert_shape(columns: &mut Columns, shape: Shape, color: u8, random: &mut Random) -> Option<()> {
    let first = random.random_range(0..=COLUMNS as u32 - shape.width);
    let columns = &mut columns[first as usize..][..shape.width as usize];
    let stem = random.random_range(0..shape.width) as usize;
    let stem_below = if shape.width > 1 { random.random_range(0..shape.height) } else { 0 };
    let support = |(x, &column)| height(column) + if x == stem { stem_below } else { 0 };
    let highest = columns.iter().enumerate().map(support).min()?;
    let row = stem_below + random.random_range(0..=highest.checked_sub(stem_below)?);
    for (x, column) in columns.iter_mut().enumerate() {
        if x == stem {
            (0..shape.height).try_for_each(|_| insert(column, row - stem_below, color))?;
        } else {
            insert(column, row, color)?;
        }
    }
    Some(())
}

/// One of the boards at rest from which a move, with its fall, gives `moved`.
#[inline(always)]
fn take_back<S: Simd>(
    s: S,
    moved: &Board,
    ceiling: &Heights,
    random: &mut Random,
) -> Option<(Board, Move)> {
    let mut options = Vec::new();
    for played in moved.swaps() {
        let (left_color, right_color) = moved.colors(played);
        if !played.goes_left() && left_color != right_color {
            let board = moved.moved(s, played);
            if board.runs(s) == 0 {
                options.push((board, played.code()));
            }
        }
    }
    let columns = moved.columns();
    for boundary in 0..COLUMNS - 1 {
        for (from, to) in [(boundary, boundary + 1), (boundary + 1, boundary)] {
            let Some(top) = height(columns[to]).checked_sub(1) else { continue };
            for row in top..=height(columns[from]) {
                let mut before = columns;
                before[to] &= (1 << (8 * top)) - 1;
                if insert(&mut before[from], row, (columns[to] >> (8 * top)) as u8).is_some() {
                    let board = Board::from_columns(s, before);
                    let played = SlotMove(8 * boundary as u32 + row + 32 * u32::from(to < from));
                    if board.runs(s) == 0 {
                        options.push((board, played.code()));
                    }
                }
            }
        }
    }
    options.retain(|(board, _)| excess(board.columns(), ceiling) == 0);
    options.choose(random).copied()
}
