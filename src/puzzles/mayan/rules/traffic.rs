//! A lower bound from the number of blocks that must cross each column boundary in each direction.
//!
//! The `spread` rule assumes that every move can help two colors. But that needs two blocks that
//! pass each other at the same boundary. This rule gives each sideways step a cost that depends on
//! its boundary and direction, so that steps with no partner going the other way can cost a whole
//! move. It checks the 32 cost functions of the module `steps` at once.

use crate::puzzles::mayan::distribution::DistributionChange;
use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule, PlayedMove, PruningStage};
use crate::puzzles::mayan::moves::SlotMoveSet;
use crate::puzzles::mayan::steps::budget;
use crate::search::About;
use crate::simd::{Bytes, Simd};

pub struct Traffic;

impl MayanRule for Traffic {
    const ABOUT: About = About::new(
        "traffic",
        "Skips a move that leaves more blocks to cross between columns than the moves left can \
         carry.",
        "A move takes at most one block right and one block left, across the same boundary. \
         Split the cost of a move between the two directions in any way, for each boundary. \
         In a solution, the cheapest sideways steps that all colors need cannot then cost \
         more than the moves left.",
    )
    .known_as("Cost partitioning (Katz and Domshlak, 2008)")
    .reads("steps");
    const NEEDS_COLUMN_COUNTS: bool = true;
    const STAGE: PruningStage = PruningStage::Slow;
    /// The sum of all colors' costs, under each cost function.
    type Memo = Bytes;
    type Store = ();

    #[inline(always)]
    fn after_move<S: Simd>(
        context: &MayanContext<S>,
        before: &Bytes,
        played: PlayedMove,
        total_costs: &mut Bytes,
    ) {
        *total_costs = *before;
        for step in played.steps {
            let cost_change = context.cost_changes[usize::from(step.change.from)][step.kind];
            *total_costs = context.s.add(*total_costs, cost_change);
        }
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(
        context: &MayanContext<S>,
        total_costs: &Bytes,
        moves_left: u32,
    ) -> bool {
        context.s.greater(*total_costs, budget(context.s, moves_left)) != 0
    }

    #[inline(always)]
    fn on_distribution_change<S: Simd>(
        context: &MayanContext<S>,
        total_costs: &mut Bytes,
        DistributionChange { from, to, .. }: DistributionChange,
    ) {
        let MayanContext { s, costs, .. } = *context;
        *total_costs = s.add(*total_costs, s.sub(costs[usize::from(to)], costs[usize::from(from)]));
    }

    #[inline(always)]
    fn pruned_moves<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        total_costs: &Bytes,
        mut open: SlotMoveSet,
    ) -> SlotMoveSet {
        let s = context.s;
        let budget = budget(s, view.moves_left - 1);
        // A swap of equal colors leaves the costs as they are, but uses up a move.
        let idle = SlotMoveSet::in_slots(s.equal(view.board.left_cells, view.board.right_cells));
        let mut pruned = idle.0 * u64::from(s.greater(*total_costs, budget) != 0);
        open = open & !idle;
        while let Some(played) = open.pop_any() {
            let after = context.total_costs_after(view, *total_costs, played);
            pruned |= u64::from(s.greater(after, budget) != 0) << played.index();
        }
        SlotMoveSet(pruned)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("traffic");
    }
}
