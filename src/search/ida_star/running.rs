//! The iterations of one solve of the general search.
//!
//! For speed, it goes depth first through batches of nodes instead of single nodes. Batches are in
//! move order, so the first solution that it finds is the first in move order. A batch may do work
//! beyond that solution. That work is not counted, so the counts equal those of an IDA* that plays
//! one move at a time.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::search::about::About;
use crate::search::batch_rules::{CutChildren, ParentBatch, PruneBatchMoves};
use crate::search::clock::note_wait;
use crate::search::goal::Goal;
use crate::search::level::{NodeIndex, SearchLevel};
use crate::search::meter::{Meter, Outcome, Stop};
use crate::search::moves::{Move, Moves};
use crate::search::node::NodeContext;
use crate::search::puzzle::Puzzle;
use crate::search::query::{MAX_LENGTH, Query};
use crate::search::rule_list::RuleList;
use crate::search::rule_set::RuleSet;
use crate::search::slow_rules::SlowRules;
use crate::search::space::is_solved_given;
use crate::search::store::Store;
use crate::simd::Simd;

/// A batch may grow by one parent for every this many nodes searched so far. Small searches thus
/// use small batches, and waste little work beyond the solution.
const NODES_PER_PARENT: u64 = 128;

/// Levels are allocated this many at a time. A solve that allocates must be timed again, so that
/// should be rare.
const LEVELS_AT_ONCE: usize = 32;

/// The state of one call of [`IdaStar::solve`](super::IdaStar::solve).
pub struct RunningSearch<'a, P: Puzzle, L> {
    pub context: NodeContext<P>,
    pub rules: L,
    pub abouts: &'static [About],
    pub slow_rules: &'a SlowRules,
    /// The rules of the current iteration.
    pub enabled: RuleSet,
    pub solved: P::State,
    /// Whether a solution can be shorter than the iteration. That happens with a weight or an unsound
    /// rule, whose bound may have cut the solution in the iteration of its own length.
    pub may_solve_early: bool,
    pub weight: f32,
    pub move_count: usize,
    pub min_batch_size: usize,
    pub max_batch_size: usize,
    pub meter: Meter<'a>,
    pub store: Store<P>,
    /// The moves to the node at which the search has ended, from the last to the first.
    pub moves_to_end: Vec<Move>,
}

