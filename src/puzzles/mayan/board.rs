//! The board that the search uses, laid out for vector instructions.
//!
//! A cell is a byte that holds its color, or 0 if it is empty, and a column is a 64-bit word. A
//! *slot* is a pair of cells side by side, in which a move takes place. One vector holds the left
//! cell of every slot and another the right cell, so one comparison covers all slots.

use std::hint::select_unpredictable;

use super::moves::{SlotMove, SlotMoveSet};
use super::reference::{COLUMNS, Grid, ROWS};
use crate::simd::{Bytes, Simd};

/// A set of cells: bit `8 * column + row`.
pub type CellSet = u64;

pub const BOTTOM_ROW: CellSet = 0x01_0101_0101;

/// A board whose middle columns are stored twice, so that byte `i` of `left_cells` and byte `i` of
/// `right_cells` are the two cells of slot `i`.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackedBoard {
    /// Columns 0 to 3.
    pub left_cells: Bytes,
    /// Columns 1 to 4.
    pub right_cells: Bytes,
    /// The cells that hold a block.
    pub filled: CellSet,
}

/// A set of cells, as a byte mask for each of a board's two vectors.
#[derive(Clone, Copy)]
struct CellMask {
    left_cells: Bytes,
    right_cells: Bytes,
}

/// Builds the mask of `pattern << i` for each cell `i`. With `one_column`, the mask ends at the top
/// of that cell's column.
const fn masks(pattern: CellSet, one_column: bool) -> [CellMask; 40] {
    let mut table = [CellMask { left_cells: Bytes::ZERO, right_cells: Bytes::ZERO }; 40];
    let mut cell = 0;
    while cell < 40 {
        let cells = pattern << cell & if one_column { 0xff << (cell & !7) } else { !0 };
        let mut left_cells = [0; 32];
        let mut right_cells = [0; 32];
        let mut i = 0;
        while i < 32 {
            left_cells[i] = (cells >> i & 1) as u8 * 0xff;
            right_cells[i] = (cells >> (i + 8) & 1) as u8 * 0xff;
            i += 1;
        }
        table[cell] =
            CellMask { left_cells: Bytes::new(left_cells), right_cells: Bytes::new(right_cells) };
        cell += 1;
    }
    table
}

static CELL: [CellMask; 40] = masks(1, true);
static CELL_AND_ABOVE: [CellMask; 40] = masks(0xff, true);
static SLOT: [CellMask; 40] = masks(0x101, false);

/// Maps the rows that vanish from a column, one bit each, to a mask of the bytes that stay.
static KEPT_BYTES: [u64; 256] = {
    let mut table = [!0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = (table[bits >> 1] << 8) | ((!bits as u64 & 1) * 0xff);
        bits += 1;
    }
    table
};

/// Maps the rows that vanish from a column to the row from which each cell then takes its color. Row 7
/// is always empty.
static SOURCE_ROWS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 0;
    while bits < 256 {
        let mut sources = [7; 8];
        let mut kept = !bits & 0x7f_usize;
        let mut row = 0;
        while kept != 0 {
            sources[row] = kept.trailing_zeros() as u8;
            kept &= kept - 1;
            row += 1;
        }
        table[bits] = u64::from_le_bytes(sources);
        bits += 1;
    }
    table
};

/// Shifts each column down, so that a cell holds the color that was `rows` above it.
#[inline(always)]
pub fn lowered<S: Simd>(s: S, columns: Bytes, rows: u64) -> Bytes {
    s.shift_right(columns, [8 * rows; 4])
}

/// Shifts each column up, so that a cell holds the color that was `rows` below it.
#[inline(always)]
pub fn raised<S: Simd>(s: S, columns: Bytes, rows: u64) -> Bytes {
    s.shift_left(columns, [8 * rows; 4])
}

impl PackedBoard {
    #[inline(always)]
    pub fn from_columns<S: Simd>(s: S, [a, b, c, d, e]: [u64; COLUMNS]) -> Self {
        Self::from_cells(s, Bytes::from_words([a, b, c, d]), Bytes::from_words([b, c, d, e]))
    }

    #[inline(always)]
    fn from_cells<S: Simd>(s: S, left_cells: Bytes, right_cells: Bytes) -> Self {
        let filled = u64::from(!s.equal(left_cells, Bytes::ZERO))
            | u64::from(!s.equal(right_cells, Bytes::ZERO)) << 8;
        Self { left_cells, right_cells, filled }
    }

    #[inline(always)]
    pub fn new<S: Simd>(s: S, grid: &Grid) -> Self {
        let word = |[a, b, c, d, e, f, g]: [u8; ROWS]| u64::from_le_bytes([a, b, c, d, e, f, g, 0]);
        Self::from_columns(s, grid.0.map(word))
    }

    #[inline(always)]
    pub fn columns(&self) -> [u64; COLUMNS] {
        let [a, b, c, d] = self.left_cells.words();
        [a, b, c, d, self.right_cells.words()[3]]
    }

    #[inline]
    pub fn grid(&self) -> Grid {
        Grid(self.columns().map(|word| std::array::from_fn(|row| word.to_le_bytes()[row])))
    }

    /// The colors in the left and the right cell of a move's slot.
    #[inline(always)]
    pub fn colors(&self, played: SlotMove) -> (u8, u8) {
        (self.left_cells.bytes()[played.slot()], self.right_cells.bytes()[played.slot()])
    }

