//! The Manhattan distance, a lower bound that adds up how far each tile is from its goal place.

use crate::puzzles::tiles::sliding::Sliding;
use crate::{About, Node, Rule};

pub struct Manhattan;

pub fn distance<P: Sliding>(node: &Node<P>) -> u64 {
    let shape = node.puzzle.shape();
    shape.tiles().map(|tile| shape.steps(tile, P::place_of(node.state, tile)) as u64).sum()
}

/// The parent's memo, changed by as much as the move to `child` changes the Manhattan distance.
#[inline(always)]
pub fn distance_after<P: Sliding>(parent: &Node<P>, child: &Node<P>) -> u64 {
    parent.memo.wrapping_add(change(child.puzzle, parent.state, child.state))
}

/// What a move adds to the Manhattan distance, modulo 2⁶⁴.
#[inline(always)]
pub fn change<P: Sliding>(puzzle: &P, parent: &P::State, child: &P::State) -> u64 {
    let tile = P::moved_tile(parent, child);
    let steps = |place| puzzle.shape().steps(tile, place) as u64;
    steps(P::place_of_blank(parent)).wrapping_sub(steps(P::place_of_blank(child)))
}

impl<P: Sliding> Rule<P> for Manhattan {
    fn about(&self) -> About {
        About::new(
            "manhattan",
            "Cuts a board if the tiles' distances from their goal places, in rows plus columns, \
             add up to more than the moves left.",
            "A move shifts one tile by one step, so it lowers the sum by at most one.",
        )
        .known_as("Manhattan distance (Doran and Michie, 1966; Korf, 1985)")
        .classic()
        .ignores_moves_left()
        .ignores_earlier_moves()
    }

    fn memo(&self, node: &Node<P>) -> u64 {
        distance(node)
    }

    #[inline(always)]
    fn memo_after(&self, parent: &Node<P>, child: &Node<P>) -> u64 {
        distance_after(parent, child)
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        node.memo as u32
    }
}
