//! The cube's search tree, a node at a time.

use super::pruner::{Node, Pruner};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::moves::Moves;
use crate::puzzles::cube::puzzle::Cube;
use crate::search::rule_list::RuleList;
use crate::search::tree::{Expand, OnCuts};
use crate::search::{self, Move, Query, Tally};
use crate::simd::Simd;

pub struct Expander<'a, S, L: Copy> {
    pub pruner: Pruner<S, L>,
    pub start: Cubies,
    pub query: Query<'a>,
    /// Takes the cuts that are of no one move.
    pub tally: Tally,
}

impl<S: Simd, L: RuleList<Cube>> Expander<'_, S, L> {
    #[inline(always)]
    fn examined(&self, mut node: Node, left: u32) -> Result<Node, usize> {
        self.pruner.examine(&mut node, left).map_or(Ok(node), Err)
    }
}

impl<S: Simd, L: RuleList<Cube>> Expand for Expander<'_, S, L> {
    type Node = Node;

    fn skips(&mut self, length: u32) -> Option<usize> {
        self.pruner.skips_length(&self.start, length)
    }

    fn root(&mut self, length: u32) -> Result<Node, usize> {
        self.pruner.equip(
            self.query.rules,
            super::tables_for(self.pruner.context.metric, &self.query, length),
        );
        self.pruner.context.s.enter(
            #[inline(always)]
            || self.examined(self.pruner.start(self.start), length),
        )
    }

    fn branch(&mut self, node: &mut Node, left: u32, on_cuts: OnCuts) -> search::Moves {
        let public = |moves: Moves| search::Moves::from_bits(moves.0.into());
        self.pruner.choose_end(node, left, &mut self.tally.cuts);
        public(self.pruner.open_moves(node, left, |rule, barred| on_cuts(rule, public(barred))))
    }

    fn child(&mut self, parent: &Node, played: Move, left: u32) -> Result<Node, usize> {
        self.pruner.context.s.enter(
            #[inline(always)]
            || self.examined(self.pruner.child(parent, played), left),
        )
    }
}
