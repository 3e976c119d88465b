//! How busy the search was below each opening.

use std::collections::HashMap;

use super::pruner::Node;
use crate::puzzles::cube::hooks::Side;
use crate::search::hash::{Fixed, hash};

/// Of one iteration.
#[derive(Clone, Default)]
pub struct Activity {
    /// The moves left after an opening, or 0 if nothing is counted.
    after_opening: u32,
    /// The hash of each expanded opening's position, and the nodes expanded from there on.
    openings: Vec<(u64, u32)>,
}

/// The same from either end.
#[inline(always)]
pub fn key(node: &Node) -> u64 {
    hash(&node.side(if node.reversed { Side::Inverse } else { Side::Position }))
}

impl Activity {
    pub fn new(after_opening: u32) -> Self {
        Self { after_opening, openings: Vec::new() }
    }

    /// Comes before the nodes are expanded, so that their children inherit their openings.
    #[inline(always)]
    pub fn record(&mut self, nodes: &mut [Node], left: u32) {
        if left == self.after_opening {
            for node in nodes {
                node.opening = self.openings.len() as u32;
                self.openings.push((key(node), 1));
            }
        } else if left < self.after_opening {
            for node in nodes {
                let expanded = &mut self.openings[node.opening as usize].1;
                *expanded = expanded.saturating_add(1);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.openings.extend_from_slice(&other.openings);
    }

    pub fn is_empty(&self) -> bool {
        self.openings.is_empty()
    }

    /// Of several openings with one position, the busiest counts.
    pub fn by_key(&self) -> HashMap<u64, u32, Fixed> {
        let mut busiest = HashMap::with_capacity_and_hasher(self.openings.len(), Fixed::default());
        for &(key, expanded) in &self.openings {
            busiest.entry(key).and_modify(|most| *most = expanded.max(*most)).or_insert(expanded);
        }
        busiest
    }
}
