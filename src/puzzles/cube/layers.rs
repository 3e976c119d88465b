//! Every position near the solved cube, by breadth-first search.

use std::collections::HashSet;

use super::Metric;
use super::cubies::{Cube, TURNS};
use crate::simd::dispatch;

/// The positions at each distance, in an order that never changes.
pub struct Layers(Vec<Vec<Cube>>);

/// A position in 16 bytes: the corners are spread over the spare bits of the edges.
fn key(cube: Cube) -> u128 {
    let [edges, last_edges, corners, _] = cube.0.words();
    let pieces = corners & 0x0707_0707_0707_0707;
    let rest = last_edges & 0xffff_ffff | (cube.twist() as u64) << 32;
    u128::from(edges | pieces << 5) << 64 | u128::from(rest)
}

impl Layers {
    pub fn new(metric: Metric, radius: u32) -> Self {
        let mut seen = HashSet::from([key(Cube::SOLVED)]);
        let mut layers = vec![vec![Cube::SOLVED]];
        for distance in 0..radius as usize {
            let children = layers[distance].iter().flat_map(|cube| {
                metric.moves().map(|played| dispatch!(|s| cube.then(s, TURNS[usize::from(played)])))
            });
            let new = children.filter(|&child| seen.insert(key(child))).collect();
            layers.push(new);
        }
        Self(layers)
    }

    pub fn at(&self, distance: u32) -> &[Cube] {
        &self.0[distance as usize]
    }

    pub fn into_last(mut self) -> Vec<Cube> {
        self.0.pop().unwrap_or_default()
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}
