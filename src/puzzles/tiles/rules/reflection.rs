//! A second lower bound from the tables of the `patterns` rule, looked up for the board's
//! reflection. The mirror must leave the blank's home in place, so with the usual goal it is the
//! main diagonal.

use std::sync::Arc;

use super::partition::{Partitions, View, distance};
use crate::puzzles::tiles::sliding::Sliding;
use crate::search::{ChildBatch, LEVEL_CAPACITY};
use crate::{About, Node, Rule};

pub struct Reflection<P: Sliding>(pub Arc<Partitions<P>>);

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
        .ignores_earlier_moves()
    }

    fn memo(&self, node: &Node<P>) -> u64 {
        let shape = node.puzzle.shape();
        if !shape.has_mirror {
            return 0;
        }
        self.0.within(node.memory).memo(node, View::Mirrored)
    }

    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        let shape = child.puzzle.shape();
        if !shape.has_mirror {
            return 0;
        }
        self.0.within(child.memory).memo_after(parent, child, View::Mirrored)
    }

    #[inline(always)]
    fn memos_after(&self, children: &ChildBatch<P>, memos: &mut [u64; LEVEL_CAPACITY]) -> bool {
        let shape = children.first.puzzle.shape();
        if shape.has_mirror {
            let partition = self.0.within(children.first.memory);
            partition.memos_after(children, memos, View::Mirrored);
        }
        shape.has_mirror
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        distance(node.memo)
    }
}
