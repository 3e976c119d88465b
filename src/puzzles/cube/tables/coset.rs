//! The large table: how far a cube is from a subgroup that holds the turns of U and D.

use super::breadth_first::{self, Group, value};
use super::coset_index::Index;
use super::coset_space::CosetSpace;
use super::table::Table;
use crate::puzzles::cube::metric::Metric;
use crate::search::tables::cache::Stored;
use crate::simd::Simd;

pub struct CosetTable {
    pub index: Box<Index>,
    pub(super) stored: Stored,
}

/// A coset table's entries, in a form that is quick to read.
#[derive(Clone, Copy)]
pub struct CosetReader<'a> {
    pub index: &'a Index,
    groups: &'a [Group<2>],
    /// The lower bound that each of the four values stands for, a byte each.
    bounds: u32,
}

impl CosetTable {
    /// Distances up to this one all read as 0.
    pub fn base(&self) -> u32 {
        self.stored.facts.base as u32
    }

    #[inline(always)]
    pub fn reader(&self) -> CosetReader<'_> {
        CosetReader {
            index: &self.index,
            groups: bytemuck::cast_slice(&self.stored.entries),
            bounds: self.base() * 0x0101_0100 + 0x0302_0100,
        }
    }
}

impl CosetReader<'_> {
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, s: S, entry: usize) {
        s.prefetch_far(self.groups.as_ptr().wrapping_add(entry / 64));
    }

    /// At least this many moves lie between an entry's cubes and the subgroup.
    #[inline(always)]
    pub fn bound(&self, entry: usize) -> u8 {
        (self.bounds >> (8 * value(&self.groups[entry / 64], entry))) as u8
    }
}

impl Table for CosetTable {
    type Index = Box<Index>;

    fn build(metric: Metric, index: &Self::Index, name: &str) -> Stored {
        breadth_first::build::<2>(&CosetSpace::new(metric, index), name)
    }

    fn new(index: Box<Index>, stored: Stored) -> Self {
        Self { index, stored }
    }
}
