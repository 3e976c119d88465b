//! Runs one iteration of IDA*.
//!
//! In the simple case this is one depth-first search from the root. If a rule reorders the search,
//! or several threads share it, the iteration first lists its openings (the first few moves of
//! every path), and then searches below each in turn.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::activity::Activity;
use super::openings::{self, OpeningId, OpeningPlan, Stem};
use super::pruner::CubeNode;
use super::sweep::{self, Roots};
use super::walk::{CubeWalk, PathStep};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::moves::inverse;
use crate::puzzles::cube::puzzle::Cube;
use crate::search::deferred;
use crate::search::rule_list::RuleList;
use crate::search::{Limits, Meter, Move, Outcome};
use crate::simd::Simd;

/// What one thread's walk returns.
struct ThreadResult {
    /// The index of the opening below which the thread found a solution.
    found_at: Option<usize>,
    steps: Vec<PathStep>,
    activity: Activity,
    /// An error that a user-defined rule deferred on that thread.
    error: Option<anyhow::Error>,
}

impl<S: Simd, L: RuleList<Cube>> CubeWalk<'_, S, L> {
    /// Looks for a solution of exactly `length` moves. `None` means that there is none.
    #[inline(always)]
    pub fn iterate(&mut self, cube: Cubies, length: u32, on_all_threads: bool) -> Option<Outcome> {
        let previous = std::mem::take(&mut self.activity);
        if let Some(table) = self.pruner.context.tables.coset.filter(|_| self.batches) {
            self.sweep_up_to = sweep::largest_subtree(table.base(), length);
        }
        if self.batches && self.pruner.has_batched_rules() {
            self.sweep_up_to = length.saturating_sub(1);
        }
        let plan = OpeningPlan::of(&self.pruner, length);
        // Count the nodes below each opening, for the next iteration to rank them by. That is
        // pointless if a rule knows the root's exact distance, since every iteration but the last
        // is then cut at the root.
        if self.pruner.needs.activity_rule.is_some() && self.pruner.exact_rule(length).is_none() {
            let next =
                length + 1 + u32::from(self.pruner.skips_length(&cube, length + 1).is_some());
            let moves = OpeningPlan::of(&self.pruner, next).moves;
            if moves >= plan.moves {
                self.activity = Activity::new(length.saturating_sub(moves));
            }
        }
        let on_all_threads = on_all_threads && length > 2 * plan.moves;
        let flow = if on_all_threads || plan.lookahead_rule.is_some() || !previous.is_empty() {
            self.try_openings(cube, length, plan, previous, on_all_threads)
        } else {
            self.visit(self.pruner.start(cube), length)
        };
        if flow.is_break() { Some(self.outcome()) } else { None }
    }

    /// The outcome of a walk that returned `Break`: a limit that was reached, or a solution.
    fn outcome(&self) -> Outcome {
        if let Some(stop) = self.meter.stop() {
            return Outcome::Stopped(stop);
        }
        let front = self.steps.iter().rev().filter(|step| !step.reversed).map(|step| step.played);
        // Moves at the last end were played on the inverse, so they are undone in reverse order.
        let back = self.steps.iter().filter(|step| step.reversed).map(|step| inverse(step.played));
        Outcome::Solved(front.chain(back).collect())
    }

    /// Lists the openings, and searches the most promising first.
    fn try_openings(
        &mut self,
        cube: Cubies,
        length: u32,
        plan: OpeningPlan,
        previous: Activity,
        on_all_threads: bool,
    ) -> ControlFlow<()> {
        let Self { pruner, meter, .. } = &mut *self;
        let moves_left = length - plan.moves;
        let (stems, openings) = pruner.context.s.enter(
            #[inline(always)]
            || {
                let (stems, listed) = openings::list(pruner, cube, length, moves_left, meter)?;
                let ranked = openings::rank(pruner, &stems, listed, moves_left, plan, &previous);
                Continue((stems, ranked))
            },
        )?;
        let Some(index) = self.try_each(&stems, &openings, moves_left, on_all_threads) else {
            return Continue(());
        };
        let found = openings[index];
        let stem = &stems[found.stem as usize];
        self.steps.push(PathStep { played: found.played, reversed: stem.node.reversed });
        self.steps.extend(&stem.steps[..plan.moves as usize - 1]);
        // Credit the ordering rule with the untried openings that move order would have put first.
        let activity_rule = self.pruner.needs.activity_rule.map(usize::from);
        if let Some(rule) = plan.lookahead_rule.or(activity_rule) {
            let passed_over = openings[index..].iter().filter(|&&other| other < found);
            self.meter.count_cuts(rule, passed_over.count() as u32);
        }
        Break(())
    }

    /// Searches below each opening, with `moves_left` moves left after it. Returns the index of the
    /// opening at which the search ended, if it did.
    fn try_each(
        &mut self,
        stems: &[Stem],
        openings: &[OpeningId],
        moves_left: u32,
        on_all_threads: bool,
    ) -> Option<usize> {
        // Openings are taken in groups with a few thousand nodes below them. That is enough to fill
        // the sweep's batches, and cheap to search again if the group has a solution.
        let base = self.pruner.context.tables.coset.map_or(0, |table| table.base());
        let group_size = (512 >> (2 * moves_left.saturating_sub(base + 2)).min(9)) as usize;
        let group_size = group_size.min(openings.len().div_ceil(64)).max(1);
        let next = AtomicUsize::new(0);
        // Threads take groups in order and finish them, so no opening before a solution is missed.
        let work = |walk: &mut CubeWalk<S, L>| {
            let mut parents = Vec::with_capacity(group_size);
            let mut moves = Vec::with_capacity(group_size);
            loop {
                let first = next.fetch_add(group_size, Relaxed);
                let taken = openings.get(first..)?.iter().take(group_size);
                parents.clear();
                moves.clear();
                parents.extend(taken.clone().map(|opening| stems[opening.stem as usize].node));
                moves.extend(taken.map(|opening| opening.played));
                let flow = walk.pruner.context.s.enter(
                    #[inline(always)]
                    || walk.try_group(&parents, &moves, moves_left),
                );
                if let Break(index) = flow {
                    next.store(openings.len(), Relaxed);
                    return Some(first + index);
                }
            }
        };
        if on_all_threads { self.on_all_threads(work) } else { work(self) }
    }

    /// Runs `work` on every thread, each with a new walk. Keeps the solution of the earliest
    /// opening, so that the answer does not depend on timing.
    fn on_all_threads(
        &mut self,
        work: impl Fn(&mut CubeWalk<S, L>) -> Option<usize> + Sync,
    ) -> Option<usize> {
        let pruner = self.pruner;
        let activity = &self.activity;
        let results = rayon::broadcast(|_| {
            let mut walk = CubeWalk::new(pruner, Meter::new(Limits::default()), true);
            walk.activity = activity.clone();
            walk.sweep_up_to = self.sweep_up_to;
            let found_at = work(&mut walk);
            let error = deferred::check().err();
            ThreadResult { found_at, steps: walk.steps, activity: walk.activity, error }
        });
        let mut earliest = None;
        for result in results {
            if let Some(error) = result.error {
                deferred::report(error);
            }
            self.activity.add(&result.activity);
            if let Some(index) = result.found_at
                && earliest.is_none_or(|earliest| index < earliest)
            {
                earliest = Some(index);
                self.steps = result.steps;
            }
        }
        earliest
    }

    /// Searches below a group of openings, each given as a parent and a move. If the search ends,
    /// it breaks with that opening's index in the group.
    #[inline(always)]
    fn try_group(
        &mut self,
        parents: &[CubeNode],
        moves: &[Move],
        moves_left: u32,
    ) -> ControlFlow<usize> {
        let roots = Roots::Children(parents, moves);
        if self.sweep_up_to > 0
            && sweep::refutes(&self.pruner, roots, moves_left, &mut self.meter, &mut self.activity)
        {
            return Continue(());
        }
        for (index, (parent, &played)) in parents.iter().zip(moves).enumerate() {
            if !self.meter.count_node()
                || self.visit(self.pruner.child(parent, played), moves_left).is_break()
            {
                return Break(index);
            }
        }
        Continue(())
    }
}
