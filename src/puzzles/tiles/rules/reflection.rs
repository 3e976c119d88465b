//! A second lower bound from the tables of the `patterns` rule, looked up for the board's
//! reflection. The mirror must leave the blank's home in place, so with the usual goal it is the
//! main diagonal.

use std::sync::Arc;

use super::partition::{Partitions, TABLES_FROM};
use crate::puzzles::tiles::sliding::Sliding;
use crate::{About, Node, Rule};

pub struct Reflection<P: Sliding>(pub Arc<Partitions<P>>);

/// Where a tile is in the reflection of the node's board.
#[inline(always)]
fn mirrored_place_of<P: Sliding>(node: &Node<P>, tile: usize) -> usize {
    let shape = node.puzzle.shape();
    shape.mirrored(P::place_of(node.state, shape.mirrored(tile)))
}

impl<P: Sliding> Rule<P> for Reflection<P> {
    fn about(&self) -> About {
        About::new(
            "reflection",
            "Cuts a board if the tables of `patterns` show that its mirror image needs more moves \
             than are left. The mirror passes through the blank's goal place; if none does, \
             nothing is cut.",
            "Mirroring the goal and renaming its tiles to match gives the goal again. So a board \
             and its mirror image need equally many moves: mirror each move of a solution.",
        )
        .known_as("Symmetric lookups (Culberson and Schaeffer, 1998)")
        .reads("patterns")
        .ignores_moves_left()
        .quick_from(TABLES_FROM)
    }

    fn memo(&self, node: &Node<P>) -> u64 {
        if !node.puzzle.shape().has_mirror {
            return 0;
        }
        self.0.within(node.memory).memo(node, |tile| mirrored_place_of(node, tile))
    }

    #[inline(always)]
    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        let shape = child.puzzle.shape();
        if !shape.has_mirror {
            return 0;
        }
        self.0.within(child.memory).memo_after(
            parent.memo,
            shape.mirrored(P::moved_tile(parent.state, child.state)),
            child,
            #[inline(always)]
            |tile| mirrored_place_of(child, tile),
        )
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        if node.puzzle.shape().has_mirror { self.0.within(node.memory).distance(node) } else { 0 }
    }
}
