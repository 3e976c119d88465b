//! Every position near the solved cube, by breadth-first search.

use std::collections::HashSet;

use super::cubies::Cubies;
use super::metric::Metric;

/// The positions at each distance, in an order that never changes.
pub struct Layers(Vec<Vec<Cubies>>);

/// A position in 16 bytes: the corners are spread over the spare bits of the edges.
fn key(cube: Cubies) -> u128 {
    let [edges, last_edges, corners, _] = cube.0.words();
    let pieces = corners & 0x0707_0707_0707_0707;
    let rest = last_edges & 0xffff_ffff | (cube.twist() as u64) << 32;
    u128::from(edges | pieces << 5) << 64 | u128::from(rest)
}

impl Layers {
    pub fn new(metric: Metric, radius: u32) -> Self {
        let mut seen = HashSet::from([key(Cubies::SOLVED)]);
        let mut layers = vec![vec![Cubies::SOLVED]];
        for distance in 0..radius as usize {
            let children = layers[distance]
                .iter()
                .flat_map(|cube| metric.moves().map(|played| cube.turned(played)));
            let new = children.filter(|&child| seen.insert(key(child))).collect();
            layers.push(new);
        }
        Self(layers)
    }

    pub fn at(&self, distance: u32) -> &[Cubies] {
        &self.0[distance as usize]
    }

    pub fn into_last(mut self) -> Vec<Cubies> {
        self.0.pop().unwrap_or_default()
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}
