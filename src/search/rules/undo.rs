//! The rule `undo`, which prunes the move that takes back the previous move.

use crate::search::about::{About, Guarantee};
use crate::search::moves::Moves;
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::rule::Rule;
use crate::search::space::successors;

/// The rule `undo`, which prunes the move that leads back to the previous position. It is also
/// known as parent pruning.
pub struct Undo;

impl<P: Puzzle> Rule<P> for Undo {
    fn about(&self) -> About {
        About::new(
            "undo",
            "Prunes the move that takes back the previous move.",
            "A move followed by its reverse leaves the position as it was. Dropping both from a \
             solution makes it shorter, so no shortest solution contains such a pair.",
        )
        .known_as("Parent pruning")
        .under_exact(Guarantee::Unsound)
        .classic()
        .reads_last_move()
        .ignores_earlier_moves()
        .ignores_moves_left()
        .standard()
    }

    #[inline(always)]
    fn bars(&self, node: &Node<P>) -> Moves {
        let Some(&last) = node.path.last() else { return Moves::NONE };
        match node.puzzle.inverse(last) {
            Some(inverse) => Moves::only(inverse),
            // The puzzle names no inverse move, so find the moves that lead to the parent.
            None => successors(node.puzzle, *node.state)
                .filter_map(|(played, after)| (Some(&after) == node.parent).then_some(played))
                .collect(),
        }
    }
}
