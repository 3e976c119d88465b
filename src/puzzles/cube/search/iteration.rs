//! One iteration: straight through, or as a list of openings to reorder or share among threads.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::opening::{Activity, OPENING_MOVES, Opening};
use super::pruner::{Entries, Node, Pruner};
use super::sweep;
use super::walk::Walk;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{End, Readings};
use crate::puzzles::cube::moves::{History, inverse};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::search::rule_list::RuleList;
use crate::search::{Limits, Meter, Outcome};
use crate::simd::Simd;

/// The openings that the rules allow, the most promising first. Only the position after a whole
/// opening is examined, so each counts as one node.
#[inline(always)]
fn ranked<S: Simd, L: RuleList<Cube>>(pruner: &Pruner<S, L>, last: &Activity) -> Vec<Opening> {
    let open_after = |history| {
        let end = End { history, readings: Readings::default(), left: 1 };
        rules::open_moves(pruner.on, pruner.context.metric, &end, |_, _| {})
    };
    let mut openings = vec![(Opening::EMPTY, History::EMPTY)];
    for _ in 0..OPENING_MOVES {
        for (opening, history) in std::mem::take(&mut openings) {
            openings.extend(
                open_after(history).map(|played| (opening.then(played), history.then(played))),
            );
        }
    }
    let rank = |(opening, history): (Opening, History)| {
        let expanded = last.below(opening);
        (Reverse(rules::promise(pruner.on, expanded, open_after(history))), opening)
    };
    let mut ranks: Vec<_> = openings.into_iter().map(rank).collect();
    ranks.sort_by_key(|rank| rank.0);
    ranks.into_iter().map(|rank| rank.1).collect()
}

