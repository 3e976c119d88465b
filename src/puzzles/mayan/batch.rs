//! A batch of search nodes of one depth, in move order, and the loops that process them together.
//!
//! A processor cannot predict whether a move starts a clear, or whether a board has open moves. To
//! avoid those branches, each loop does one thing to every node of a set, and collects in a bit
//! mask the nodes that the next loop needs.

use std::num::NonZero;
use std::ops::{Index, IndexMut};

use super::board::{CellSet, PackedBoard};
use super::hooks::{MayanContext, PruningStage};
use super::incremental::IncrementalState;
use super::moves::{SlotMove, SlotMoveSet};
use super::rules::{self, CuttingRules, RuleSelection, RuleStores};
use crate::search::RuleSet;
use crate::simd::Simd;

/// The most nodes in a batch. All children of one board always fit.
pub const CAPACITY: usize = 64;

#[derive(Clone, Copy)]
pub struct BatchNode {
    pub state: IncrementalState,
    /// For each rule, the number of moves that it pruned here, or 1 if it cut the node itself.
    pub cuts: [u8; RuleSet::CAPACITY],
    /// The legal moves that no rule has pruned.
    pub open: SlotMoveSet,
    /// The cells about to vanish, while a clear is under way.
    runs: CellSet,
    /// The rules that have cut the node during that clear.
    cutting_rules: CuttingRules,
    /// The index of the node's parent in the batch that has one more move left.
    pub parent: u8,
    pub played: SlotMove,
}

/// A set of indices into a batch. It iterates in increasing order.
#[derive(Clone, Copy)]
struct NodeSet(u64);

impl NodeSet {
    #[inline(always)]
    fn below(len: u8) -> Self {
        Self(u64::MAX >> (CAPACITY as u8 - len))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn retain(&mut self, mut passes: impl FnMut(u8) -> bool) {
        let mut kept = 0;
        for index in *self {
            kept |= u64::from(passes(index)) << index;
        }
        self.0 = kept;
    }
}

impl Iterator for NodeSet {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let first = NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(first as u8)
    }
}

/// The nodes of a batch. Indices are taken modulo the capacity, which avoids a bounds check.
pub struct BatchNodes([BatchNode; CAPACITY]);

impl Index<u8> for BatchNodes {
    type Output = BatchNode;

    #[inline(always)]
    fn index(&self, index: u8) -> &BatchNode {
        &self.0[usize::from(index) % CAPACITY]
    }
}

impl IndexMut<u8> for BatchNodes {
    #[inline(always)]
    fn index_mut(&mut self, index: u8) -> &mut BatchNode {
        &mut self.0[usize::from(index) % CAPACITY]
    }
}

pub struct MayanBatch {
    pub nodes: BatchNodes,
    pub len: u8,
    /// How many nodes, from the first on, have been added to the search's node count.
    pub counted: u8,
    /// The nodes that the next loop works on. After the last loop, they are the ones still to
    /// expand.
    pending: NodeSet,
    /// The nodes that had open moves after all rules.
    expanded: NodeSet,
}

impl MayanBatch {
    pub fn new() -> Self {
        let node = BatchNode {
            state: IncrementalState::default(),
            cuts: [0; RuleSet::CAPACITY],
            open: SlotMoveSet::NONE,
            runs: 0,
            cutting_rules: CuttingRules::NONE,
            parent: 0,
            played: SlotMove(0),
        };
        Self {
            nodes: BatchNodes([node; CAPACITY]),
            len: 0,
            counted: 0,
            pending: NodeSet(0),
            expanded: NodeSet(0),
        }
    }

    /// Makes the start board the batch's only entry. The start does not count as a node, so it is
    /// marked as counted already.
    #[inline(always)]
    pub fn start_from(&mut self, state: &IncrementalState) {
        let start = &mut self.nodes[0];
        start.state = *state;
        start.cuts = [0; RuleSet::CAPACITY];
        self.len = 1;
        self.counted = 1;
        self.pending = NodeSet::below(1);
    }

    #[inline(always)]
    pub fn is_expanded(&self) -> bool {
        self.pending.is_empty()
    }

