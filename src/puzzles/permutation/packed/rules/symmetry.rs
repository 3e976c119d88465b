//! The rule `symmetry`, which reads the pattern database on a position's symmetric images.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use super::batch::{TABLES, positions};
use crate::search::{About, Node, NodeBatch, Rule};

pub struct Symmetry;

impl<C: Colors> Rule<Packed<C>> for Symmetry {
    fn about(&self) -> About {
        About::new(
            "symmetry",
            "Reads the pattern database on rotated and mirrored images of the position, which shows it \
             other pieces.",
            "Only relabelings that map the moves and the goal to themselves are used. They turn a \
             solution into an equally long solution of the image.",
        )
        .known_as("Symmetric lookups (Culberson and Schaeffer, 1998)")
        .reads(TABLES)
    }

    #[inline(always)]
    fn bounds(&self, batch: &NodeBatch<Packed<C>>, bounds: &mut [f32]) -> bool {
        let Node { puzzle, memory, tier, left, .. } = batch.first;
        if let Some(table) = puzzle.tables.pattern(memory, tier, left) {
            for &symmetry in table.images {
                puzzle.tables.read_pattern(&table, symmetry, positions(batch), bounds);
            }
        }
        true
    }
}
