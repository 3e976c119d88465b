//! The rule `patterns`, which looks some of the pieces up in a pattern database.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use super::batch::{TABLES, positions};
use crate::search::{About, Node, NodeBatch, Rule};

pub struct Patterns;

impl<C: Colors> Rule<Packed<C>> for Patterns {
    fn about(&self) -> About {
        About::new(
            "patterns",
            "Cuts a position if a table says that some of its pieces alone need more moves than are \
             left.",
            "A solution of the whole position also brings those pieces home, and the table holds the \
             fewest moves that do.",
        )
        .known_as("Pattern databases (Culberson and Schaeffer, 1998)")
        .reads(TABLES)
    }

    #[inline(always)]
    fn bounds(&self, batch: &NodeBatch<Packed<C>>, bounds: &mut [f32]) -> bool {
        let Node { puzzle, memory, tier, left, .. } = batch.first;
        if let Some(table) = puzzle.tables.pattern(memory, tier, left) {
            puzzle.tables.read_pattern(&table, 0, positions(batch), bounds);
        }
        true
    }
}