impl<S: Simd, L: RuleList<Cube>> Walk<'_, S, L> {
    /// Looks for a solution of exactly `length` moves. `None` means that there is none.
    #[inline(always)]
    pub fn iterate(&mut self, cube: Cubies, length: u32, on_all_threads: bool) -> Option<Outcome> {
        let last = std::mem::take(&mut self.activity);
        if let Some(table) = self.pruner.context.tables.coset {
            if self.batches {
                self.sweep_up_to = sweep::largest_subtree(table.base(), length);
            }
            // In shorter iterations, nearly every opening is cut at once and none stands out.
            if self.pruner.needs.orderer.is_some() && length >= table.base() + 2 + OPENING_MOVES {
                self.activity = Activity::counted();
            }
        }
        if self.activity.is_counted() {
            self.pruner.after_opening = length - OPENING_MOVES;
        }
        let flow = if last.is_counted() {
            self.try_openings(cube, &ranked(&self.pruner, &last), on_all_threads)
        } else if on_all_threads {
            self.share_out(cube, length)
        } else {
            self.arrive(self.pruner.start(cube), length)
        };
        flow.is_break().then(|| self.outcome())
    }

    /// Why the walk broke off.
    fn outcome(&self) -> Outcome {
        let at_front = self.steps.iter().rev().filter(|step| !step.1).map(|step| step.0);
        let at_back = self.steps.iter().filter(|step| step.1).map(|step| inverse(step.0));
        self.meter
            .stop()
            .map_or_else(|| Outcome::Solved(at_front.chain(at_back).collect()), Outcome::Stopped)
    }

    /// Searches the openings in this order, on this thread or on all.
    fn try_openings(
        &mut self,
        cube: Cubies,
        openings: &[Opening],
        on_all_threads: bool,
    ) -> ControlFlow<()> {
        let (start, left) = (self.pruner.start(cube), self.pruner.after_opening);
        let Some(place) = self.try_each(
            (openings, left),
            #[inline(always)]
            |pruner, opening| {
                let mut node = start;
                for played in opening.moves() {
                    node = pruner.child(&node, played, left);
                }
                node
            },
            on_all_threads,
        ) else {
            return Continue(());
        };
        self.steps.extend(openings[place].moves().into_iter().rev().map(|played| (played, false)));
        if let Some(rule) = self.pruner.needs.orderer {
            let passed_over = openings[place..].iter().filter(|&&other| other < openings[place]);
            self.meter.count_cuts(rule.into(), passed_over.count() as u32);
        }
        Break(())
    }

    /// Finds on all threads what `arrive` would find: they share out the nodes that it would reach
    /// after as many moves as an opening has, in its order.
    fn share_out(&mut self, cube: Cubies, length: u32) -> ControlFlow<()> {
        let mut reached = vec![(self.pruner.start(cube), Vec::new())];
        for left in (length - OPENING_MOVES + 1..=length).rev() {
            for (mut node, steps) in std::mem::take(&mut reached) {
                if self.pruner.examine(&mut node, left).is_none() {
                    for played in self.pruner.branch(&mut node, left, &mut self.meter.tally) {
                        let steps = [&[(played, node.reversed)], &steps[..]].concat();
                        reached.push((self.pruner.child(&node, played, left - 1), steps));
                    }
                }
            }
        }
        let found = self.try_each((&reached, length - OPENING_MOVES), |_, start| start.0, true);
        let Some(place) = found else { return Continue(()) };
        self.steps.append(&mut reached[place].1);
        Break(())
    }

    /// Searches from each start's node with `left` moves left. Returns the place of the start at
    /// which the search ended.
    fn try_each<T: Sync>(
        &mut self,
        (starts, left): (&[T], u32),
        node_of: impl Fn(&Pruner<S, L>, &T) -> Node + Sync,
        on_all_threads: bool,
    ) -> Option<usize> {
        // Groups of a few thousand nodes fill the sweep's batches, and are cheap to search twice.
        let base = self.pruner.context.tables.coset.map_or(0, |table| table.base());
        let group = (512 >> (2 * left.saturating_sub(base + 2)).min(9)) as usize;
        let next = AtomicUsize::new(0);
        // Groups are taken in order, so all that come before a solution are finished.
        let work = |walk: &mut Walk<S, L>| {
            let (mut nodes, mut roots) = (Vec::with_capacity(group), Vec::with_capacity(group));
            loop {
                let first = next.fetch_add(group, Relaxed);
                let rest = starts.get(first..)?;
                let flow = walk.pruner.context.s.enter(
                    #[inline(always)]
                    || {
                        nodes.clear();
                        for start in &rest[..group.min(rest.len())] {
                            let node = node_of(&walk.pruner, start);
                            nodes.push((node, walk.pruner.prefetch(&node)));
                        }
                        walk.try_group(&nodes, &mut roots, left)
                    },
                );
                if let Break(place) = flow {
                    next.store(starts.len(), Relaxed);
                    return Some(first + place);
                }
            }
        };
        if on_all_threads { self.on_all_threads(work) } else { work(self) }
    }

    /// Gives each thread a walk of its own, and takes over the steps of the earliest find.
    fn on_all_threads(
        &mut self,
        work: impl Fn(&mut Walk<S, L>) -> Option<usize> + Sync,
    ) -> Option<usize> {
        let (pruner, activity) = (self.pruner, &self.activity);
        let results = rayon::broadcast(|_| {
            let mut walk = Walk::new(pruner, Meter::new(Limits::default()), true);
            (walk.activity, walk.sweep_up_to) = (activity.clone(), self.sweep_up_to);
            (work(&mut walk), walk.steps, walk.activity)
        });
        for (.., activity) in &results {
            self.activity.add(activity);
        }
        let finds = results.into_iter().filter_map(|(place, steps, _)| Some((place?, steps)));
        let (place, steps) = finds.min_by_key(|find| find.0)?;
        self.steps = steps;
        Some(place)
    }

    /// Breaks with the place of the node at which the search ended.
    #[inline(always)]
    fn try_group(
        &mut self,
        nodes: &[(Node, Entries)],
        roots: &mut Vec<Node>,
        left: u32,
    ) -> ControlFlow<usize> {
        let pruner = self.pruner;
        let before = self.meter.tally;
        if self.sweep_up_to > 0 && self.meter.try_count_nodes(nodes.len() as u64) {
            roots.clear();
            for &(mut node, entries) in nodes {
                match pruner.examine_at(&mut node, Some(&entries), left) {
                    Some(rule) => self.meter.count_cuts(rule, 1),
                    None => roots.push(node),
                }
            }
            if sweep::refutes(&pruner, roots, left, &mut self.meter, &mut self.activity) {
                return Continue(());
            }
        }
        self.meter.tally = before;
        for (place, &(node, _)) in nodes.iter().enumerate() {
            if !self.meter.count_node() || self.arrive(node, left).is_break() {
                return Break(place);
            }
        }
        Continue(())
    }
}
