//! Plays one Mayan move backward, for the generator: it puts runs back into the board as if they
//! had just vanished, and then undoes a move that would have formed them.

use std::hint::select_unpredictable;

use rand::distr::uniform::SampleRange;
use smallvec::SmallVec;

use super::board::PackedBoard;
use super::heights::Heights;
use super::moves::{SlotMove, SlotMoveSet};
use super::reference::COLUMNS;
use crate::random::Random;
use crate::search::Move;
use crate::simd::Simd;

/// How many random placements to try for one round of runs before giving up the backward move.
const PLACEMENT_TRIES: u32 = 40;

/// A horizontal run of `width` blocks and a vertical run of `height` blocks, which share one block.
/// A width or height of 1 means that there is no run in that direction.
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

#[derive(Clone, Copy, Debug)]
pub struct ColoredShape {
    pub shape: Shape,
    pub color: u8,
}

/// The one or two runs that vanish at the same moment.
pub type Round = (ColoredShape, Option<ColoredShape>);

type Columns = [u64; COLUMNS];

/// Finds a board at rest and a move on it that makes `rounds` vanish and leaves `after`. The first
/// of `rounds` vanishes last. No column of the board is higher than its `ceiling`.
#[inline(always)]
pub fn step_back<S: Simd>(
    s: S,
    after: &PackedBoard,
    rounds: &[Round],
    ceiling: Heights,
    random: &mut Random,
) -> Option<(PackedBoard, Move)> {
    let mut board = *after;
    for round in rounds {
        board = match *round {
            (run, None) => put_back(s, &board, [run], ceiling, random),
            (first, Some(second)) => put_back(s, &board, [first, second], ceiling, random),
        }?;
    }
    take_back(s, &board, ceiling, random)
}

/// Inserts one round's runs at random, so that clearing them gives `after` again.
#[inline(always)]
fn put_back<S: Simd, const RUNS: usize>(
    s: S,
    after: &PackedBoard,
    round: [ColoredShape; RUNS],
    ceiling: Heights,
    random: &mut Random,
) -> Option<PackedBoard> {
    let heights_after = Heights::of(after);
    for _ in 0..PLACEMENT_TRIES {
        // Most placements are too high, which the heights alone show.
        let mut heights = heights_after;
        let mut spots = [Spot::default(); RUNS];
        let mut fits = true;
        for (run, spot) in round.iter().zip(&mut spots) {
            (*spot, heights, fits) = draw_spot(heights, run.shape, random);
            if !fits {
                break;
            }
        }
        // One block too many is allowed, because undoing a step may still lower a column.
        if fits & (heights.excess_over(ceiling) <= 1) {
            let mut columns = after.columns();
            round.iter().zip(spots).for_each(|(&run, spot)| insert_shape(&mut columns, run, spot));
            // The new blocks must break up the runs of later rounds, and form no run with old
            // blocks.
            let board = PackedBoard::from_columns(s, columns);
            if board.without(s, board.runs(s)).columns() == after.columns() {
                return Some(board);
            }
        }
    }
    None
}

/// Where a shape goes. Its *stem* is its vertical run, or one block if it has none.
#[derive(Clone, Copy, Default)]
struct Spot {
    first_column: u32,
    /// The row of the horizontal run.
    row: u32,
    stem_column: u32,
    /// The row of the stem's lowest block.
    stem_row: u32,
}

/// Draws a spot in which no block floats. Returns it with the new heights, and whether the shape fits there.
#[inline(always)]
fn draw_spot(heights: Heights, shape: Shape, random: &mut Random) -> (Spot, Heights, bool) {
    let mut up_to = |most: u32| (0..=most).sample_single(random).expect("a range with 0 in it");
    let first_column = up_to(COLUMNS as u32 - shape.width);
    let stem_column = first_column + up_to(shape.width - 1);
    let below_row = if shape.width > 1 { up_to(shape.height - 1) } else { 0 };
    let highest_row = heights.raised(stem_column, 1, below_row).least(first_column, shape.width);
    let Some(highest_stem_row) = highest_row.checked_sub(below_row) else {
        return (Spot::default(), heights, false);
    };
    let stem_row = up_to(highest_stem_row);
    let heights =
        heights.raised(first_column, shape.width, 1).raised(stem_column, 1, shape.height - 1);
    let spot = Spot { first_column, row: stem_row + below_row, stem_column, stem_row };
    (spot, heights, heights.fit_the_board())
}

/// Inserts `count` blocks into a column at `row`, lifting those above.
#[inline(always)]
fn insert(column: &mut u64, row: u32, count: u32, color: u8) {
    let lowest_cells = |cells: u32| (1 << (8 * cells)) - 1;
    let below = *column & lowest_cells(row);
    let blocks = u64::from_le_bytes([color; 8]) & lowest_cells(count);
    *column = (*column ^ below) << (8 * count) | blocks << (8 * row) | below;
}

#[inline(always)]
fn insert_shape(columns: &mut Columns, ColoredShape { shape, color }: ColoredShape, spot: Spot) {
    for (x, column) in (0_u32..).zip(columns) {
        let is_in_row = x.wrapping_sub(spot.first_column) < shape.width;
        let (row, count) = select_unpredictable(
            x == spot.stem_column,
            (spot.stem_row, shape.height),
            (spot.row, is_in_row.into()),
        );
        insert(column, row, count, color);
    }
}

/// The board before a step, given the board after it.
#[inline(always)]
fn before_step<S: Simd>(s: S, moved: &PackedBoard, played: SlotMove) -> PackedBoard {
    let mut columns = moved.columns();
    let target = &mut columns[played.target() / 8];
    let top = target.ilog2() / 8 * 8;
    let color = (*target >> top) as u8;
    *target &= (1 << top) - 1;
    insert(&mut columns[played.source() / 8], played.slot() as u32 % 8, 1, color);
    PackedBoard::from_columns(s, columns)
}

/// Picks at random a board at rest and a move on it that gives `moved`, once blocks have fallen.
#[inline(always)]
fn take_back<S: Simd>(
    s: S,
    moved: &PackedBoard,
    ceiling: Heights,
    random: &mut Random,
) -> Option<(PackedBoard, Move)> {
    let heights = Heights::of(moved);
    let mut options = SmallVec::<[SlotMove; 64]>::new();
    // A swap is undone by playing it again.
    if heights.excess_over(ceiling) == 0 {
        let mut swaps = moved.swaps() & SlotMoveSet::new(!moved.equal_beside(s) as u32, 0);
        while let Some(played) = swaps.pop_any() {
            if moved.swapped(s, played).runs(s) == 0 {
                options.push(played);
            }
        }
    }
    let swap_count = options.len();
    // A step is undone by taking the top block of a column back into a neighboring column.
    for boundary in 0..COLUMNS as u32 - 1 {
        for (from, to) in [(boundary, boundary + 1), (boundary + 1, boundary)] {
            let Some(top) = heights.at(to).checked_sub(1) else { continue };
            if heights.lowered(to).raised(from, 1, 1).excess_over(ceiling) > 0 {
                continue;
            }
            for row in top..=heights.at(from) {
                let played = SlotMove(8 * boundary + row + 32 * u32::from(to < from));
                if before_step(s, moved, played).runs(s) == 0 {
                    options.push(played);
                }
            }
        }
    }
    let index = (0..options.len()).sample_single(random).ok()?;
    let played = options[index];
    let before =
        if index < swap_count { moved.swapped(s, played) } else { before_step(s, moved, played) };
    Some((before, played.code()))
}
