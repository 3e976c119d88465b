//! Showing, in batches, that subtrees hold no solution.
//!
//! A deep search waits on memory: nearly every lookup misses the caches. The sweep plays hundreds
//! of moves, starts all of their lookups, and only then reads them, so the waits overlap. Where
//! there is no solution, order does not matter and the counts equal the walk's. Where there is
//! one, or a limit falls, the sweep takes its counts back and leaves the subtree to the walk.

use std::cell::RefCell;

use super::activity::Activity;
use super::pruner::{Node, Pruner};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, Side};
use crate::puzzles::cube::moves::{MOVES, Moves, axis};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::puzzles::cube::tables::CosetReader;
use crate::search::rule_list::RuleList;
use crate::search::{Meter, Move};
use crate::simd::Simd;

/// Nodes expanded at once.
const BATCH: usize = 64;
const CHILDREN: usize = (BATCH * MOVES).next_power_of_two();

/// A child that has passed its lookups so far. From the low bits up: its move, its parent, its
/// first reading, and the entry to read next.
#[derive(Clone, Copy)]
struct Candidate(usize);

impl Candidate {
    #[inline(always)]
    fn played(self) -> usize {
        self.0 & 31
    }

    #[inline(always)]
    fn parent(self) -> usize {
        (self.0 >> 8) % BATCH
    }

    #[inline(always)]
    fn reading(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    fn entry(self) -> usize {
        self.0 >> 24
    }

    #[inline(always)]
    fn with_entry(self, entry: usize) -> Self {
        Self(self.0 & 0xff_ffff | entry << 24)
    }
}

struct Scratch {
    /// By moves left: nodes that have been examined and are yet to be expanded.
    waiting: [Vec<Node>; 32],
    batch: Batch,
}

struct Batch {
    /// By parent and axis: the inverse with that axis upright.
    views: [[Cubies; 4]; BATCH],
    candidates: [Candidate; CHILDREN],
    /// By child: where it lies in the coset table.
    entries: [[usize; 3]; CHILDREN],
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Box::new(Scratch {
        waiting: std::array::from_fn(|_| Vec::with_capacity(BATCH + CHILDREN)),
        batch: Batch {
            views: [[Cubies::SOLVED; 4]; BATCH],
            candidates: [Candidate(0); CHILDREN],
            entries: [[0; 3]; CHILDREN],
        },
    }));
}

/// The most moves left with which to sweep a subtree. It must be large enough to fill batches,
/// and a small share of the iteration, because the one with the solution is searched twice.
pub fn largest_subtree(base: u32, length: u32) -> u32 {
    match length.saturating_sub(base) {
        0 | 1 => 0,
        2..=6 => length - 1,
        _ => length - 2,
    }
}

/// Where a sweep starts.
pub enum Roots<'a> {
    /// A node that has been examined.
    Node(&'a Node),
    /// The children after one open move of each of some expanded nodes.
    Children(&'a [Node], &'a [Move]),
}

