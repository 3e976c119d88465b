//! A pruning rule of any puzzle.

use super::about::About;
use super::level::{CAPACITY, ChildBatch};
use super::moves::Moves;
use super::node::{Node, NodeBatch};
use super::puzzle::Puzzle;
use super::store::Store;

/// A pruning rule. It fills in the hooks that it needs, and the search counts its cuts.
///
/// A rule must stay sound when it is combined with any other rules. That holds if it never cuts
/// the first solution in move order. Except in [`has_seen`](Self::has_seen), its answers must depend on
/// the node alone: a search may ask about a node twice, in another order, or on several threads.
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
    fn bound(&self, node: &Node<P>) -> u32 {
        let mut bounds = [0.0];
        if self.bounds(&NodeBatch::of_one(node), &mut bounds) { bounds[0].ceil() as u32 } else { 0 }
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

    /// Does the work of [`memo_after`](Self::memo_after) for a whole batch, or returns false. That lets a
    /// rule prefetch all its table entries before it reads one. `memos` goes by a child's index.
    #[doc(hidden)]
    #[inline(always)]
    fn memos_after(&self, _children: &ChildBatch<P>, _memos: &mut [u64; CAPACITY]) -> bool {
        false
    }

    /// In place of [`bound`](Self::bound): writes a bound for each position of the batch, and returns
    /// true. Declare it with [`About::batched`]. The bounds may be fractions, which A* and beam search
    /// order their nodes by.
    ///
    /// ```
    /// use prunelab::tiles::Tiles;
    /// use prunelab::{About, Lab, NodeBatch, Rule};
    ///
    /// struct Misplaced;
    ///
    /// impl Rule<Tiles<8>> for Misplaced {
    ///     fn about(&self) -> About {
    ///         About::new("misplaced", "By the misplaced tiles.", "A move shifts one tile.").batched()
    ///     }
    ///
    ///     fn bounds(&self, batch: &NodeBatch<Tiles<8>>, bounds: &mut [f32]) -> bool {
    ///         for (board, bound) in batch.states().zip(bounds) {
    ///             *bound = (1..=8).filter(|&tile| board.place_of(tile) != tile).count() as f32;
    ///         }
    ///         true
    ///     }
    /// }
    ///
    /// let lab = Lab::standard().rule(Tiles::<8>, Misplaced);
    /// let search = lab.search("tiles8")?.rules("misplaced@search=astar@batch=100")?;
    /// assert_eq!(search.solve("3 1 2 6 4 5 7 8 0")?.solution(), Some("L L U U"));
    /// # Ok::<(), prunelab::Error>(())
    /// ```
    #[inline(always)]
    fn bounds(&self, _batch: &NodeBatch<P>, _bounds: &mut [f32]) -> bool {
        false
    }

    /// Whether to cut a node because of what the rule remembers of this solve. Declare it with
    /// [`About::stateful`]. The cube and Mayan have searches of their own, which refuse such a rule.
    ///
    /// The hook is called once in each iteration for every node that has moves left and is not cut yet.
    /// The nodes of one depth come in move order, and a node comes after its ancestors. The subtree of
    /// an earlier node may not have been searched yet.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// use prunelab::tiles::{Board, Tiles};
    /// use prunelab::{About, Lab, Node, Rule, Store};
    ///
    /// struct Longer;
    ///
    /// impl Rule<Tiles<8>> for Longer {
    ///     fn about(&self) -> About {
    ///         let help = "Cuts a board that was reached in fewer moves.";
    ///         About::new("longer", help, "The other path gives a shorter solution.").stateful()
    ///     }
    ///
    ///     fn has_seen(&self, node: &Node<Tiles<8>>, store: &mut Store<Tiles<8>>) -> bool {
    ///         let depth = node.path.len();
    ///         let fewest = store.get::<HashMap<Board, usize>>().entry(*node.state).or_insert(depth);
    ///         *fewest = depth.min(*fewest);
    ///         *fewest < depth
    ///     }
    /// }
    ///
    /// let lab = Lab::standard().rule(Tiles::<8>, Longer);
    /// assert!(lab.search("tiles8")?.rules("longer")?.solve("3 1 2 6 4 5 7 8 0")?.cuts("longer") > 0);
    /// # Ok::<(), prunelab::Error>(())
    /// ```
    #[inline(always)]
    fn has_seen(&self, _node: &Node<P>, _store: &mut Store<P>) -> bool {
        false
    }

    /// [`bound`](Self::bound) for a node that has no memo yet. Through a pointer, this is one call.
    #[doc(hidden)]
    fn bound_afresh(&self, node: &Node<P>) -> u32 {
        self.bound(&node.with_memo(self.memo(node)))
    }

    /// [`bars`](Self::bars) for a node that has no memo yet.
    #[doc(hidden)]
    fn bars_afresh(&self, node: &Node<P>) -> Moves {
        self.bars(&node.with_memo(self.memo(node)))
    }
}
