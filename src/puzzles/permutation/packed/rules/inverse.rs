//! The rule `inverse`, which reads the tables on a position's inverse.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use super::batch::{TABLES, positions};
use crate::search::{About, Node, NodeBatch, Rule};

pub struct Inverse;

impl<C: Colors> Rule<Packed<C>> for Inverse {
    fn about(&self) -> About {
        About::new(
            "inverse",
            "Reads the hash table and the pattern database on the inverse of the position. It is idle \
             unless all pieces and their twists can be told apart.",
            "A solution, played backward with each move inverted, solves the inverse. So both are \
             equally far from the goal.",
        )
        .known_as("Dual lookups (Felner and others, 2005)")
        .reads(TABLES)
    }

    #[inline(always)]
    fn bounds(&self, batch: &NodeBatch<Packed<C>>, bounds: &mut [f32]) -> bool {
        let Node { puzzle, memory, tier, left, .. } = batch.first;
        if puzzle.has_inverses {
            let filter = puzzle.tables.filter(memory, tier, left);
            let pattern = puzzle.tables.pattern(memory, tier, left);
            if filter.is_some() || pattern.is_some() {
                puzzle.tables.read_inverses(filter, pattern.as_ref(), positions(batch), bounds);
            }
        }
        true
    }
}
