//! A hash table of every position near the solved cube, with its distance.
//!
//! An entry holds a fingerprint instead of the position. Positions are inserted nearest first and a
//! lookup takes the first match, so a collision can only make a position look nearer than it is.
//! The result is thus always a valid lower bound.

use anyhow::{Result, ensure};

use super::table::CachedTable;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::layers::DistanceLayers;
use crate::puzzles::cube::metric::Metric;
use crate::search::hash::fold;
use crate::search::tables::cache::Stored;
use crate::search::{Query, Setting};

pub struct PerimeterTable {
    pub(super) stored: Stored,
}

/// Masks the low bits of an entry, which hold its distance plus 1. An entry of 0 is empty.
const DISTANCE_MASK: u32 = 15;
/// The largest radius in quarter turns. In half turns it is one less. Either gives about 9 million
/// positions.
pub const MAX_RADIUS: u32 = 7;

/// Returns the index at which probing starts, not yet reduced to the table's size, and the
/// fingerprint.
#[inline(always)]
fn hash(cube: Cubies) -> (usize, u32) {
    let [edges, last_edges, corners, _] = cube.0.words();
    let mixed = fold(edges ^ 0x243f_6a88_85a3_08d3, corners ^ 0x1319_8a2e_0370_7344);
    let hash = fold(mixed ^ last_edges, 0x9e37_79b9_7f4a_7c15);
    ((hash >> 32) as usize, hash as u32 & !DISTANCE_MASK)
}

impl PerimeterTable {
    /// The radius that the query asks for, or the default.
    #[inline(always)]
    pub fn radius(metric: Metric, query: &Query) -> u32 {
        let given = query.settings.given_whole(&Setting::PERIMETER);
        given.map_or(5 - u32::from(metric == Metric::Htm), |radius| radius as u32)
    }

    /// Refuses a query whose radius is too large.
    #[inline]
    pub fn check_radius(metric: Metric, query: &Query) -> Result<()> {
        let most = MAX_RADIUS - u32::from(metric == Metric::Htm);
        ensure!(
            Self::radius(metric, query) <= most,
            "the cube's perimeter in {} is at most {most} moves deep",
            metric.label()
        );
        Ok(())
    }

    /// The cube's distance from solved, or `None` if it lies beyond the radius.
    #[inline(always)]
    pub fn distance(&self, cube: Cubies) -> Option<u32> {
        let entries: &[u32] = bytemuck::cast_slice(&self.stored.entries);
        let (mut index, fingerprint) = hash(cube);
        loop {
            let entry = entries[index & (entries.len() - 1)];
            if entry == 0 || entry & !DISTANCE_MASK == fingerprint {
                return (entry & DISTANCE_MASK).checked_sub(1);
            }
            index += 1;
        }
    }
}

impl CachedTable for PerimeterTable {
    /// The radius.
    type Index = u32;

    fn build(metric: Metric, &radius: &u32, _name: &str) -> Result<Stored> {
        let layers = DistanceLayers::new(metric, radius);
        let length = (2 * layers.total()).next_power_of_two();
        let mut stored = Stored::new(length * size_of::<u32>())?;
        let entries: &mut [u32] = bytemuck::cast_slice_mut(&mut stored.entries);
        for distance in 0..=radius {
            stored.facts.histogram[distance as usize] = layers.at(distance).len() as u64;
            for &cube in layers.at(distance) {
                let (first, fingerprint) = hash(cube);
                let free = (first..).map(|index| index % length).find(|&index| entries[index] == 0);
                entries[free.expect("a half-empty table")] = fingerprint | (distance + 1);
            }
        }
        Ok(stored)
    }

    fn new(_: u32, stored: Stored) -> Self {
        Self { stored }
    }

    fn lower_bound(&self, cube: Cubies) -> u32 {
        self.distance(cube).unwrap_or(self.stored.facts.reach() + 1)
    }
}
