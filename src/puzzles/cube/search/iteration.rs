//! One iteration: straight through, or as a list of openings to reorder or share among threads.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::activity::{self, Activity, OPENING_MOVES};
use super::pruner::Node;
use super::sweep::{self, Roots};
use super::walk::{Step, Walk};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{End, Readings};
use crate::puzzles::cube::moves::inverse;
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::search::rule_list::RuleList;
use crate::search::{Limits, Meter, Move, Outcome};
use crate::simd::Simd;

/// A node that lacks one move of an opening, with its steps, the last first.
type Stem = (Node, [Step; OPENING_MOVES as usize - 1]);

/// A stem's place, and the move that follows it. They rise in the order of a plain walk.
type Opening = (u32, Move);

impl<S: Simd, L: RuleList<Cube>> Walk<'_, S, L> {
    /// Looks for a solution of exactly `length` moves. `None` means that there is none.
    #[inline(always)]
    pub fn iterate(&mut self, cube: Cubies, length: u32, on_all_threads: bool) -> Option<Outcome> {
        let last = std::mem::take(&mut self.activity);
        if let Some(table) = self.pruner.context.tables.coset.filter(|_| self.batches) {
            self.sweep_up_to = sweep::largest_subtree(table.base(), length);
        }
        // Where a rule is exact, only the last iteration gets past its start.
        if self.pruner.needs.orderer.is_some() && self.pruner.exact_rule(length).is_none() {
            self.activity = Activity::of_iteration(length);
        }
        let on_all_threads = on_all_threads && length > 2 * OPENING_MOVES;
        let flow = if on_all_threads || !last.is_empty() {
            self.try_openings(cube, length, last, on_all_threads)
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

    /// Lists the openings, and searches those first that were busiest in the `last` iteration.
    fn try_openings(
        &mut self,
        cube: Cubies,
        length: u32,
        last: Activity,
        on_all_threads: bool,
    ) -> ControlFlow<()> {
        let (s, left) = (self.pruner.context.s, length - OPENING_MOVES);
        let (stems, mut openings) = s.enter(
            #[inline(always)]
            || self.list_openings(cube, length),
        )?;
        let (pruner, expanded) = (&self.pruner, last.by_key());
        let mut busy = Vec::with_capacity(expanded.len());
        s.enter(
            #[inline(always)]
            || {
                let mut quiet = Vec::with_capacity(openings.len());
                for &opening @ (stem, played) in &openings {
                    let node = pruner.child(&stems[stem as usize].0, played);
                    let Some(&expanded) = expanded.get(&activity::key(&node)) else {
                        quiet.push(opening);
                        continue;
                    };
                    let end = End { readings: Readings::NONE, ..node.end(left) };
                    let next_moves =
                        rules::open_moves(pruner.on, pruner.context.metric, &end, |_, _| {});
                    busy.push((Reverse(rules::promise(pruner.on, expanded, next_moves)), opening));
                }
                busy.sort_by_key(|rank| rank.0);
                openings = busy.iter().map(|rank| rank.1).chain(quiet).collect();
            },
        );
        let Some(place) = self.try_each(&stems, &openings, left, on_all_threads) else {
            return Continue(());
        };
        let found @ (stem, played) = openings[place];
        let (stem, steps) = &stems[stem as usize];
        self.steps.push((played, stem.reversed));
        self.steps.extend(steps);
        if let Some(rule) = self.pruner.needs.orderer {
            let passed_over = openings[place..].iter().filter(|&&other| other < found);
            self.meter.count_cuts(rule.into(), passed_over.count() as u32);
        }
        Break(())
    }

    /// Searches breadth first, up to the last move of each opening.
    #[inline(always)]
    fn list_openings(
        &mut self,
        cube: Cubies,
        length: u32,
    ) -> ControlFlow<(), (Vec<Stem>, Vec<Opening>)> {
        let pruner = self.pruner;
        let (mut stems, mut left) = (vec![(pruner.start(cube), Default::default())], length);
        loop {
            let (mut entries, mut open) = (Vec::with_capacity(stems.len()), Vec::new());
            for (node, _) in &stems {
                entries.push(pruner.prefetch(node));
            }
            for (place, ((node, _), entries)) in (0..).zip(stems.iter_mut().zip(&entries)) {
                match pruner.examine_at(node, Some(entries), left) {
                    Some(rule) => self.meter.count_cuts(rule, 1),
                    None => open.extend(
                        pruner
                            .branch(node, left, &mut self.meter.tally.cuts)
                            .map(|played| (place, played)),
                    ),
                }
            }
            left -= 1;
            if left == length - OPENING_MOVES {
                return Continue((stems, open));
            }
            if !self.meter.count_nodes(open.len() as u64) {
                return Break(());
            }
            let mut children = Vec::with_capacity(open.len());
            for (place, played) in open {
                let (parent, [last, before, _]): &Stem = &stems[place as usize];
                children.push((
                    pruner.child(parent, played),
                    [(played, parent.reversed), *last, *before],
                ));
            }
            stems = children;
        }
    }

    /// Searches from each start's node with `left` moves left. Returns the place of the start at
    /// which the search ended.
    fn try_each(
        &mut self,
        stems: &[Stem],
        starts: &[Opening],
        left: u32,
        on_all_threads: bool,
    ) -> Option<usize> {
        // Groups of a few thousand nodes fill the sweep's batches, and are cheap to search twice.
        let base = self.pruner.context.tables.coset.map_or(0, |table| table.base());
        let group = (512 >> (2 * left.saturating_sub(base + 2)).min(9)) as usize;
        let next = AtomicUsize::new(0);
        // Groups are taken in order, so all that come before a solution are finished.
        let work = |walk: &mut Walk<S, L>| {
            let (mut parents, mut moves) = (Vec::with_capacity(group), Vec::with_capacity(group));
            loop {
                let first = next.fetch_add(group, Relaxed);
                let own = starts.get(first..)?.iter().take(group);
                parents.clear();
                moves.clear();
                parents.extend(own.clone().map(|&(stem, _)| stems[stem as usize].0));
                moves.extend(own.map(|&(_, played)| played));
                let flow = walk.pruner.context.s.enter(
                    #[inline(always)]
                    || walk.try_group(&parents, &moves, left),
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
    fn try_group(&mut self, parents: &[Node], moves: &[Move], left: u32) -> ControlFlow<usize> {
        let roots = Roots::Children(parents, moves);
        if self.sweep_up_to > 0
            && sweep::refutes(&self.pruner, roots, left, &mut self.meter, &mut self.activity)
        {
            return Continue(());
        }
        for (place, (parent, &played)) in parents.iter().zip(moves).enumerate() {
            if !self.meter.count_node()
                || self.arrive(self.pruner.child(parent, played), left).is_break()
            {
                return Break(place);
            }
        }
        Continue(())
    }
}
