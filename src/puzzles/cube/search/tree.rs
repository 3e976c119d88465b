//! Exposes the cube's search tree through the [`Expand`] trait, for callers that choose for
//! themselves which nodes to expand.

use super::pruner::{CubeNode, Pruner};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::moves::TurnSet;
use crate::puzzles::cube::puzzle::Cube;
use crate::search::rule_list::RuleList;
use crate::search::tree::{Expand, OnCuts};
use crate::search::{self, Move, Query, Tally, deferred};
use crate::simd::Simd;

pub struct CubeExpander<'a, S, L: Copy> {
    pub pruner: Pruner<S, L>,
    pub start: Cubies,
    pub query: Query<'a>,
    /// Collects the cuts from switching ends, which belong to no particular move.
    pub tally: Tally,
}

impl<S: Simd, L: RuleList<Cube>> CubeExpander<'_, S, L> {
    /// Returns the node, or the index of the rule that cuts it.
    #[inline(always)]
    fn examined(&self, mut node: CubeNode, moves_left: u32) -> Result<CubeNode, usize> {
        match self.pruner.examine(&mut node, moves_left) {
            Some(rule) => Err(rule),
            None => Ok(node),
        }
    }
}

impl<S: Simd, L: RuleList<Cube>> Expand for CubeExpander<'_, S, L> {
    type Node = CubeNode;

    fn skips(&mut self, length: u32) -> Option<usize> {
        self.pruner.skips_length(&self.start, length)
    }

    fn root(&mut self, length: u32) -> Result<CubeNode, usize> {
        match super::tables_for(self.pruner.context.metric, &self.query, length) {
            Ok(tables) => self.pruner.configure(self.query.rules, tables),
            Err(error) => {
                // Cutting the root ends the tree. The caller then finds the error.
                deferred::report(error);
                return Err(0);
            }
        }
        self.pruner.context.s.enter(
            #[inline(always)]
            || self.examined(self.pruner.start(self.start), length),
        )
    }

    fn branch(&mut self, node: &mut CubeNode, moves_left: u32, on_cuts: OnCuts) -> search::Moves {
        let to_public = |moves: TurnSet| search::Moves::from_bits(moves.0.into());
        self.pruner.choose_end(node, moves_left, &mut self.tally.cuts);
        let report = |rule, pruned| on_cuts(rule, to_public(pruned));
        to_public(self.pruner.open_moves(node, moves_left, report))
    }

    fn child(
        &mut self,
        parent: &CubeNode,
        played: Move,
        moves_left: u32,
    ) -> Result<CubeNode, usize> {
        self.pruner.context.s.enter(
            #[inline(always)]
            || self.examined(self.pruner.child(parent, played), moves_left),
        )
    }

    fn cuts_in_batch(&mut self, nodes: &[CubeNode], moves_left: u32) -> Vec<Option<usize>> {
        self.pruner.cuts_in_batch(nodes, moves_left)
    }
}
