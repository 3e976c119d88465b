//! The large table: how far a cube is from a subgroup that holds the turns of U and D.

use rayon::prelude::*;

use super::breadth_first::{self, Group};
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
    /// Sixteen to a word.
    entries: &'a [u32],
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
            entries: bytemuck::cast_slice(&self.stored.entries),
            bounds: self.base() * 0x0101_0100 + 0x0302_0100,
        }
    }
}

impl CosetReader<'_> {
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, s: S, entry: usize) {
        s.prefetch_far(self.entries.as_ptr().wrapping_add(entry / 16));
    }

    /// An entry's two bits. Higher ones stand for higher bounds.
    #[inline(always)]
    pub fn band(&self, entry: usize) -> u32 {
        self.entries[entry / 16].wrapping_shr(2 * entry as u32) & 3
    }

    #[inline(always)]
    pub fn bound_of(&self, band: u32) -> u8 {
        (self.bounds >> (8 * band)) as u8
    }

    #[inline(always)]
    pub fn band_of(&self, bound: u8) -> u32 {
        u32::from(bound.saturating_sub(self.bound_of(1) - 1))
    }

    /// At least this many moves lie between an entry's cubes and the subgroup.
    #[inline(always)]
    pub fn bound(&self, entry: usize) -> u8 {
        self.bound_of(self.band(entry))
    }
}

/// The two bits of each entry side by side, so that one load reads it.
fn interleaved([low, high]: Group<2>) -> [u64; 2] {
    const STEPS: [(u32, u64); 5] = [
        (16, 0x0000_ffff_0000_ffff),
        (8, 0x00ff_00ff_00ff_00ff),
        (4, 0x0f0f_0f0f_0f0f_0f0f),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ];
    let spaced = |bits: u64| {
        STEPS.iter().fold(bits & 0xffff_ffff, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    [0, 32].map(|half| spaced(low >> half) | spaced(high >> half) << 1)
}

impl Table for CosetTable {
    type Index = Box<Index>;

    fn build(metric: Metric, index: &Self::Index, name: &str) -> Stored {
        let mut stored = breadth_first::build::<2>(&CosetSpace::new(metric, index), name);
        let groups: &mut [Group<2>] = bytemuck::cast_slice_mut(&mut stored.entries);
        groups.par_iter_mut().for_each(|group| *group = interleaved(*group));
        stored
    }

    fn new(index: Box<Index>, stored: Stored) -> Self {
        Self { index, stored }
    }
}
