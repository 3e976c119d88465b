//! Skips every other iteration of the search, since all solutions of a board have the same parity.

use crate::puzzles::tiles::sliding::Sliding;
use crate::{About, Node, Rule};

pub struct Parity;

impl<P: Sliding> Rule<P> for Parity {
    fn about(&self) -> About {
        About::new(
            "parity",
            "Skips odd solution lengths if the blank is an even number of steps from its goal \
             place, and even lengths otherwise.",
            "Each move takes the blank one step nearer to its goal place or one step farther from \
             it, so the length of every solution has the parity of that distance.",
        )
        .known_as("Parity pruning (Korf, 1985)")
        .classic()
        .ignores_earlier_moves()
    }

    fn skips_iteration(&self, start: &Node<P>) -> bool {
        let shape = start.puzzle.shape();
        shape.steps(P::place_of_blank(start.state), shape.blank) % 2 != start.left as usize % 2
    }
}
