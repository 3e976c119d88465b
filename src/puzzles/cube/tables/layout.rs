//! What a coset table records of a cube, for each memory budget.
//!
//! Every layout records which slots hold the four edges of the slice between U and D. No layout
//! can tell a turn of U or D from the solved cube.

use crate::search::memory::SMALLEST_BUDGET;

/// The ways to choose the four slots that hold the slice's edges, and the corners of the D layer.
pub const PLACINGS: usize = 495;
pub const LAYERINGS: usize = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    Nothing,
    Twist,
    /// The twist, and which slots hold corners of the D layer.
    TwistAndLayer,
}

/// The edges whose flips are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flips {
    Slice = 4,
    Outer = 8,
    /// Eleven edges, which settle the twelfth.
    All = 11,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub name: &'static str,
    pub corners: Corners,
    pub flips: Flips,
    /// Whether it also records which of the slice's edges belong on one diagonal.
    pub diagonals: bool,
}

const fn layout(name: &'static str, corners: Corners, flips: Flips, diagonals: bool) -> Layout {
    Layout { name, corners, flips, diagonals }
}

/// From the smallest to the largest, which is also from the weakest to the strongest.
pub const LAYOUTS: [Layout; 7] = [
    layout("coset-twist-flip4", Corners::Twist, Flips::Slice, false),
    layout("coset-twist-flip8", Corners::Twist, Flips::Outer, false),
    layout("coset-layer-flip4", Corners::TwistAndLayer, Flips::Slice, false),
    layout("coset-twist-flip12", Corners::Twist, Flips::All, false),
    layout("coset-layer-flip8", Corners::TwistAndLayer, Flips::Outer, false),
    layout("coset-layer-flip12", Corners::TwistAndLayer, Flips::All, false),
    layout("coset-layer-flip12-diagonal", Corners::TwistAndLayer, Flips::All, true),
];

/// The perimeter, corner and edge tables of one metric fit into this.
pub const SMALL_TABLES: u64 = 4608 << 10;
const _: () = assert!(LAYOUTS[0].budget() <= SMALLEST_BUDGET);

impl Layout {
    /// The classes of twist and slice together.
    pub const fn rows(&self) -> usize {
        if matches!(self.corners, Corners::Nothing) { PLACINGS } else { 68_355 }
    }

    pub const fn pairings(&self) -> usize {
        if self.diagonals { 3 } else { 1 }
    }

    pub const fn block_length(&self) -> usize {
        self.pairings() * if matches!(self.corners, Corners::TwistAndLayer) { LAYERINGS } else { 1 }
    }

    pub const fn columns(&self) -> usize {
        self.block_length() << self.flips as usize
    }

    /// The fewest rows that fill whole groups of 64 entries.
    pub const fn bundle(&self) -> usize {
        (64_usize >> self.columns().trailing_zeros()).next_power_of_two()
    }

    /// The least `--memory` that has room for it.
    pub const fn budget(&self) -> u64 {
        SMALL_TABLES + self.bytes()
    }

    pub const fn bytes(&self) -> u64 {
        self.rows().next_multiple_of(self.bundle()) as u64 * self.columns() as u64 / 4
    }
}

/// The place in [`LAYOUTS`] of the strongest table that the budget has room for.
pub fn best_within(memory: u64) -> usize {
    LAYOUTS.iter().rposition(|layout| layout.budget() <= memory).unwrap_or(0)
}
