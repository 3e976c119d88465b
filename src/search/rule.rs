//! A pruning rule of any puzzle.

use super::about::About;
use super::moves::Moves;
use super::node::{Node, NodeBatch};
use super::puzzle::Puzzle;
use super::visits::Visits;

/// A pruning rule. It fills in the hooks that it needs, and the search counts its cuts.
///
/// A rule must stay sound when it is combined with any other rules. That holds if it never cuts
/// the first solution in move order. Its answers must depend on the node alone: a search may ask
/// about a node twice, in another order, or on several threads.
///
/// ```
/// use prunelab::tiles::Tiles;
/// use prunelab::{About, Lab, Node, Rule};
///
/// struct Misplaced;
///
/// impl Rule<Tiles<8>> for Misplaced {
///     fn about(&self) -> About {
///         let help = "Cuts a board with more misplaced tiles than moves left.";
///         About::new("misplaced", help, "A move shifts one tile.")
///     }
///
///     fn bound(&self, node: &Node<Tiles<8>>) -> u32 {
///         (1..=8).filter(|&tile| node.state.place_of(tile) != tile).count() as u32
///     }
/// }
///
/// let lab = Lab::standard().rule(Tiles::<8>, Misplaced);
/// let solve = |set| lab.search("tiles8")?.rules(set)?.solve("3 1 2 6 4 5 7 8 0");
/// let (with, without) = (solve("misplaced")?, solve("none")?);
/// assert!(with.solution() == without.solution() && with.nodes() < without.nodes());
/// # Ok::<(), prunelab::Error>(())
/// ```
pub trait Rule<P: Puzzle>: Send + Sync + 'static {
    /// Its name, what it cuts, and why that is sound.
    fn about(&self) -> About;

    /// A lower bound on the moves that the position needs. The node is cut if fewer are left.
    #[inline(always)]
    fn bound(&self, _node: &Node<P>) -> u32 {
        0
    }

    /// The moves that the search should skip without playing them. Illegal moves may be included.
    #[inline(always)]
    fn bars(&self, _node: &Node<P>) -> Moves {
        Moves::NONE
    }

    /// Whether no solution has exactly `start.left` moves, so that the iteration can be skipped.
    fn skips_iteration(&self, _start: &Node<P>) -> bool {
        false
    }

    /// A value to keep with the node, which `bound` and `bars` then find in [`Node::memo`].
    #[inline(always)]
    fn memo(&self, _node: &Node<P>) -> u64 {
        0
    }

    /// The child's [`memo`](Self::memo), for a rule that can update the parent's more quickly
    /// than it can compute a new one.
    #[inline(always)]
    fn memo_after(&self, _parent: &Node<P>, child: &Node<P>) -> u64 {
        self.memo(child)
    }

    /// Raises `bounds`, which start at 0, to the [`bound`](Self::bound) of each node, and returns
    /// true. A rule that reads large tables can thus wait for many entries at once. If it returns
    /// false, the search asks about one node at a time.
    #[doc(hidden)]
    #[inline(always)]
    fn bounds(&self, _batch: &NodeBatch<P>, _bounds: &mut [u8]) -> bool {
        false
    }

    /// Whether to cut a node because of the nodes that were visited before it. This hook is not
    /// public, since only the general search visits each node once and each level in order.
    #[doc(hidden)]
    #[inline(always)]
    fn has_seen(&self, _node: &Node<P>, _visits: &mut Visits<P::State>) -> bool {
        false
    }
}