/// Whether the subtrees of the roots, which have so many moves `left`, hold no solution and fit the limits. If so, their
/// nodes and cuts have been counted; if not, nothing has.
#[inline(never)]
pub fn refutes<S: Simd, L: RuleList<Cube>>(
    pruner: &Pruner<S, L>,
    roots: Roots,
    left: u32,
    meter: &mut Meter,
    activity: &mut Activity,
) -> bool {
    let before = meter.tally;
    let refuted = SCRATCH.with_borrow_mut(|scratch| {
        scratch.waiting.iter_mut().for_each(Vec::clear);
        let children = &mut scratch.waiting[left as usize];
        match roots {
            Roots::Node(node) => children.push(*node),
            Roots::Children(parents, moves) => {
                for (parents, moves) in parents.chunks(BATCH).zip(moves.chunks(BATCH)) {
                    let (step, parents) =
                        (Step { pruner, left, meter }, Parents::Expanded(parents, moves));
                    if !step.take(&mut scratch.batch, parents, children) {
                        return false;
                    }
                }
            }
        }
        let levels = 1..=left as usize;
        // Full batches go first, the deepest of them, which bounds the memory.
        while let Some(level) =
            (levels.clone().find(|&level| scratch.waiting[level].len() >= BATCH))
                .or_else(|| levels.clone().rfind(|&level| !scratch.waiting[level].is_empty()))
        {
            let [children, parents] = &mut scratch.waiting[level - 1..=level] else {
                unreachable!()
            };
            let (rest, batch) = (parents.len().saturating_sub(BATCH), &mut scratch.batch);
            let step = Step { pruner, left: level as u32 - 1, meter };
            let goes_on =
                step.take(batch, Parents::Waiting(&mut parents[rest..], activity), children);
            parents.truncate(rest);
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

enum Parents<'a> {
    Waiting(&'a mut [Node], &'a mut Activity),
    /// Each with the one move to play.
    Expanded(&'a [Node], &'a [Move]),
}

/// The expansion of one batch. Each pass over it is a loop with no branch on what it reads.
struct Step<'a, 'm, S, L: Copy> {
    pruner: &'a Pruner<S, L>,
    /// Of the children.
    left: u32,
    meter: &'a mut Meter<'m>,
}

impl<S: Simd, L: RuleList<Cube>> Step<'_, '_, S, L> {
    /// Adds the children that no rule cuts. Returns false to give up.
    #[inline(never)]
    fn take(self, batch: &mut Batch, parents: Parents, children: &mut Vec<Node>) -> bool {
        self.pruner.context.s.enter(
            #[inline(always)]
            || self.expand(batch, parents, children),
        )
    }

    #[inline(always)]
    fn expand(mut self, batch: &mut Batch, parents: Parents, children: &mut Vec<Node>) -> bool {
        let Self { pruner, left, .. } = self;
        let (s, first) = (pruner.context.s, children.len());
        let table = pruner
            .context
            .tables
            .coset
            .filter(|_| left > 0 && pruner.reads_at(left))
            .map(|table| table.reader());
        let [inverse, position] = pruner.needs.reads.map(|is_read| table.filter(|_| is_read));

        // 1. List the open moves, and thin them out by their inverses.
        let mut count = 0;
        let parents = match parents {
            Parents::Waiting(nodes, activity) => {
                for (parent, node) in nodes.iter_mut().enumerate() {
                    activity.record(node, left + 1);
                    let open = pruner.branch(node, left + 1, &mut self.meter.tally);
                    count = self.list(batch, count, (parent, node), open, inverse);
                }
                &*nodes
            }
            Parents::Expanded(nodes, moves) => {
                for (parent, &played) in nodes.iter().enumerate().zip(moves) {
                    count = self.list(batch, count, parent, Moves::only(played), inverse);
                }
                nodes
            }
        };
        if !self.meter.try_count_nodes(count as u64) {
            return false;
        }
        if let Some(table) = inverse {
            count = s.enter(
                #[inline(always)]
                || self.read_inverses(batch, parents, table, count),
            );
        }

        // 2. Play those that remain, and read them too.
        s.enter(
            #[inline(always)]
            || self.play(batch, parents, position, count, children),
        );
        if let Some(table) = position {
            let kept = self.read_positions(batch, table, &mut children[first..]);
            children.truncate(first + kept);
        }
        if left == 0 {
            return children.drain(..).all(
                #[inline(always)]
                |child| !child.cube.equals(s, Cubies::SOLVED),
            );
        }

        // 3. Ask the other rules.
        for child in &children[first..] {
            pruner.will_examine(child, left);
        }
        let mut kept = first;
        for place in first..children.len() {
            let cut = match table {
                Some(_) => pruner.examine_after_reading(&children[place], left),
                None => pruner.examine(&mut children[place], left),
            };
            match cut {
                Some(rule) => self.meter.count_cuts(rule, 1),
                None => {
                    children[kept] = children[place];
                    kept += 1;
                }
            }
        }
        children.truncate(kept);
        true
    }

    /// Starts the lookup of a child's inverse, along the axis so far after that of its move.
    #[inline(always)]
    fn look_up(
        context: &Context<S>,
        table: CosetReader,
        views: &[Cubies; 4],
        played: usize,
        turn: usize,
    ) -> usize {
        let (Context { s, symmetries, .. }, axis) = (*context, usize::from(AXES[turn][played]));
        let entry = table
            .index
            .entry(s, symmetries.undoing_turns_upright[axis % 4][played].then(s, views[axis % 4]));
        table.prefetch(s, entry);
        entry
    }

    /// The first lookups start here, so that the waits for memory overlap with the work on parents.
    #[inline(always)]
    fn list(
        &self,
        batch: &mut Batch,
        mut count: usize,
        (parent, node): (usize, &Node),
        open: Moves,
        table: Option<CosetReader>,
    ) -> usize {
        let (context, views) = (self.pruner.context, &mut batch.views[parent % BATCH]);
        if table.is_some() {
            views[..3].copy_from_slice(&context.symmetries.upright_views(context.s, node.inverse));
        }
        for played in open.map(|played| usize::from(played & 31)) {
            let entry = match table {
                Some(table) => Self::look_up(&context, table, views, played, 1),
                None => 0,
            };
            batch.candidates[count % CHILDREN] = Candidate(entry << 24 | parent << 8 | played);
            count += 1;
        }
        count
    }

    /// Keeps at the front the candidates that their inverses do not cut, each with its readings in
    /// place of an entry. Returns their number.
    #[inline(always)]
    fn read_inverses(
        &mut self,
        batch: &mut Batch,
        parents: &[Node],
        table: CosetReader,
        count: usize,
    ) -> usize {
        let (Pruner { context, on, .. }, left) = (*self.pruner, self.left);
        let (Batch { views, candidates, .. }, (highest, cutter)) =
            (batch, rules::highest_reading(on, Side::Inverse, left));
        let mut passed = 0;
        for place in 0..count {
            let candidate = candidates[place % CHILDREN];
            let reading = table.bound(candidate.entry());
            candidates[passed % CHILDREN] = Candidate(candidate.0 | usize::from(reading) << 16);
            passed += usize::from(reading <= highest);
        }
        for candidate in &mut candidates[..passed] {
            let entry =
                Self::look_up(&context, table, &views[candidate.parent()], candidate.played(), 2);
            *candidate = candidate.with_entry(entry);
        }
        let (mut near, mut kept) = (0, 0);
        for place in 0..passed {
            let candidate = candidates[place % CHILDREN];
            // A move leaves the inverse's reading along its own axis as it is.
            let axis = usize::from(AXES[0][candidate.played()]) % 4;
            let inherited = parents[candidate.parent()].readings.of(Side::Inverse)[axis % 3];
            let own = [inherited, candidate.reading(), table.bound(candidate.entry())];
            let turned = (u32::from_le_bytes([own[0], own[1], own[2], 0]) as usize * 0x100_0001)
                << (8 * axis)
                >> 24;
            let is_near = (own[0] <= highest) & (own[2] <= highest);
            let dead_end = rules::finds_dead_end(on, Side::Inverse, own, left);
            self.meter.count_cuts(dead_end.unwrap_or(0), (is_near & dead_end.is_some()).into());
            candidates[kept % CHILDREN] = candidate.with_entry(turned & 0xff_ffff);
            (near, kept) =
                (near + usize::from(is_near), kept + usize::from(is_near & dead_end.is_none()));
        }
        self.meter.count_cuts(cutter, (count - near) as u32);
        kept
    }

    #[inline(always)]
    fn play(
        &self,
        batch: &mut Batch,
        parents: &[Node],
        table: Option<CosetReader>,
        count: usize,
        children: &mut Vec<Node>,
    ) {
        let pruner = *self.pruner;
        for (candidate, entries) in batch.candidates[..count].iter().zip(&mut batch.entries) {
            let mut child = pruner.child(&parents[candidate.parent()], candidate.played() as Move);
            let [a, b, c, ..] = candidate.entry().to_le_bytes();
            child.readings.0[Side::Inverse as usize] = [a, b, c];
            if let Some(table) = table {
                *entries = pruner.entries(table, &child, Side::Position);
                entries.iter().for_each(|&entry| table.prefetch(pruner.context.s, entry));
            }
            children.push(child);
        }
    }

    /// Keeps at the front the children that their own readings do not cut. Returns their number.
    #[inline(always)]
    fn read_positions(
        &mut self,
        batch: &Batch,
        table: CosetReader,
        children: &mut [Node],
    ) -> usize {
        let (on, left) = (self.pruner.on, self.left);
        let ((highest, cutter), mut near, mut kept) =
            (rules::highest_reading(on, Side::Position, left), 0, 0);
        for (place, &[a, b, c]) in (0..children.len()).zip(&batch.entries) {
            let own = [table.bound(a), table.bound(b), table.bound(c)];
            let is_near = own[0].max(own[1]).max(own[2]) <= highest;
            let dead_end = rules::finds_dead_end(on, Side::Position, own, left);
            self.meter.count_cuts(dead_end.unwrap_or(0), (is_near & dead_end.is_some()).into());
            children[kept] = children[place];
            children[kept].readings.0[Side::Position as usize] = own;
            (near, kept) =
                (near + usize::from(is_near), kept + usize::from(is_near & dead_end.is_none()));
        }
        self.meter.count_cuts(cutter, (children.len() - near) as u32);
        kept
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