impl<P: Puzzle, L: RuleList<P>> RunningSearch<'_, P, L> {
    /// Runs iterations of increasing length until one finds a solution or the search must stop.
    #[inline(always)]
    pub fn deepen<S: Simd>(
        &mut self,
        s: S,
        levels: &mut Vec<SearchLevel<P::State>>,
        start: &P::State,
        query: &Query,
    ) -> Outcome {
        let last_length = query.last_length(MAX_LENGTH);
        let first_length = if query.goal == Goal::Exact { last_length } else { 0 };
        self.meter.note_stored(1);
        if first_length == 0 && is_solved_given(self.context.puzzle, &self.solved, start) {
            return Outcome::Solved(Vec::new());
        }
        let rules = self.rules;
        for length in first_length.max(1)..=last_length {
            let enabled = self.slow_rules.asked_in(query, length);
            self.enabled = enabled;
            if let Some(rule) = rules.skips(0, enabled, &self.context.node(start, &[], length)) {
                self.meter.count_cuts(rule, 1);
                continue;
            }
            self.context.begin_iteration(length, query);
            let node = self.context.node(start, &[], length);
            let highest_bound = self.highest_bound(length) as u32;
            if let Some(rule) = rules.finds_bound_above(highest_bound, 0, enabled, &node) {
                self.meter.count_cuts(rule, 1);
                continue;
            }
            self.meter.begin_iteration();
            self.meter.note_stored(length as usize + 1);
            query.announce(length);
            if levels.len() <= length as usize {
                let at_once = self.context.puzzle.scaled(LEVELS_AT_ONCE).max(1) as u32;
                let depths = levels.len() as u32..(length + 1).next_multiple_of(at_once);
                levels.extend(
                    depths.map(|depth| SearchLevel::new(*start, depth as u8, rules.count())),
                );
                note_wait();
            }
            let reads_paths = enabled.iter().any(|rule| !self.abouts[rule].ignores_earlier_moves);
            for level in &mut levels[..=length as usize] {
                level.nodes.keep_whole_paths(reads_paths);
            }
            let (top, below) =
                levels[..=length as usize].split_first_mut().expect("a level for the start");
            top.start_from(*start, enabled.iter().map(|rule| (rule, rules.get(rule).memo(&node))));
            let context = self.context;
            let nodes = top.nodes.view();
            let batch = ParentBatch {
                s,
                context,
                above: nodes,
                nodes,
                results: &top.results,
                indices: &[0],
                moves_left: length,
            };
            if self.descend(&batch, below).is_break() {
                let solution = self.moves_to_end.drain(..).rev().collect();
                return self.meter.stop().map_or(Outcome::Solved(solution), Outcome::Stopped);
            }
        }
        if self.weight > 1.0 {
            // The weight may have cut a solution within the limit.
            return Outcome::Stopped(Stop::LengthLimit(last_length));
        }
        query.unsolved_within(last_length)
    }

    /// The highest bound that does not cut a node with this many moves left.
    #[inline(always)]
    fn highest_bound(&self, moves_left: u32) -> f32 {
        if self.weight == 1.0 { moves_left as f32 } else { moves_left as f32 / self.weight }
    }

    /// Searches the subtrees of a batch. `levels` holds one level for each move left. If it finds a
    /// solution or reaches a limit, it breaks with the node of the batch below which that happened.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        batch: &ParentBatch<S, P>,
        levels: &mut [SearchLevel<P::State>],
    ) -> ControlFlow<NodeIndex> {
        batch.s.enter(
            #[inline(always)]
            || self.expand(batch, levels),
        )
    }

    /// Does the work of [`descend`](Self::descend). That wrapper exists to compile this code for
    /// the processor's instruction set.
    #[inline(always)]
    fn expand<S: Simd>(
        &mut self,
        batch: &ParentBatch<S, P>,
        levels: &mut [SearchLevel<P::State>],
    ) -> ControlFlow<NodeIndex> {
        let ParentBatch {
            context: NodeContext { puzzle, .. },
            nodes: parents,
            indices,
            moves_left,
            ..
        } = *batch;
        let (level, below) = levels.split_first_mut().expect("a move left");
        let SearchLevel { nodes, results, open } = &mut *level;
        let highest_bound = self.highest_bound(moves_left - 1);
        self.meter.tally.expanded += indices.len() as u64;
        let cuts = &mut self.meter.tally.cuts;
        let solved = &self.solved;

        // 1. Play the moves that no rule prunes.
        open.clear();
        open.extend(indices.iter().map(|&index| puzzle.moves(parents.state(index))));
        self.rules.visit(0, self.enabled, &mut PruneBatchMoves { batch, open, cuts });
        nodes.generate(batch.s, puzzle, parents, indices, open, self.move_count);

        let view = nodes.view();
        let survivors = nodes.indices();
        // The children before index `counted` have been counted as nodes.
        let mut counted = 0;
        // The child at or below which the search ends, with a solution or at a limit.
        let mut end = None;
        if moves_left == 1 || self.may_solve_early {
            // 2. Look for a child that is solved.
            end = survivors
                .iter()
                .copied()
                .find(|&index| is_solved_given(puzzle, solved, view.state(index)));
        }
        if moves_left > 1 {
            // 3. Let the rules cut children.
            let mut visitor = CutChildren {
                batch,
                children: view,
                child_count: nodes.count,
                results,
                survivors,
                highest_bound,
                store: &mut self.store,
                cuts,
            };
            self.rules.visit(0, self.enabled, &mut visitor);
            let survivors =
                self.enabled.iter().fold(survivors, |before, rule| results[rule].survivors(before));

            // 4. Descend into the survivors, in batches of similar size. A node is counted only
            // once it is certain that no solution comes before it.
            let grown_size =
                self.min_batch_size + (self.meter.tally.nodes / NODES_PER_PARENT) as usize;
            let max_size = self.max_batch_size.min(grown_size);
            let mut rest = survivors;
            while let [first, ..] = *rest
                && end.is_none()
            {
                let size = if rest.len() <= max_size {
                    rest.len()
                } else {
                    max_size.min(rest.len().div_ceil(2))
                };
                let indices = rest.split_off(..size).expect("no more than there are");
                let next = ParentBatch {
                    above: parents,
                    nodes: view,
                    results,
                    indices,
                    moves_left: moves_left - 1,
                    ..*batch
                };
                end = match self.meter.count_nodes((first + 1 - counted).into()) {
                    true => self.descend(&next, below).break_value(),
                    false => Some(first),
                };
                counted = first + 1;
            }
        }
        let reached = end.map_or(nodes.count as NodeIndex, |index| index + 1);
        if !self.meter.count_nodes((reached - counted).into()) {
            end = Some(counted.min(reached - 1));
        }
        end.map_or(Continue(()), |end| Break(self.uncount_cuts_after(batch, level, end)))
    }

    /// Subtracts the cuts and expansions that come after `end`, the child at which the search has ended, since a
    /// search of one move at a time would not have made them. Returns the parent of `end`.
    #[cold]
    fn uncount_cuts_after<S: Simd>(
        &mut self,
        batch: &ParentBatch<S, P>,
        level: &mut SearchLevel<P::State>,
        end: NodeIndex,
    ) -> NodeIndex {
        let SearchLevel { nodes, results, open } = level;
        let cuts = &mut [0; RuleSet::CAPACITY];
        let parent = nodes.view().parent(end);
        let played = *nodes.view().path(end).last().expect("a move");
        self.moves_to_end.push(played);
        // Prune the moves that come after `end` again, to learn how many each rule has pruned.
        let indices = &batch.indices[batch.indices.partition_point(|&index| index < parent)..];
        self.meter.tally.expanded -= indices.len() as u64 - 1;
        open.clear();
        open.extend(
            indices.iter().map(|&index| self.context.puzzle.moves(batch.nodes.state(index))),
        );
        open[0] = open[0] - Moves::first(usize::from(played) + 1);
        self.rules.visit(
            0,
            self.enabled,
            &mut PruneBatchMoves { batch: &ParentBatch { indices, ..*batch }, open, cuts },
        );

        let count_after_end = |indices: &[NodeIndex]| {
            (indices.len() - indices.partition_point(|&index| index <= end)) as u64
        };
        let mut before = nodes.indices();
        for rule in self.enabled.iter() {
            let after = if batch.moves_left > 1 { results[rule].survivors(before) } else { before };
            self.meter.tally.cuts[rule] -=
                cuts[rule] + count_after_end(before) - count_after_end(after);
            before = after;
        }
        parent
    }
}
