//! One iteration of the search, a node at a time. This defines the answers and the counts.

use std::ops::ControlFlow::{self, Break, Continue};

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
    pub batches: bool,
    /// Subtrees with at most this many moves left are swept.
    pub sweep_up_to: u32,
    /// The way to the solution, last step first.
    pub steps: Vec<Step>,
}

impl<'a, S: Simd> Walk<'a, S> {
    #[inline(always)]
    pub fn new(pruner: Pruner<S>, meter: Meter<'a>, batches: bool) -> Self {
        Self { pruner, meter, batches, sweep_up_to: 0, steps: Vec::new() }
    }

    /// Looks for a solution of exactly `length` moves. `None` means that there is none.
    #[inline(always)]
    pub fn iterate(&mut self, cube: Cube, length: u32) -> Option<Outcome> {
        self.sweep_up_to = match self.pruner.context.tables.coset {
            Some(table) if self.batches => sweep::largest_subtree(table.base(), length),
            _ => 0,
        };
        self.arrive(self.pruner.start(cube), length).is_break().then(|| self.outcome())
    }

    /// Why the walk broke off.
    pub fn outcome(&self) -> Outcome {
        let at_front = self.steps.iter().rev().filter(|step| !step.1).map(|step| step.0);
        let at_back = self.steps.iter().filter(|step| step.1).map(|step| inverse(step.0));
        self.meter
            .stop()
            .map_or_else(|| Outcome::Solved(at_front.chain(at_back).collect()), Outcome::Stopped)
    }

    /// Examines a position and searches on from it. Like the functions below, it breaks when it
    /// has found a solution or the meter has stopped the search.
    #[inline(always)]
    fn arrive(&mut self, mut node: Node, left: u32) -> ControlFlow<()> {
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
    pub fn descend(&mut self, mut node: Node, left: u32) -> ControlFlow<()> {
        let s = self.pruner.context.s;
        if left <= self.sweep_up_to && sweep::refutes(&self.pruner, &[node], left, &mut self.meter)
        {
            return Continue(());
        }
        let open = self.pruner.branch(&mut node, left, &mut self.meter.tally);
        if left == 1 && self.last_moves_fail(node.cube, open) {
            return Continue(());
        }
        s.enter(
            #[inline(always)]
            || self.expand(&node, left, open),
        )
    }

    /// Counts the last moves in one go, unless one of them solves the cube or meets a limit.
    #[inline(always)]
    fn last_moves_fail(&mut self, cube: Cube, open: Moves) -> bool {
        for played in open {
            if cube
                .equals(self.pruner.context.s, self.pruner.undoing_turns[usize::from(played & 31)])
            {
                return false;
            }
        }
        self.meter.try_count_nodes(open.len().into())
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, left: u32, open: Moves) -> ControlFlow<()> {
        for played in open {
            if !self.meter.count_node()
                || self.arrive(self.pruner.child(node, played), left - 1).is_break()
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
        self.steps.reserve(8);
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
