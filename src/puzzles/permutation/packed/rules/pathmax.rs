//! The rule `pathmax`, which passes a high bound from one child to its siblings.
//!
//! A lookup of the inverse can differ by more than one between neighbors, so a child may show that
//! its parent is too far. The search plays all moves of a parent before it descends into any, so all
//! the children count as nodes, and the rule cuts those that are left.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use super::super::tables::Positions;
use super::batch::TABLES;
use crate::search::{About, LEVEL_CAPACITY, Node, NodeBatch, Rule};

pub struct Pathmax;

impl<C: Colors> Rule<Packed<C>> for Pathmax {
    fn about(&self) -> About {
        About::new(
            "pathmax",
            "Cuts all children of a position if the pattern database, read on the inverse of one of \
             them, is too high even for the parent.",
            "Every move can be taken back, so two children of one position are at most two moves \
             apart. If one needs n moves, each other needs at least n - 2.",
        )
        .known_as("Bidirectional pathmax (Felner and others, 2005)")
        .reads(TABLES)
        .stateful()
    }

    #[inline(always)]
    fn bounds(&self, batch: &NodeBatch<Packed<C>>, bounds: &mut [f32]) -> bool {
        if batch.first.puzzle.has_inverses {
            bound_by_siblings(batch, bounds);
        }
        true
    }
}

#[inline(never)]
fn bound_by_siblings<C: Colors>(batch: &NodeBatch<Packed<C>>, bounds: &mut [f32]) {
    let NodeBatch { first: Node { puzzle, memory, tier, left, .. }, states, parents, indices } =
        *batch;
    let Some(table) = puzzle.tables.pattern(memory, tier, left + 2) else { return };
    let parent_of = |index: u16| usize::from(parents[usize::from(index)]) % LEVEL_CAPACITY;

    let mut has_survivor = [false; LEVEL_CAPACITY];
    indices.iter().for_each(|&index| has_survivor[parent_of(index)] = true);
    let mut siblings = [0; LEVEL_CAPACITY];
    let mut count = 0;
    for index in 0..states.len() as u16 {
        siblings[count % LEVEL_CAPACITY] = index;
        count += usize::from(has_survivor[parent_of(index)]);
    }

    let siblings = Positions { states, indices: &siblings[..count], left };
    let sibling_bounds = &mut [0.0; LEVEL_CAPACITY][..count];
    puzzle.tables.read_inverses(None, Some(&table), siblings, sibling_bounds);
    let mut highest = [0_u8; LEVEL_CAPACITY];
    for (&index, &bound) in siblings.indices.iter().zip(&*sibling_bounds) {
        highest[parent_of(index)] = (bound as u8).max(highest[parent_of(index)]);
    }
    for (&index, bound) in indices.iter().zip(bounds) {
        *bound = highest[parent_of(index)].saturating_sub(2).into();
    }
}
