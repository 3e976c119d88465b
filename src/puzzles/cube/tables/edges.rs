//! The exact distance of the edges' flips together with the places of one slice's edges.

use super::breadth_first::{self, Group, value};
use super::coset_index::Index;
use super::coset_space::CosetSpace;
use super::layout::{Corners, Flips, Layout};
use super::table::Table;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::metric::Metric;
use crate::search::tables::cache::Stored;
use crate::simd::Simd;

pub struct EdgeTable {
    index: Box<Index>,
    pub(super) stored: Stored,
    pub reach: u32,
}

pub const LAYOUT: Layout =
    Layout { name: "edges", corners: Corners::Nothing, flips: Flips::All, diagonals: false };

impl EdgeTable {
    /// For the slice between U and D.
    #[inline(always)]
    pub fn distance<S: Simd>(&self, s: S, cube: Cubies) -> u32 {
        let entry =
            self.index.placing(s, cube) << LAYOUT.flips as usize | self.index.flips(s, cube);
        value(&bytemuck::cast_slice::<_, Group<4>>(&self.stored.entries)[entry / 64], entry)
    }
}

impl Table for EdgeTable {
    type Index = Box<Index>;

    fn build(metric: Metric, index: &Self::Index, name: &str) -> Stored {
        breadth_first::build::<4>(&CosetSpace::new(metric, index), name)
    }

    fn new(index: Box<Index>, stored: Stored) -> Self {
        Self { index, reach: stored.facts.reach(), stored }
    }
}
