//! Showing, in batches, that subtrees hold no solution.
//!
//! A deep search waits on memory: nearly every lookup misses the caches. The sweep plays hundreds
//! of moves, starts all of their lookups, and only then reads them, so the waits overlap. Where
//! there is no solution, order does not matter and the counts equal the walk's. Where there is
//! one, or a limit falls, the sweep takes its counts back and leaves the subtree to the walk.

use std::cell::RefCell;

use super::opening::Activity;
use super::pruner::{Node, Pruner};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, Readings, Side};
use crate::puzzles::cube::moves::{MOVES, axis};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::puzzles::cube::tables::CosetTable;
use crate::search::rule_list::RuleList;
use crate::search::{Meter, Move};
use crate::simd::Simd;

/// Nodes expanded at once.
const BATCH: usize = 64;
const CHILDREN: usize = (BATCH * MOVES).next_power_of_two();

/// A child that has passed its lookups so far.
#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The entry to read next.
    entry: usize,
    readings: Readings,
    parent: u8,
    played: Move,
}

struct Scratch {
    /// By moves left: nodes that have been examined and are yet to be expanded.
    waiting: [Vec<Node>; 32],
    parents: Vec<Node>,
    /// By parent, side and axis: that side with that axis upright.
    views: [[[Cubies; 3]; 2]; BATCH],
    candidates: [Candidate; CHILDREN],
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch {
        waiting: std::array::from_fn(|_| Vec::with_capacity(BATCH + CHILDREN)),
        parents: Vec::with_capacity(BATCH),
        views: [[[Cubies::SOLVED; 3]; 2]; BATCH],
        candidates: [Candidate::default(); CHILDREN],
    }));
}

/// The most moves left with which to sweep a subtree. It must be large enough to fill batches,
/// and a small share of the iteration, because the one with the solution is searched twice.
pub fn largest_subtree(base: u32, length: u32) -> u32 {
    if length > base + 6 { length - 2 } else { length - 1 }
}

/// Whether the subtrees of these examined nodes hold no solution and fit the limits. If so, their
/// nodes and cuts have been counted; if not, nothing has.
#[inline(never)]
pub fn refutes<S: Simd, L: RuleList<Cube>>(
    pruner: &Pruner<S, L>,
    roots: &[Node],
    left: u32,
    meter: &mut Meter,
    activity: &mut Activity,
) -> bool {
    let before = meter.tally;
    let refuted = SCRATCH.with_borrow_mut(|scratch| {
        scratch.waiting.iter_mut().for_each(Vec::clear);
        scratch.waiting[left as usize].extend_from_slice(roots);
        let levels = 1..=left as usize;
        // Full batches go first, the deepest of them, which bounds the memory.
        while let Some(level) =
            (levels.clone().find(|&level| scratch.waiting[level].len() >= BATCH))
                .or_else(|| levels.clone().rfind(|&level| !scratch.waiting[level].is_empty()))
        {
            let goes_on = pruner.context.s.enter(
                #[inline(always)]
                || scratch.expand(pruner, level as u32, meter, activity),
            );
            if !goes_on {
                return false;
            }
        }
        true
    });
    if !refuted {
        meter.tally = before;
    }
    refuted
}

impl Scratch {
    /// Expands a batch of the nodes with `left` moves left. Returns false to give up.
    #[inline(always)]
    fn expand<S: Simd, L: RuleList<Cube>>(
        &mut self,
        pruner: &Pruner<S, L>,
        left: u32,
        meter: &mut Meter,
        activity: &mut Activity,
    ) -> bool {
        // 1. List the open moves.
        let waiting = &mut self.waiting[left as usize];
        self.parents.clear();
        let rest = waiting.len().saturating_sub(BATCH);
        self.parents.extend_from_slice(&waiting[rest..]);
        waiting.truncate(rest);
        let mut count = 0;
        for (parent, node) in (0..).zip(&mut self.parents) {
            activity.record(node.opening, left <= pruner.after_opening);
            for played in pruner.branch(node, left, &mut meter.tally) {
                self.candidates[count % CHILDREN] =
                    Candidate { parent, played, ..Candidate::default() };
                count += 1;
            }
        }
        if !meter.try_count_nodes(count as u64) {
            return false;
        }

        // 2. Thin them out with the coset table.
        let left = left - 1;
        let table = pruner.context.tables.coset.filter(|_| left > 0 && pruner.reads_at(left));
        if let Some(table) = table {
            count = self.read_side(pruner, table, Side::Inverse, count, left, meter);
            count = self.drop_dead_ends(pruner, count, left, meter);
            count = self.read_side(pruner, table, Side::Position, count, left, meter);
        }

        // 3. Ask the other rules about the few that remain.
        for candidate in &self.candidates[..count] {
            let parent = &self.parents[usize::from(candidate.parent)];
            let mut child = pruner.child(parent, candidate.played, left);
            child.readings = candidate.readings;
            let cut = match table {
                Some(_) => pruner.examine_after_reading(&child, left),
                None if left > 0 => pruner.examine(&mut child, left),
                None if child.cube.equals(pruner.context.s, Cubies::SOLVED) => return false,
                None => continue,
            };
            match cut {
                Some(rule) => meter.count_cuts(rule, 1),
                None => self.waiting[left as usize].push(child),
            }
        }
        true
    }

