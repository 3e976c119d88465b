//! A hash table of every position near the solved cube, with its distance.
//!
//! An entry holds a fingerprint, not the position. Positions go in nearest first and a lookup
//! takes the first match, so a false match can only make a position look nearer than it is.

use super::table::Table;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::layers::Layers;
use crate::puzzles::cube::metric::Metric;
use crate::search::Query;
use crate::search::abort::abort;
use crate::search::hash::fold;
use crate::search::tables::cache::Stored;

pub struct PerimeterTable {
    pub(super) stored: Stored,
}

/// The low bits of an entry: its distance plus 1, so that 0 is a free entry.
const DISTANCE: u32 = 15;
/// In quarter turns. That is 9 million positions, and so is one less in half turns.
pub const WIDEST: u32 = 7;

/// The first entry to look at, before it is cut to the table's size, and the fingerprint.
#[inline(always)]
fn hash(cube: Cubies) -> (usize, u32) {
    let [edges, last_edges, corners, _] = cube.0.words();
    let mixed = fold(edges ^ 0x243f_6a88_85a3_08d3, corners ^ 0x1319_8a2e_0370_7344);
    let hash = fold(mixed ^ last_edges, 0x9e37_79b9_7f4a_7c15);
    ((hash >> 32) as usize, hash as u32 & !DISTANCE)
}

impl PerimeterTable {
    #[inline(always)]
    pub fn radius(metric: Metric, query: &Query) -> u32 {
        let fewer = u32::from(metric == Metric::Htm);
        match query.perimeter {
            None => 5 - fewer,
            Some(radius) if radius + fewer <= WIDEST => radius,
            Some(_) => abort(format!(
                "the cube's perimeter in {} is at most {} moves deep",
                metric.label(),
                WIDEST - fewer
            )),
        }
    }

    /// `None` for a cube beyond the radius.
    #[inline(always)]
    pub fn distance(&self, cube: Cubies) -> Option<u32> {
        let entries: &[u32] = bytemuck::cast_slice(&self.stored.entries);
        let (mut place, fingerprint) = hash(cube);
        loop {
            let entry = entries[place & (entries.len() - 1)];
            if entry == 0 || entry & !DISTANCE == fingerprint {
                return (entry & DISTANCE).checked_sub(1);
            }
            place += 1;
        }
    }
}

impl Table for PerimeterTable {
    /// The radius.
    type Index = u32;

    fn build(metric: Metric, &radius: &u32, _name: &str) -> Stored {
        let layers = Layers::new(metric, radius);
        let length = (2 * layers.total()).next_power_of_two();
        let mut stored = Stored::new(length * size_of::<u32>());
        let entries: &mut [u32] = bytemuck::cast_slice_mut(&mut stored.entries);
        for distance in 0..=radius {
            stored.facts.histogram[distance as usize] = layers.at(distance).len() as u64;
            for &cube in layers.at(distance) {
                let (first, fingerprint) = hash(cube);
                let free = (first..).map(|place| place % length).find(|&place| entries[place] == 0);
                entries[free.expect("a half-empty table")] = fingerprint | (distance + 1);
            }
        }
        stored
    }

    fn new(_: u32, stored: Stored) -> Self {
        Self { stored }
    }
}
