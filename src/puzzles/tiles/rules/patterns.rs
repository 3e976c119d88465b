//! A lower bound from additive pattern databases: the tiles are split into disjoint groups, and the
//! moves that each group needs are looked up in tables and added.

use std::sync::Arc;

use super::partition::{Partitions, View, distance};
use crate::puzzles::tiles::sliding::Sliding;
use crate::search::{ChildBatch, LEVEL_CAPACITY};
use crate::{About, Node, Rule};

pub struct Patterns<P: Sliding>(pub Arc<Partitions<P>>);

impl<P: Sliding> Rule<P> for Patterns<P> {
    fn about(&self) -> About {
        About::new(
            "patterns",
            "Cuts a board if the moves that separate groups of tiles need, looked up in pattern \
             databases, add up to more than the moves left.",
            "Each table holds the fewest moves of one group's tiles that bring that group to its \
             goal places, and marks the places of the blank from which they need two more. A move \
             shifts a tile of only one group, so the entries can be added. The rule uses the largest tables that fit --memory.",
        )
        .known_as("Additive pattern databases (Korf and Felner, 2002)")
        .reads("patterns")
        .ignores_moves_left()
        .ignores_earlier_moves()
    }

    fn memo(&self, node: &Node<P>) -> u64 {
        self.0.within(node.memory).memo(node, View::Direct)
    }

    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        self.0.within(child.memory).memo_after(parent, child, View::Direct)
    }

    #[inline(always)]
    fn memos_after(&self, children: &ChildBatch<P>, memos: &mut [u64; LEVEL_CAPACITY]) -> bool {
        self.0.within(children.first.memory).memos_after(children, memos, View::Direct);
        true
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        distance(node.memo)
    }
}