    #[inline(always)]
    pub fn color_at(&self, cell: usize) -> u8 {
        let (half, index) = select_unpredictable(
            cell < 32,
            (&self.left_cells, cell),
            (&self.right_cells, cell.wrapping_sub(8)),
        );
        half.bytes()[index % 32]
    }

    #[inline(always)]
    pub fn cells_of<S: Simd>(&self, s: S, color: u8) -> CellSet {
        let color = s.splat(color);
        u64::from(s.equal(self.left_cells, color))
            | u64::from(s.equal(self.right_cells, color)) << 8
    }

    #[inline(always)]
    pub fn legal_moves(&self) -> SlotMoveSet {
        SlotMoveSet::from_cells(self.filled)
    }

    /// The legal moves whose target cell holds a block. The others are steps into an empty cell.
    #[inline(always)]
    pub fn swaps(&self) -> SlotMoveSet {
        SlotMoveSet::in_slots((self.filled & self.filled >> 8) as u32)
    }

    #[inline(always)]
    pub fn is_swap(&self, played: SlotMove) -> bool {
        self.filled >> played.slot() & 0x101 == 0x101
    }

    /// The blocks whose right neighbor has the same color.
    #[inline(always)]
    pub fn equal_beside<S: Simd>(&self, s: S) -> CellSet {
        u64::from(s.equal(self.left_cells, self.right_cells)) & self.filled
    }

    /// The blocks that have the same color as the block `rows` above them.
    #[inline(always)]
    pub fn equal_above<S: Simd>(&self, s: S, rows: u64) -> CellSet {
        let left_cells = s.equal(self.left_cells, lowered(s, self.left_cells, rows));
        let right_cells = s.equal(self.right_cells, lowered(s, self.right_cells, rows));
        (u64::from(left_cells) | u64::from(right_cells) << 8) & self.filled
    }

    /// The cells that lie in a run.
    #[inline(always)]
    pub fn runs<S: Simd>(&self, s: S) -> CellSet {
        let beside = self.equal_beside(s);
        let above = self.equal_above(s, 1);
        let horizontal = beside & beside >> 8;
        let vertical = above & above >> 1;
        horizontal | horizontal << 8 | horizontal << 16 | vertical | vertical << 1 | vertical << 2
    }

    /// The board after a legal move and its fall, before anything is cleared.
    #[inline(always)]
    pub fn moved<S: Simd>(&self, s: S, played: SlotMove) -> Self {
        if self.is_swap(played) { self.swapped(s, played) } else { self.stepped(s, played) }
    }

    #[inline(always)]
    pub fn swapped<S: Simd>(&self, s: S, played: SlotMove) -> Self {
        let CellMask { left_cells, right_cells } = SLOT[played.slot()];
        let (left_color, right_color) = self.colors(played);
        let difference = s.splat(left_color ^ right_color);
        Self {
            left_cells: s.xor(self.left_cells, s.and(difference, left_cells)),
            right_cells: s.xor(self.right_cells, s.and(difference, right_cells)),
            filled: self.filled,
        }
    }

    /// The board after a step: the block lands on top of the target column, and the blocks that
    /// were above it fall by one row.
    #[inline(always)]
    pub fn stepped<S: Simd>(&self, s: S, played: SlotMove) -> Self {
        let (left_color, right_color) = self.colors(played);
        let color = s.splat(left_color | right_color);
        // Adding 1 to a column's filled cells carries into its lowest empty cell.
        let free_cells = self.filled + BOTTOM_ROW;
        let landing = free_cells & 0xff << (played.target() & !7);
        let old_top = (free_cells & 0xff << (played.source() & !7)) >> 1;
        let falling = CELL_AND_ABOVE[played.source()];
        let landed = CELL[landing.trailing_zeros() as usize];
        let left_cells =
            s.select(falling.left_cells, lowered(s, self.left_cells, 1), self.left_cells);
        let right_cells =
            s.select(falling.right_cells, lowered(s, self.right_cells, 1), self.right_cells);
        Self {
            left_cells: s.or(left_cells, s.and(color, landed.left_cells)),
            right_cells: s.or(right_cells, s.and(color, landed.right_cells)),
            filled: self.filled ^ old_top ^ landing,
        }
    }

    /// The board after these blocks have vanished and the rest have fallen.
    #[inline(always)]
    pub fn without<S: Simd>(&self, s: S, vanishing: CellSet) -> Self {
        let rows = |x: usize| usize::from((vanishing >> (8 * x)) as u8);
        if !S::HAS_SHUFFLE {
            let mut columns = self.columns();
            for (x, column) in columns.iter_mut().enumerate() {
                *column = s.extract_bits(*column, KEPT_BYTES[rows(x)]);
            }
            return Self::from_columns(s, columns);
        }
        // A shuffle works within pairs of columns, and the second of a pair starts at byte 8.
        const STARTS: Bytes =
            Bytes::from_words([0, 0x0808_0808_0808_0808, 0, 0x0808_0808_0808_0808]);
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|x| SOURCE_ROWS[rows(x)]);
        let left_cells = s.shuffle(self.left_cells, s.or(Bytes::from_words([a, b, c, d]), STARTS));
        let right_cells =
            s.shuffle(self.right_cells, s.or(Bytes::from_words([b, c, d, e]), STARTS));
        Self::from_cells(s, left_cells, right_cells)
    }

    /// Clears runs until none is left. Returns whether anything vanished.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, s: S) -> bool {
        let mut vanishing = self.runs(s);
        let cleared = vanishing != 0;
        while vanishing != 0 {
            *self = self.without(s, vanishing);
            vanishing = self.runs(s);
        }
        cleared
    }
}
