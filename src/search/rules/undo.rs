//! A move that leads straight back.

use crate::search::about::{About, Guarantee};
use crate::search::moves::Moves;
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::rule::Rule;
use crate::search::space::successors;

/// The rule `undo`: parent pruning.
pub struct Undo;

impl<P: Puzzle> Rule<P> for Undo {
    fn about(&self) -> About {
        About::new(
            "undo",
            "The move that leads back to the parent.",
            "The two moves equal none, so no shortest solution holds them.",
        )
        .known_as("Parent pruning")
        .under_exact(Guarantee::Unsound)
        .classic()
    }

    #[inline(always)]
    fn bars(&self, node: &Node<P>) -> Moves {
        let Some(&last) = node.path.last() else { return Moves::NONE };
        match node.puzzle.inverse(last) {
            Some(inverse) => Moves::only(inverse),
            None => successors(node.puzzle, *node.state)
                .filter_map(|(played, after)| (Some(&after) == node.parent).then_some(played))
                .collect(),
        }
    }
}
