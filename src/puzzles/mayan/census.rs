//! How many blocks of each color stand in each column.

use super::board::{Board, Cells};
use super::moves::SlotMove;
use super::reference::COLUMNS;

/// A column at rest holds at most five blocks of a color, and six in the middle of a move.
pub const BASE: usize = 7;
pub const PLACE: [u16; COLUMNS] = [1, 7, 49, 343, 2401];
pub const SPREADS: usize = BASE.pow(COLUMNS as u32);

/// One color's blocks in each column, as the digits of a number in [`BASE`].
pub type Spread = u16;

/// A color's spread before and after a move's swap or a clear.
#[derive(Clone, Copy, Default)]
pub struct Shift {
    pub color: u8,
    pub from: Spread,
    pub to: Spread,
}

/// The spread of each color. That of color 0, the empty cell, stays 0.
#[derive(Clone, Copy, Default)]
pub struct Census([Spread; 16]);

impl Census {
    #[inline(always)]
    pub fn spread(&self, color: u8) -> Spread {
        self.0[usize::from(color & 15)]
    }

    /// What a move does to the colors of its slot's left and right cell.
    #[inline(always)]
    pub fn shifts(&self, board: &Board, played: SlotMove) -> [Shift; 2] {
        const RIGHTWARD: [u16; 4] = [6, 42, 294, 2058];
        let (left, right) = board.colors(played);
        let step = RIGHTWARD[played.slot() / 8] * u16::from(left != right);
        let (from_left, from_right) = (self.spread(left), self.spread(right));
        [
            Shift { color: left, from: from_left, to: from_left + step * u16::from(left != 0) },
            Shift { color: right, from: from_right, to: from_right - step * u16::from(right != 0) },
        ]
    }

    /// The change that leaves a color with these blocks.
    #[inline(always)]
    pub fn shift_to(&self, color: u8, blocks: Cells) -> Shift {
        Shift { color, from: self.spread(color), to: spread_of(blocks) }
    }

    #[inline(always)]
    pub fn apply(&mut self, shift: Shift) {
        self.0[usize::from(shift.color & 15)] = shift.to;
    }
}

#[inline(always)]
fn spread_of(cells: Cells) -> Spread {
    // Not every processor counts bits in one instruction.
    static COUNTS: [u8; 256] = {
        let (mut table, mut bits) = ([0; 256], 0);
        while bits < 256 {
            table[bits] = bits.count_ones() as u8;
            bits += 1;
        }
        table
    };
    let mut spread = 0;
    for (x, place) in PLACE.into_iter().enumerate() {
        spread += place * u16::from(COUNTS[usize::from((cells >> (8 * x)) as u8)]);
    }
    spread
}

pub fn counts(spread: Spread) -> [u8; COLUMNS] {
    PLACE.map(|place| (spread / place % BASE as u16) as u8)
}
