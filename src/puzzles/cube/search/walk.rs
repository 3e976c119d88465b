//! The walk: a depth-first search of one node at a time. It defines the answers and the node
//! counts, which the batched [`sweep`] must match.

use std::ops::ControlFlow::{self, Break, Continue};

use super::activity::Activity;
use super::pruner::{CubeNode, Pruner};
use super::sweep::{self, Roots};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::moves::TurnSet;
use crate::puzzles::cube::puzzle::Cube;
use crate::search::rule_list::RuleList;
use crate::search::{Meter, Move};
use crate::simd::Simd;

/// One move of a path.
#[derive(Clone, Copy, Default)]
pub struct PathStep {
    pub played: Move,
    /// Whether the move was added at the solution's last end, that is, played on the inverse.
    pub reversed: bool,
}

pub struct CubeWalk<'a, S, L: Copy> {
    pub pruner: Pruner<S, L>,
    pub meter: Meter<'a>,
    /// Whether subtrees may be handed to the sweep.
    pub batches: bool,
    pub activity: Activity,
    /// Subtrees with at most this many moves left are swept.
    pub sweep_up_to: u32,
    /// The path to the solution, last step first. It is filled as the recursion unwinds.
    pub steps: Vec<PathStep>,
}

impl<'a, S: Simd, L: RuleList<Cube>> CubeWalk<'a, S, L> {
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

    /// Applies the rules to a node, and searches below it unless one cuts it. Like the functions
    /// below, it returns `Break` if it finds a solution or the meter stops the search.
    #[inline(always)]
    pub fn visit(&mut self, mut node: CubeNode, moves_left: u32) -> ControlFlow<()> {
        let s = self.pruner.context.s;
        if moves_left == 0 {
            return if node.cube().equals(s, Cubies::SOLVED) { Break(()) } else { Continue(()) };
        }
        if let Some(rule) = self.pruner.examine(&mut node, moves_left) {
            self.meter.count_cuts(rule, 1);
            return Continue(());
        }
        if self.pruner.has_batched_rules()
            && let [Some(rule)] = self.pruner.cuts_in_batch([&node], moves_left)[..]
        {
            self.meter.count_cuts(rule, 1);
            return Continue(());
        }
        self.descend(node, moves_left)
    }

    /// Searches below a node that no rule has cut.
    #[inline(always)]
    fn descend(&mut self, mut node: CubeNode, moves_left: u32) -> ControlFlow<()> {
        let s = self.pruner.context.s;
        if moves_left <= self.sweep_up_to
            && sweep::refutes(
                &self.pruner,
                Roots::Node(&node),
                moves_left,
                &mut self.meter,
                &mut self.activity,
            )
        {
            return Continue(());
        }
        self.activity.record(std::slice::from_mut(&mut node), moves_left);
        self.meter.count_expanded();
        let open = self.pruner.branch(&mut node, moves_left, &mut self.meter.tally.cuts);
        // The last moves need only be counted, not played, unless one of them may solve the cube or
        // the count would reach a limit.
        if moves_left == 1
            && !self.pruner.may_finish(node.cube())
            && self.meter.try_count_nodes(open.len().into())
        {
            return Continue(());
        }
        // Only a copy leaves this function, so that the node itself can stay in registers.
        let parent = node;
        s.enter(
            #[inline(always)]
            || self.expand(&parent, moves_left, open),
        )
    }

    #[inline(always)]
    fn expand(&mut self, node: &CubeNode, moves_left: u32, open: TurnSet) -> ControlFlow<()> {
        for played in open {
            if !self.meter.count_node()
                || self.visit(self.pruner.child(node, played), moves_left - 1).is_break()
            {
                self.unwind(node, moves_left, played);
                return Break(());
            }
        }
        Continue(())
    }

    /// Records the move at which the search ended. It also takes back the cuts of later moves,
    /// which were counted in advance but which a search of one move at a time would not have
    /// reached.
    #[inline(always)]
    fn unwind(&mut self, node: &CubeNode, moves_left: u32, played: Move) {
        self.steps.push(PathStep { played, reversed: node.reversed });
        let cuts = &mut self.meter.tally.cuts;
        self.pruner.open_moves(node, moves_left, |rule, pruned| {
            cuts[rule] -= u64::from(pruned.common(TurnSet::starting_at(played)).len());
        });
    }
}
