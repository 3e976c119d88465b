//! One iteration of the search, a node at a time. This defines the answers and the counts.

use std::ops::ControlFlow::{self, Break, Continue};

use super::openings::{self, Activity, OPENING_MOVES};
use super::pruner::{Node, Pruner};
use super::sweep;
use crate::puzzles::cube::cubies::Cube;
use crate::puzzles::cube::moves::{Moves, inverse};
use crate::puzzles::cube::rules;
use crate::search::{Meter, Move, Outcome};
use crate::simd::Simd;

/// A move, and whether it was added at the solution's far end.
pub type Step = (Move, bool);

pub struct Walk<'a, S> {
    pub pruner: Pruner<S>,
    pub meter: Meter<'a>,
    batches: bool,
    pub activity: Activity,
    /// Subtrees with at most this many moves left are swept.
    pub sweep_up_to: u32,
    /// The way to the solution, last step first.
    pub steps: Vec<Step>,
}

impl<'a, S: Simd> Walk<'a, S> {
    #[inline(always)]
    pub fn new(pruner: Pruner<S>, meter: Meter<'a>, batches: bool) -> Self {
        Self {
            pruner,
            meter,
            batches,
            activity: Activity::default(),
            sweep_up_to: 0,
            steps: Vec::new(),
        }
    }

    /// Looks for a solution of exactly `length` moves. `None` means that there is none.
    #[inline(always)]
    pub fn iterate(&mut self, cube: Cube, length: u32, on_all_threads: bool) -> Option<Outcome> {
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
            self.try_openings(cube, &openings::ranked(&self.pruner, &last), on_all_threads)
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

    /// Examines a position and searches on from it. Like the functions below, it breaks when it
    /// has found a solution or the meter has stopped the search.
    #[inline(always)]
    pub fn arrive(&mut self, mut node: Node, left: u32) -> ControlFlow<()> {
        let s = self.pruner.context.s;
        if left == 0 {
            return if node.cube.equals(s, Cube::SOLVED) { Break(()) } else { Continue(()) };
        }
        if let Some(rule) = self.pruner.examine(&mut node, left) {
            self.meter.count_cuts(rule, 1);
            return Continue(());
        }
        self.descend(node, left)
    }

    #[inline(always)]
    fn descend(&mut self, mut node: Node, left: u32) -> ControlFlow<()> {
        let s = self.pruner.context.s;
        if left <= self.sweep_up_to
            && sweep::refutes(&self.pruner, &[node], left, &mut self.meter, &mut self.activity)
        {
            return Continue(());
        }
        self.activity.record(&self.pruner, &node, left);
        let open = self.pruner.branch(&mut node, left, &mut self.meter.tally);
        // The last moves are counted in one go, unless one may solve the cube or meets a limit.
        if left == 1
            && !self.pruner.may_finish(node.cube)
            && self.meter.try_count_nodes(open.len().into())
        {
            return Continue(());
        }
        // Only a copy leaves this function, so that the node itself can stay in registers.
        let parent = node;
        s.enter(
            #[inline(always)]
            || self.expand(&parent, left, open),
        )
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, left: u32, open: Moves) -> ControlFlow<()> {
        for played in open {
            if !self.meter.count_node()
                || self.arrive(self.pruner.child(node, played, left - 1), left - 1).is_break()
            {
                self.unwind(node, left, played);
                return Break(());
            }
        }
        Continue(())
    }

    /// Records the move at which the search ended, and takes back the cuts of later moves, which
    /// a search of one move at a time would not have reached.
    #[inline(always)]
    fn unwind(&mut self, node: &Node, left: u32, played: Move) {
        self.steps.push((played, node.reversed));
        let cuts = &mut self.meter.tally.cuts;
        rules::open_moves(
            self.pruner.on,
            self.pruner.context.metric,
            &node.end(left),
            |rule, barred| {
                cuts[rule] -= u64::from(barred.common(Moves::starting_at(played)).len());
            },
        );
    }
}
