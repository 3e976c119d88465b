//! The coset pattern database, or *coset table*: the cube's strongest lower bound.
//!
//! The table records some features of a cube, chosen by its [`layout`](super::layout). The cubes
//! whose features look solved form a subgroup, which contains the turns of U and D. Cubes with
//! equal features form a *coset* of that subgroup, and all need the same number of moves to reach
//! it. The table has an *entry* for each coset, up to symmetry. Since the solved cube is in the
//! subgroup, that number of moves is a lower bound on a cube's distance.
//!
//! Nearly all cosets lie within a few distances of each other, so an entry has only two bits,
//! called its *band*. Bands count from a distance called the table's *base*:
//!
//! - Band 0 means at most `base` moves, and gives the bound 0.
//! - Bands 1 and 2 mean exactly `base + 1` and `base + 2` moves.
//! - Band 3 means at least `base + 3` moves.
//!
//! The features single out the U-D axis. Rotating a cube so that another axis is upright gives
//! another bound, so a cube can be looked up *along* each of the three axes.

use anyhow::Result;
use rayon::prelude::*;

use super::breadth_first::{self, EntryGroup};
use super::coset_index::CosetIndex;
use super::coset_space::CosetSpace;
use super::table::CachedTable;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::metric::Metric;
use crate::search::tables::cache::Stored;
use crate::simd::{Portable, Simd};

pub struct CosetTable {
    pub index: Box<CosetIndex>,
    pub(super) stored: Stored,
}

/// A coset table's entries, in a form that is quick to read.
#[derive(Clone, Copy)]
pub struct CosetReader<'a> {
    pub index: &'a CosetIndex,
    /// The entries, sixteen in each word.
    entries: &'a [u32],
    /// The lower bound that each of the four bands stands for, one in each byte.
    bounds: u32,
}

impl CosetTable {
    /// The greatest distance that is stored as band 0.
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

    /// The band of an entry, from 0 to 3.
    #[inline(always)]
    pub fn band(&self, entry: usize) -> u32 {
        self.entries[entry / 16].wrapping_shr(2 * entry as u32) & 3
    }

    /// The lower bound that a band stands for.
    #[inline(always)]
    pub fn bound_of(&self, band: u32) -> u8 {
        (self.bounds >> (8 * band)) as u8
    }

    /// The inverse of [`bound_of`](Self::bound_of).
    #[inline(always)]
    pub fn band_of(&self, bound: u8) -> u32 {
        u32::from(bound.saturating_sub(self.bound_of(1) - 1))
    }

    /// A lower bound on the moves that the cubes of this entry need to reach the subgroup.
    #[inline(always)]
    pub fn bound(&self, entry: usize) -> u8 {
        self.bound_of(self.band(entry))
    }
}

/// Rearranges a group so that the two bits of each entry are adjacent, and one load reads both.
fn interleaved([low, high]: EntryGroup<2>) -> [u64; 2] {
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

impl CachedTable for CosetTable {
    type Index = Box<CosetIndex>;

    fn build(metric: Metric, index: &Self::Index, name: &str) -> Result<Stored> {
        let mut stored = breadth_first::build::<2>(&CosetSpace::new(metric, index), name)?;
        let groups: &mut [EntryGroup<2>] = bytemuck::cast_slice_mut(&mut stored.entries);
        groups.par_iter_mut().for_each(|group| *group = interleaved(*group));
        Ok(stored)
    }

    fn new(index: Box<CosetIndex>, stored: Stored) -> Self {
        Self { index, stored }
    }

    fn lower_bound(&self, cube: Cubies) -> u32 {
        self.reader().bound(self.index.locate(Portable, cube).1).into()
    }
}
