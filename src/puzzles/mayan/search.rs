//! Mayan's search: IDA* in move order, with whichever pruning rules are on. Under the goal `exact`
//! it runs only the last iteration.
//!
//! For speed, the search goes depth first over batches of nodes and not over single nodes. The
//! nodes of each depth still come in move order. So the answer, and the contents of the
//! transposition table, are the same as if moves were tried one at a time.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::Result;

use super::active_rules::{ActiveRules, BoardOnPath};
use super::batch::{self, BatchNode, MayanBatch};
use super::hooks::PruningStage;
use super::incremental::IncrementalState;
use super::moves::SlotMoveSet;
use super::puzzle::Mayan;
use super::reference::{Grid, MAX_LIMIT};
use super::rules::{self, RuleStores};
use crate::search::rule_list::RuleList;
use crate::search::{Answer, Goal, Meter, Move, Outcome, Query, RuleSet};
use crate::simd::{Simd, dispatch};

thread_local! {
    /// The batches of this thread's last search, kept so that the next one need not allocate.
    static SPARE_BATCHES: Cell<Vec<MayanBatch>> = const { Cell::new(Vec::new()) };
}

pub struct MayanSearch<'a, S, L> {
    pub rules: ActiveRules<S, L>,
    pub meter: Meter<'a>,
    stores: RuleStores,
    /// One batch for each number of moves left. The parents of a batch's nodes are in the next one.
    pub batches: Vec<MayanBatch>,
    /// The length of the solutions that the current iteration looks for.
    pub length: u32,
}

pub fn solve(grid: &Grid, user_rules: impl RuleList<Mayan>, query: &Query) -> Result<Answer> {
    dispatch!(|s| solve_on(s, grid, user_rules, query))
}

#[inline(always)]
pub fn solve_on<S: Simd>(
    s: S,
    grid: &Grid,
    user_rules: impl RuleList<Mayan>,
    query: &Query,
) -> Result<Answer> {
    let limit = query.limit.unwrap_or(MAX_LIMIT).min(MAX_LIMIT);
    let mut meter = Meter::new(query.limits);
    let rules = ActiveRules::new(s, grid, user_rules, query)?;
    if rules.user_rules.has_batched() {
        meter.poll_often();
    }
    let stores = RuleStores::new(query, limit)?;
    let start = rules.start_state();
    let mut search = MayanSearch { rules, meter, stores, batches: SPARE_BATCHES.take(), length: 0 };
    let first_length = if query.goal == Goal::Exact { limit } else { 0 };
    let last_length = query.last_length(MAX_LIMIT);
    // If a rule cuts the start board, it does so for every length, so there is no solution.
    let mut outcome =
        if start.is_err() { Outcome::NoSolution } else { query.unsolved_within(last_length) };
    for length in first_length..=last_length {
        if let Break(solution) = search.iterate(&start, length) {
            outcome = search.meter.stop().map_or(Outcome::Solved(solution), Outcome::Stopped);
            break;
        }
    }
    SPARE_BATCHES.set(search.batches);
    Ok(search.meter.finish(outcome))
}

