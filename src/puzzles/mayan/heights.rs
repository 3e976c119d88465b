//! The heights of a board's columns, packed into one word so that the generator can test a placement
//! without a branch.

use super::board::{BOTTOM_ROW, PackedBoard};
use super::reference::{COLUMNS, ROWS};

/// A byte for each column.
#[derive(Clone, Copy, Debug)]
pub struct Heights(u64);

impl Heights {
    pub const FULL: Self = Self(BOTTOM_ROW * ROWS as u64);

    #[inline(always)]
    pub fn of(board: &PackedBoard) -> Self {
        Self(u64::from_le_bytes(board.filled.to_le_bytes().map(|cells| cells.count_ones() as u8)))
    }

    #[inline(always)]
    pub fn at(self, column: u32) -> u32 {
        (self.0 >> (8 * column)) as u32 & 0xff
    }

    /// Adds `blocks` to each of `width` columns.
    #[inline(always)]
    pub fn raised(self, first: u32, width: u32, blocks: u32) -> Self {
        let columns = BOTTOM_ROW >> (8 * (COLUMNS as u32 - width)) << (8 * first);
        Self(self.0 + columns * u64::from(blocks))
    }

    #[inline(always)]
    pub fn lowered(self, column: u32) -> Self {
        Self(self.0 - (1 << (8 * column)))
    }

    /// The least height among `width` columns.
    #[inline(always)]
    pub fn least(self, first: u32, width: u32) -> u32 {
        let [a, b, c, d, e, ..] = (self.0 >> (8 * first) | !0 << (8 * width)).to_le_bytes();
        a.min(b).min(c.min(d)).min(e).into()
    }

    #[inline(always)]
    pub fn fit_the_board(self) -> bool {
        self.0 & !Self::FULL.0 == 0
    }

    /// The number of blocks above the ceiling.
    #[inline(always)]
    pub fn excess_over(self, ceiling: Self) -> u32 {
        const TOP_BITS: u64 = BOTTOM_ROW << 7;
        // A byte keeps its top bit unless the difference is negative.
        let differences = (self.0 | TOP_BITS) - ceiling.0;
        let kept = differences & TOP_BITS;
        let excesses = differences & (kept - (kept >> 7));
        (excesses.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
    }
}
