//! The rule `transposition`, which avoids searching the same position twice.

use crate::search::about::{About, Guarantee};
use crate::search::level::{CAPACITY, ChildBatch};
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::rule::Rule;
use crate::search::store::Store;

/// The rule `transposition`, which cuts a position that the search has already reached with at
/// least as many moves left.
///
/// It keeps recent positions in a hash table, by default 65,536 of them. The table stores whole
/// positions, so a hash collision can lose a cut but never a solution.
pub struct Transposition;

impl<P: Puzzle> Rule<P> for Transposition {
    fn about(&self) -> About {
        About::new(
            "transposition",
            "Cuts a position that the search has already reached with at least as many moves left.",
            "Any moves that solve the position now would also have solved it at the earlier visit. \
             That solution would be shorter, or come first in move order, so the cut never loses \
             the answer. This holds whatever other rules cut below the earlier visit.",
        )
        .known_as("Transposition table (Reinefeld and Marsland, 1994)")
        .under_exact(Guarantee::Unsound)
        .stateful()
        .ignores_earlier_moves()
    }

    /// The rule has no memos, but its entries are worth prefetching.
    #[inline(always)]
    fn memos_after(&self, children: &ChildBatch<P>, _: &mut [u64; CAPACITY]) -> bool {
        for &child in children.indices {
            children.visits.prefetch(children.states(child).1);
        }
        true
    }

    #[inline(always)]
    fn has_seen(&self, node: &Node<P>, store: &mut Store<P>) -> bool {
        let visit = store.visits.entry(node.state);
        let was_searched = visit.left >= node.left && visit.state == *node.state;
        if !was_searched {
            visit.state = *node.state;
            visit.left = node.left;
        }
        was_searched
    }
}