impl<S: Simd, L: RuleList<Mayan>> MayanSearch<'_, S, L> {
    /// How many entries of a node's `cuts` can be in use, rounded up to whole vectors.
    pub const CUT_COUNTERS: usize =
        if L::IS_EMPTY { rules::RULES.len().next_multiple_of(16) } else { RuleSet::CAPACITY };

    /// Looks for a solution of exactly `length` moves. Breaks with the solution, or with no moves
    /// if a node or time limit has stopped the search.
    #[inline(always)]
    fn iterate(
        &mut self,
        start: &Result<IncrementalState, usize>,
        length: u32,
    ) -> ControlFlow<Vec<Move>> {
        self.length = length;
        if let Some(rule) = self.rules.skips_length(length) {
            self.meter.count_cuts(rule, 1);
            return Continue(());
        }
        self.meter.begin_iteration();
        self.meter.note_stored(length as usize + 1);
        match start {
            _ if length == 0 && self.rules.starts_empty() => Break(Vec::new()),
            _ if length == 0 => Continue(()),
            Ok(start) => self.search_from(start),
            Err(rule) => {
                self.meter.count_cuts(*rule, 1);
                Continue(())
            }
        }
    }

    /// Runs one iteration. It goes one level deeper while the current batch has nodes to expand,
    /// and one level back when it has none.
    #[inline(always)]
    fn search_from(&mut self, start: &IncrementalState) -> ControlFlow<Vec<Move>> {
        let mut moves_left = self.length;
        if self.batches.len() <= moves_left as usize {
            self.batches.resize_with(moves_left as usize + 1, MayanBatch::new);
        }
        self.batches[moves_left as usize].start_from(start);
        self.examine(moves_left);
        self.count_cuts(moves_left, 0, 1);
        loop {
            let batch = &self.batches[moves_left as usize];
            if !batch.is_expanded() {
                moves_left -= 1;
                if let Some(solved) = self.play(moves_left) {
                    self.count_through(0, solved).map_break(|()| Vec::new())?;
                    self.take_back_later_cuts(0, solved);
                    return Break(self.path_to(0, solved)[..self.length as usize].to_vec());
                }
            } else if moves_left < self.length {
                self.count_through(moves_left, batch.len - 1).map_break(|()| Vec::new())?;
                moves_left += 1;
            } else {
                return Continue(());
            }
        }
    }

    /// Fills the batch for `moves_left` with the next children of the batch for `moves_left + 1`.
    /// Returns the index of a node that is a solution, if there is one.
    #[inline(always)]
    fn play(&mut self, moves_left: u32) -> Option<u8> {
        // Batches grow with the search, so that a short one wastes little work past its solution.
        let size = (16 + self.meter.tally.nodes / 8).min(batch::CAPACITY as u64) as u32;
        let [batch, parents, ..] = &mut self.batches[moves_left as usize..] else {
            unreachable!("a batch for each number of moves left");
        };
        let context = self.rules.context;
        // The board must be empty after the last move, and no sooner.
        if moves_left == 0 {
            return context.s.enter(
                #[inline(always)]
                || batch.play_last(context.s, parents),
            );
        }
        context.s.enter(
            #[inline(always)]
            move || batch.play(&context, parents, size, moves_left, Self::CUT_COUNTERS),
        );
        self.examine(moves_left);
        None
    }

    /// Applies the rules to the batch for `moves_left`, which must be at least 1. Afterward each
    /// node that is still pending has its open moves.
    #[inline(always)]
    fn examine(&mut self, moves_left: u32) {
        self.rules.context.s.enter(
            #[inline(always)]
            || {
                let rules = &self.rules;
                let length = self.length;
                let context = rules.context;
                let (batch, ancestors) = (self.batches[moves_left as usize..=length as usize])
                    .split_first_mut()
                    .expect("a batch for each number of moves left");
                batch.open_moves(&context, moves_left);
                batch.prune_moves(&context, PruningStage::Slow, moves_left);
                if rules.user_rules.has_batched() {
                    let grids = batch.pending_nodes().map(|node| node.state.board.grid());
                    let mut cuts = rules.user_rules.cuts_in_batch(grids, moves_left).into_iter();
                    batch.retain(|node| node.survives(cuts.next().flatten()));
                }
                if rules.user_rules.are_on() {
                    batch.retain(|node| {
                        let path = &path_to(node, ancestors)[..ancestors.len()];
                        let on_cuts =
                            |rule, pruned: SlotMoveSet| node.cuts[rule] += pruned.len() as u8;
                        let position = BoardOnPath { state: &node.state, path, moves_left };
                        match rules.apply_user_rules(position, node.open, on_cuts) {
                            Ok(open) => node.open = open,
                            Err(rule) => {
                                node.cuts[rule] = 1;
                                node.open = SlotMoveSet::NONE;
                            }
                        }
                        !node.open.is_empty()
                    });
                }
                batch.drop_seen(&context, &mut self.stores, moves_left);
                batch.prune_moves(&context, PruningStage::Last, moves_left);
                batch.mark_expanded();
                if moves_left > 1 {
                    batch.before_expanding(&context);
                }
            },
        )
    }

    pub fn path_to(&self, moves_left: u32, index: u8) -> [Move; 32] {
        let ancestors = &self.batches[..=self.length as usize][moves_left as usize + 1..];
        path_to(&self.batches[moves_left as usize].nodes[index], ancestors)
    }
}

/// The moves that led to a node, given the batches of its ancestors, nearest first.
fn path_to<'a>(mut node: &'a BatchNode, ancestors: &'a [MayanBatch]) -> [Move; 32] {
    let mut path = [0; 32];
    for (played, parents) in path[..ancestors.len()].iter_mut().rev().zip(ancestors) {
        *played = node.played.code();
        node = &parents.nodes[node.parent];
    }
    path
}