    /// Refills this batch with the open moves of the pending `parents`, without playing them. It
    /// takes all moves of one parent, and those of further parents while they fit in `size`. It
    /// stops early after a move for which `stops_here` is true, and returns whether it did.
    #[inline(always)]
    fn take_moves(
        &mut self,
        parents: &mut Self,
        size: u32,
        mut stops_here: impl FnMut(u8, &PackedBoard, SlotMove) -> bool,
    ) -> bool {
        let mut len = 0;
        let mut stopped = false;
        'parents: for index in parents.pending {
            let parent = &parents.nodes[index];
            if len > 0 && u32::from(len) + parent.open.len() > size {
                break;
            }
            for played in parent.open {
                self.nodes[len].parent = index;
                self.nodes[len].played = played;
                stopped = stops_here(len, &parent.state.board, played);
                len += 1;
                if stopped {
                    break 'parents;
                }
            }
            parents.pending.next();
        }
        self.len = len;
        self.counted = 0;
        self.pending = NodeSet(0);
        stopped
    }

    /// Plays the next moves of `parents` as the last move of a solution. Returns the index of the
    /// first one that empties the board.
    #[inline(always)]
    pub fn play_last<S: Simd>(&mut self, s: S, parents: &mut Self) -> Option<u8> {
        let is_solved = self.take_moves(
            parents,
            CAPACITY as u32,
            #[inline(always)]
            |_, board, played| {
                let mut board = board.moved(s, played);
                board.settle(s);
                board.filled == 0
            },
        );
        is_solved.then(|| self.len - 1)
    }

    /// Refills this batch with about `size` children of `parents`, and plays their clears round by
    /// round. The children have `moves_left` moves left. Only the first `cut_counters` entries of a
    /// node's `cuts` are in use.
    #[inline(always)]
    pub fn play<S: Simd>(
        &mut self,
        context: &MayanContext<S>,
        parents: &mut Self,
        size: u32,
        moves_left: u32,
        cut_counters: usize,
    ) {
        let mut swaps = 0;
        self.take_moves(
            parents,
            size,
            #[inline(always)]
            |index, board, played| {
                swaps |= u64::from(board.is_swap(played)) << index;
                false
            },
        );
        let mut clearing = NodeSet(0);
        // Play all swaps and then all steps, so that the branch between the two is predictable.
        for mut same_kind in [NodeSet(swaps), NodeSet(NodeSet::below(self.len).0 & !swaps)] {
            same_kind.retain(
                #[inline(always)]
                |index| {
                    let node = &mut self.nodes[index];
                    node.cuts[..cut_counters].fill(0);
                    node.cutting_rules = CuttingRules::NONE;
                    let parent = &parents.nodes[node.parent].state;
                    node.runs = node.state.set_to_child(context, parent, node.played);
                    node.runs != 0
                },
            );
            clearing.0 |= same_kind.0;
        }
        let mut cleared = clearing;
        while !clearing.is_empty() {
            clearing.retain(
                #[inline(always)]
                |index| {
                    let node = &mut self.nodes[index];
                    let (runs, cutting_rules) = node.state.clear(context, node.runs);
                    node.runs = runs;
                    node.cutting_rules = node.cutting_rules.union(cutting_rules);
                    (node.runs != 0) & cutting_rules.first().is_none()
                },
            );
        }
        let without_clear = NodeSet::below(self.len).0 & !cleared.0;
        cleared.retain(
            #[inline(always)]
            |index| {
                let node = &mut self.nodes[index];
                node.survives(
                    node.cutting_rules.union(node.state.is_too_far(context, moves_left)).first(),
                )
            },
        );
        self.pending = NodeSet(without_clear | cleared.0);
    }

    /// Sets each node's open moves to the legal moves that the quick rules do not prune. Only nodes
    /// with an open move stay pending.
    #[inline(always)]
    pub fn open_moves<S: Simd>(&mut self, context: &MayanContext<S>, moves_left: u32) {
        self.retain(
            #[inline(always)]
            |node| {
                node.open = node.state.board.legal_moves();
                node.prune_moves(context, RuleSelection::Stage(PruningStage::Quick), moves_left)
            },
        );
    }

    /// Prunes the open moves with each rule of a later stage, in one loop for each rule.
    #[inline(always)]
    pub fn prune_moves<S: Simd>(
        &mut self,
        context: &MayanContext<S>,
        stage: PruningStage,
        moves_left: u32,
    ) {
        rules::for_each_in_stage(
            context.on,
            stage,
            moves_left,
            #[inline(always)]
            |selection| {
                self.retain(
                    #[inline(always)]
                    |node| node.prune_moves(context, selection, moves_left),
                )
            },
        );
    }

    #[inline(always)]
    pub fn pending_nodes(&self) -> impl Iterator<Item = &BatchNode> {
        self.pending.map(|index| &self.nodes[index])
    }

    /// Notes that the pending nodes have passed all rules.
    #[inline(always)]
    pub fn mark_expanded(&mut self) {
        self.expanded = self.pending;
    }

    /// How many of the nodes `from..until` have passed all rules. There is at least one such index.
    #[inline(always)]
    pub fn expanded_among(&self, from: u8, until: u8) -> u32 {
        ((self.expanded.0 & NodeSet::below(until).0) >> from).count_ones()
    }

    /// Keeps pending only the nodes that pass the test.
    #[inline(always)]
    pub fn retain(&mut self, mut passes: impl FnMut(&mut BatchNode) -> bool) {
        self.pending.retain(
            #[inline(always)]
            |index| passes(&mut self.nodes[index]),
        );
    }

    /// Cuts the boards that were searched before. It prefetches all table entries first, so that
    /// the cache misses overlap.
    #[inline(always)]
    pub fn drop_seen<S: Simd>(
        &mut self,
        context: &MayanContext<S>,
        stores: &mut RuleStores,
        moves_left: u32,
    ) {
        for index in self.pending {
            self.nodes[index].state.prefetch(context, stores, moves_left);
        }
        self.retain(
            #[inline(always)]
            |node| node.survives(node.state.was_seen(context, stores, moves_left)),
        );
    }

    #[inline(always)]
    pub fn before_expanding<S: Simd>(&mut self, context: &MayanContext<S>) {
        for index in self.pending {
            self.nodes[index].state.before_expanding(context);
        }
    }
}

impl BatchNode {
    /// Prunes the open moves with the selected rules. Returns whether any move stays open.
    #[inline(always)]
    fn prune_moves<S: Simd>(
        &mut self,
        context: &MayanContext<S>,
        selection: RuleSelection,
        moves_left: u32,
    ) -> bool {
        self.open = self.state.prune_moves(
            context,
            selection,
            moves_left,
            self.open,
            #[inline(always)]
            |rule, pruned| self.cuts[rule] += pruned.len() as u8,
        );
        !self.open.is_empty()
    }

    /// Records the cut if a rule has cut this node. Returns whether the node is still alive.
    #[inline(always)]
    pub fn survives(&mut self, cutting_rule: Option<usize>) -> bool {
        // If no rule cut the node, this adds 0 to an arbitrary counter, which avoids a branch.
        let index = cutting_rule.unwrap_or(32) % RuleSet::CAPACITY;
        self.cuts[index] += u8::from(cutting_rule.is_some());
        cutting_rule.is_none()
    }
}
