//! What a coset table records of a cube, for each memory budget.
//!
//! Every layout records which slots hold the four edges of the slice between U and D. No layout
//! can tell a turn of U or D from the solved cube.

use super::breadth_first::stride;
use crate::search::memory::SMALLEST_BUDGET;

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
    /// Whether it also records the order of the slice's edges.
    pub slice_order: bool,
}

const fn layout(name: &'static str, corners: Corners, flips: Flips, slice_order: bool) -> Layout {
    Layout { name, corners, flips, slice_order }
}

/// From the smallest to the largest, which is also from the weakest to the strongest.
pub const LAYOUTS: [Layout; 7] = [
    layout("coset-twist-flip4", Corners::Twist, Flips::Slice, false),
    layout("coset-twist-flip8", Corners::Twist, Flips::Outer, false),
    layout("coset-layer-flip4", Corners::TwistAndLayer, Flips::Slice, false),
    layout("coset-twist-flip12", Corners::Twist, Flips::All, false),
    layout("coset-layer-flip8", Corners::TwistAndLayer, Flips::Outer, false),
    layout("coset-layer-flip12", Corners::TwistAndLayer, Flips::All, false),
    layout("coset-layer-flip8-order", Corners::TwistAndLayer, Flips::Outer, true),
];

/// The perimeter, corner and edge tables of one metric fit into this.
pub const SMALL_TABLES: u64 = 4608 << 10;
const _: () = assert!(SMALL_TABLES + LAYOUTS[0].bytes() <= SMALLEST_BUDGET);

impl Layout {
    pub const fn rows(&self) -> usize {
        match self.corners {
            Corners::Nothing => 1,
            Corners::Twist => 168,
            Corners::TwistAndLayer => 9930,
        }
    }

    /// The ways in which the slice's edges can lie.
    pub const fn placings(&self) -> usize {
        if self.slice_order { 495 * 24 } else { 495 }
    }

    pub const fn columns(&self) -> usize {
        self.placings() << self.flips as usize
    }

    pub const fn bytes(&self) -> u64 {
        self.rows() as u64 * stride(self.columns()) as u64 / 4
    }
}

/// The place in [`LAYOUTS`] of the strongest table that the budget has room for.
pub fn best_within(memory: u64) -> usize {
    LAYOUTS.iter().rposition(|layout| SMALL_TABLES + layout.bytes() <= memory).unwrap_or(0)
}
