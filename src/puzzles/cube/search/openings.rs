//! An iteration as a list of openings, which can be reordered or shared among threads.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::pruner::{Node, Pruner};
use super::sweep;
use super::walk::Walk;
use crate::puzzles::cube::cubies::Cube;
use crate::puzzles::cube::moves::{History, MOVES};
use crate::puzzles::cube::rules::{self, End, Readings};
use crate::search::{Limits, Meter, Move};
use crate::simd::Simd;

pub const OPENING_MOVES: u32 = 4;

/// The first moves of a solution, as a number that rises in move order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Opening(u32);

impl Opening {
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn then(self, played: Move) -> Self {
        Self(self.0 * MOVES as u32 + u32::from(played))
    }

    #[inline(always)]
    fn moves(self) -> [Move; OPENING_MOVES as usize] {
        std::array::from_fn(|place| {
            (self.0 / (MOVES as u32).pow(OPENING_MOVES - 1 - place as u32) % MOVES as u32) as Move
        })
    }
}

/// By opening: the nodes expanded below it in one iteration. Empty if they are not counted.
#[derive(Clone, Default)]
pub struct Activity(Vec<u32>);

impl Activity {
    pub fn counted() -> Self {
        Self(vec![0; MOVES.pow(OPENING_MOVES)])
    }

    pub fn is_counted(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline(always)]
    pub fn record<S: Simd>(&mut self, pruner: &Pruner<S>, node: &Node, left: u32) {
        if let Some(count) = self.0.get_mut(node.opening.0 as usize) {
            *count = count.saturating_add(u32::from(left <= pruner.after_opening));
        }
    }
}

/// The openings that the rules allow, the most promising first. Only the position after a whole
/// opening is examined, so each counts as one node.
#[inline(always)]
pub fn ranked<S: Simd>(pruner: &Pruner<S>, last: &Activity) -> Vec<Opening> {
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
        let expanded = last.0.get(opening.0 as usize).copied().unwrap_or(0);
        (Reverse(rules::promise(pruner.on, expanded, open_after(history))), opening)
    };
    let mut ranks: Vec<_> = openings.into_iter().map(rank).collect();
    ranks.sort_by_key(|rank| rank.0);
    ranks.into_iter().map(|rank| rank.1).collect()
}

impl<S: Simd> Walk<'_, S> {
    /// Searches the openings in this order, on this thread or on all.
    pub fn try_openings(
        &mut self,
        cube: Cube,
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
    pub fn share_out(&mut self, cube: Cube, length: u32) -> ControlFlow<()> {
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
        node_of: impl Fn(&Pruner<S>, &T) -> Node + Sync,
        on_all_threads: bool,
    ) -> Option<usize> {
        // Groups of a few thousand nodes fill the sweep's batches, and are cheap to search twice.
        let base = self.pruner.context.tables.coset.map_or(0, |table| table.base());
        let group = (512 >> (2 * left.saturating_sub(base + 2)).min(9)) as usize;
        let next = AtomicUsize::new(0);
        // Groups are taken in order, so all that come before a solution are finished.
        let work = |walk: &mut Walk<S>| loop {
            let first = next.fetch_add(group, Relaxed);
            let rest = starts.get(first..)?;
            let flow = walk.pruner.context.s.enter(
                #[inline(always)]
                || {
                    let mut nodes = Vec::with_capacity(group);
                    for start in &rest[..group.min(rest.len())] {
                        nodes.push(node_of(&walk.pruner, start));
                        walk.pruner.prefetch(&nodes[nodes.len() - 1]);
                    }
                    walk.try_group(nodes, left)
                },
            );
            if let Break(place) = flow {
                next.store(starts.len(), Relaxed);
                return Some(first + place);
            }
        };
        if on_all_threads { self.on_all_threads(work) } else { work(self) }
    }

    /// Gives each thread a walk of its own, and takes over the steps of the earliest find.
    fn on_all_threads(
        &mut self,
        work: impl Fn(&mut Walk<S>) -> Option<usize> + Sync,
    ) -> Option<usize> {
        let (pruner, activity) = (self.pruner, &self.activity);
        let results = rayon::broadcast(|_| {
            let mut walk = Walk::new(pruner, Meter::new(Limits::default()), true);
            (walk.activity, walk.sweep_up_to) = (activity.clone(), self.sweep_up_to);
            (work(&mut walk), walk.steps, walk.activity)
        });
        for (.., activity) in &results {
            self.activity.0.iter_mut().zip(&activity.0).for_each(|(sum, count)| *sum += count);
        }
        let finds = results.into_iter().filter_map(|(place, steps, _)| Some((place?, steps)));
        let (place, steps) = finds.min_by_key(|find| find.0)?;
        self.steps = steps;
        Some(place)
    }

    /// Breaks with the place of the node at which the search ended.
    #[inline(always)]
    fn try_group(&mut self, nodes: Vec<Node>, left: u32) -> ControlFlow<usize> {
        let pruner = self.pruner;
        let before = self.meter.tally;
        if self.sweep_up_to > 0 && self.meter.try_count_nodes(nodes.len() as u64) {
            let mut roots = Vec::with_capacity(nodes.len());
            for &(mut node) in &nodes {
                match pruner.examine(&mut node, left) {
                    Some(rule) => self.meter.count_cuts(rule, 1),
                    None => roots.push(node),
                }
            }
            if sweep::refutes(&pruner, &roots, left, &mut self.meter, &mut self.activity) {
                return Continue(());
            }
        }
        self.meter.tally = before;
        for (place, node) in nodes.into_iter().enumerate() {
            if !self.meter.count_node() || self.arrive(node, left).is_break() {
                return Break(place);
            }
        }
        Continue(())
    }
}