    #[inline(always)]
    fn drop_dead_ends<S: Simd, L: RuleList<Cube>>(
        &mut self,
        pruner: &Pruner<S, L>,
        count: usize,
        left: u32,
        meter: &mut Meter,
    ) -> usize {
        let mut kept = 0;
        for place in 0..count {
            let candidate = self.candidates[place % CHILDREN];
            self.candidates[kept % CHILDREN] = candidate;
            let cut = rules::finds_dead_end(pruner.on, candidate.readings.of(Side::Inverse), left);
            meter.count_cuts(cut.unwrap_or(0), cut.is_some().into());
            kept += usize::from(cut.is_none());
        }
        kept
    }

    /// Reads one side of the first `count` candidates, an axis at a time, and keeps at the front
    /// those that are not cut. Returns their number.
    #[inline(always)]
    fn read_side<S: Simd, L: RuleList<Cube>>(
        &mut self,
        pruner: &Pruner<S, L>,
        table: &CosetTable,
        side: Side,
        mut count: usize,
        left: u32,
        meter: &mut Meter,
    ) -> usize {
        if !pruner.needs.reads[side as usize] {
            return count;
        }
        let Context { s, symmetries, .. } = pruner.context;
        for (views, parent) in self.views.iter_mut().zip(&self.parents) {
            for (view, rotation) in views[side as usize].iter_mut().zip(&symmetries.axis_upright) {
                *view = rotation.apply(s, parent.side(side));
            }
        }
        let (highest, cutter) = rules::highest_reading(pruner.on, side, left);
        let (bands, before) = (table.bands(), count);
        // The axis of the move comes last: on the inverse side, the parent has its reading.
        for turn in [1, 2, 0] {
            let axis_of = |played: Move| AXES[turn][usize::from(played & 31)] as usize % 3;
            let inherited = side == Side::Inverse && turn == 0;
            if !inherited {
                for candidate in &mut self.candidates[..count] {
                    let (axis, played) =
                        (axis_of(candidate.played), usize::from(candidate.played & 31));
                    let view =
                        self.views[usize::from(candidate.parent) % BATCH][side as usize][axis];
                    let cube = match side {
                        Side::Position => view.then(s, symmetries.turns_upright[axis][played]),
                        Side::Inverse => {
                            symmetries.undoing_turns_upright[axis][played].then(s, view)
                        }
                    };
                    candidate.entry = table.index.entry(s, cube);
                    bands.prefetch(s, candidate.entry);
                }
            }
            let mut kept = 0;
            for place in 0..count {
                let candidate = self.candidates[place % CHILDREN];
                let axis = axis_of(candidate.played);
                let reading = match inherited {
                    true => self.parents[usize::from(candidate.parent)].readings.of(side)[axis],
                    false => bands.bound(candidate.entry),
                };
                self.candidates[kept % CHILDREN] = candidate;
                self.candidates[kept % CHILDREN].readings.0[side as usize][axis] = reading;
                kept += usize::from(reading <= highest);
            }
            count = kept;
        }
        meter.count_cuts(cutter, (before - count) as u32);
        count
    }
}

/// By offset and move: the axis that far after the move's own.
static AXES: [[u8; 32]; 3] = {
    let (mut table, mut case) = ([[0; 32]; 3], 0);
    while case < 3 * MOVES {
        table[case / MOVES][case % MOVES] =
            ((axis((case % MOVES) as Move) + case / MOVES) % 3) as u8;
        case += 1;
    }
    table
};
