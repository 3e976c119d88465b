//! The rule `commute`, which keeps the search to canonical sequences.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use crate::search::{About, Guarantee, Moves, Node, Rule};

pub struct Commute;

impl<C: Colors> Rule<Packed<C>> for Commute {
    fn about(&self) -> About {
        About::new(
            "commute",
            "Skips a move that merges with an earlier power of itself, and tries moves that commute \
             in only one order.",
            "Merging the powers gives a shorter solution, and swapping the commuting moves gives one \
             that comes earlier in move order.",
        )
        .known_as("Canonical sequences (Rokicki and others, 2013)")
        .under_exact(Guarantee::Unsound)
        .depth_first_only()
        .classic()
        .standard()
    }

    #[inline(always)]
    fn bars(&self, node: &Node<Packed<C>>) -> Moves {
        node.puzzle.tables.derived.commuting().bars(node.path)
    }
}
