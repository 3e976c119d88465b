//! Exposes Mayan's search tree one node at a time, for code such as the estimator that walks the
//! tree itself and does not run the batched search.

use anyhow::Result;

use super::active_rules::{ActiveRules, BoardOnPath};
use super::incremental::IncrementalState;
use super::moves::{SlotMove, SlotMoveSet};
use super::puzzle::Mayan;
use super::reference::Grid;
use crate::search::rule_list::RuleList;
use crate::search::tree::{self, Expand, OnCuts, Tree};
use crate::search::{self, Move, Query};
use crate::simd::{Simd, dispatch};

/// A board, and the moves that led to it.
#[derive(Clone, Copy)]
struct BoardNode {
    state: IncrementalState,
    path: [Move; 32],
}

struct MayanExpander<S, L> {
    rules: ActiveRules<S, L>,
    length: u32,
}

pub fn of<'a>(
    grid: &Grid,
    user_rules: impl RuleList<Mayan>,
    query: &Query<'a>,
) -> Result<Box<dyn Tree + 'a>> {
    dispatch!(|s| Ok(tree::of(MayanExpander {
        rules: ActiveRules::new(s, grid, user_rules, query)?,
        length: 0
    })))
}

impl<S: Simd, L: RuleList<Mayan>> Expand for MayanExpander<S, L> {
    type Node = BoardNode;

    fn skips(&mut self, length: u32) -> Option<usize> {
        self.rules.skips_length(length)
    }

    fn root(&mut self, length: u32) -> Result<BoardNode, usize> {
        self.length = length;
        let start = self.rules.context.s.enter(
            #[inline(always)]
            || self.rules.start_state(),
        );
        Ok(BoardNode { state: start?, path: [0; 32] })
    }

    fn branch(&mut self, node: &mut BoardNode, moves_left: u32, on_cuts: OnCuts) -> search::Moves {
        let BoardNode { state, path } = node;
        let rules = &self.rules;
        let to_codes = |moves: SlotMoveSet| moves.map(SlotMove::code).collect();
        let path = &path[..(self.length - moves_left) as usize];
        let open = rules.context.s.enter(
            #[inline(always)]
            || {
                if moves_left > 1 {
                    state.before_expanding(&rules.context);
                }
                rules.open_moves(BoardOnPath { state, path, moves_left }, |rule, pruned| {
                    on_cuts(rule, to_codes(pruned))
                })
            },
        );
        match open {
            Ok(open) => to_codes(open),
            Err(rule) => {
                // Cutting the whole board counts as one cut, so report one arbitrary move.
                on_cuts(rule, search::Moves::only(0));
                to_codes(SlotMoveSet::NONE)
            }
        }
    }

    fn child(
        &mut self,
        parent: &BoardNode,
        played: Move,
        moves_left: u32,
    ) -> Result<BoardNode, usize> {
        let context = &self.rules.context;
        let state = &parent.state;
        let mut path = parent.path;
        path[(self.length - moves_left - 1) as usize % 32] = played;
        let child = context.s.enter(
            #[inline(always)]
            || state.child(context, SlotMove::of(played), moves_left),
        );
        Ok(BoardNode { state: child?, path })
    }

    fn cuts_in_batch(&mut self, nodes: &[BoardNode], moves_left: u32) -> Vec<Option<usize>> {
        let grids = nodes.iter().map(|node| node.state.board.grid());
        self.rules.user_rules.cuts_in_batch(grids, moves_left)
    }
}
