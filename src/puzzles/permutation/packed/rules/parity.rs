//! The rule `parity`, which skips the iterations whose length is odd where it must be even, or the
//! reverse.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use crate::search::{About, Node, Rule};

pub struct Parity;

impl<C: Colors> Rule<Packed<C>> for Parity {
    fn about(&self) -> About {
        About::new(
            "parity",
            "Skips every other iteration, if each move is an odd permutation of some set of distinct \
             pieces.",
            "Each move then flips the sign of that permutation, so the sign of the start tells \
             whether a solution has an odd or an even number of moves.",
        )
        .known_as("Parity pruning")
    }

    fn skips_iteration(&self, start: &Node<Packed<C>>) -> bool {
        start.puzzle.tables.derived.signs().is_some_and(|signs| {
            signs.is_odd(&start.state.values(start.puzzle.model().size)) != (start.left % 2 == 1)
        })
    }
}
