//! Converts a Mayan board to and from a row of a numeric array. Element `7 * column + row` is the
//! color of that cell, or 0 if it is empty.

use super::board::{BOTTOM_ROW, PackedBoard};
use super::cases::played_backward;
use super::notation::check_at_rest;
use super::puzzle::Mayan;
use super::reference::{COLORS, COLUMNS, Grid, ROWS};
use crate::domain::arrays::Numeric;
use crate::random::Random;
use crate::search::{Error, Moves, Puzzle};
use crate::simd::dispatch;

impl Numeric for Mayan {
    const WIDTH: usize = COLUMNS * ROWS;
    const VALUES: u8 = COLORS as u8 + 1;

    #[inline(always)]
    fn decode(&self, row: &[u8]) -> Result<Grid, Error> {
        let grid = Grid(bytemuck::pod_read_unaligned(row));
        let (filled, runs) = dispatch!(|s| {
            let board = PackedBoard::new(s, &grid);
            (board.filled, board.runs(s))
        });
        let floating = filled & !(filled << 1 | BOTTOM_ROW);
        if floating != 0 {
            let column = floating.trailing_zeros() / 8;
            let row = floating.trailing_zeros() % 8;
            return Err(format!("the block in column {column}, row {row} lies on nothing").into());
        }
        if runs != 0 {
            check_at_rest(&grid)?;
        }
        Ok(grid)
    }

    #[inline(always)]
    fn encode(&self, grid: &Grid, row: &mut [u8]) {
        row.copy_from_slice(grid.0.as_flattened());
    }

    /// Plays backward from the empty board, with about three blocks for each move while there is room.
    fn scrambled(&self, depth: u32, random: &mut Random) -> Option<Grid> {
        if depth == 0 {
            return Some(Grid::default());
        }
        let blocks = (3 * depth).min(24)..=(3 * depth + 9).min(Self::WIDTH as u32);
        Some(played_backward(depth, blocks, random)?.0)
    }

    fn possible_moves(&self) -> Moves {
        self.moves(&Grid([[1; ROWS]; COLUMNS]))
    }
}
