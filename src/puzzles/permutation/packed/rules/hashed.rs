//! The rule `hashed`, which looks a position up in a large hash table of those near the goal.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use super::batch::{TABLES, positions};
use crate::search::{About, Node, NodeBatch, Rule};

pub struct Hashed;

impl<C: Colors> Rule<Packed<C>> for Hashed {
    fn about(&self) -> About {
        About::new(
            "hashed",
            "Cuts a position that is missing from a large hash table of all positions within the \
             moves left.",
            "Every position within that distance has set its bits, or a symmetric position has set the \
             same ones. A collision can only let a position pass.",
        )
        .known_as("twsearch's pruning table (Rokicki); a Bloom filter")
        .reads(TABLES)
    }

    #[inline(always)]
    fn bounds(&self, batch: &NodeBatch<Packed<C>>, bounds: &mut [f32]) -> bool {
        let Node { puzzle, memory, tier, left, .. } = batch.first;
        if let Some(words) = puzzle.tables.filter(memory, tier, left) {
            puzzle.tables.read_filter(words, positions(batch), bounds);
        }
        true
    }
}
