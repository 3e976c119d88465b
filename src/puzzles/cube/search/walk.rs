//! Searching a subtree a node at a time. This defines the answers and the counts.

use std::ops::ControlFlow::{self, Break, Continue};

use super::activity::Activity;
use super::pruner::{Node, Pruner};
use super::sweep::{self, Roots};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::moves::Moves;
use crate::puzzles::cube::puzzle::Cube;
use crate::search::rule_list::RuleList;
use crate::search::{Meter, Move};
use crate::simd::Simd;

/// A move, and whether it was added at the solution's far end.
pub type Step = (Move, bool);

pub struct Walk<'a, S, L: Copy> {
    pub pruner: Pruner<S, L>,
    pub meter: Meter<'a>,
    pub batches: bool,
    pub activity: Activity,
    /// Subtrees with at most this many moves left are swept.
    pub sweep_up_to: u32,
    /// The way to the solution, last step first.
    pub steps: Vec<Step>,
}

impl<'a, S: Simd, L: RuleList<Cube>> Walk<'a, S, L> {
    #[inline(always)]
    pub fn new(pruner: Pruner<S, L>, meter: Meter<'a>, batches: bool) -> Self {
        Self {
            pruner,
            meter,
            batches,
            activity: Activity::default(),
            sweep_up_to: 0,
            steps: Vec::new(),
        }
    }

    /// Examines a position and searches on from it. Like the functions below, it breaks when it
    /// has found a solution or the meter has stopped the search.
    #[inline(always)]
    pub fn arrive(&mut self, mut node: Node, left: u32) -> ControlFlow<()> {
        let s = self.pruner.context.s;
        if left == 0 {
            return if node.cube().equals(s, Cubies::SOLVED) { Break(()) } else { Continue(()) };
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
            && sweep::refutes(
                &self.pruner,
                Roots::Node(&node),
                left,
                &mut self.meter,
                &mut self.activity,
            )
        {
            return Continue(());
        }
        self.activity.record(std::slice::from_mut(&mut node), left);
        let open = self.pruner.branch(&mut node, left, &mut self.meter.tally.cuts);
        // The last moves are counted in one go, unless one may solve the cube or meets a limit.
        if left == 1
            && !self.pruner.may_finish(node.cube())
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
        self.steps.push((played, node.reversed));
        let cuts = &mut self.meter.tally.cuts;
        self.pruner.open_moves(node, left, |rule, barred| {
            cuts[rule] -= u64::from(barred.common(Moves::starting_at(played)).len());
        });
    }
}
