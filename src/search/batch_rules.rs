//! Applies the rules to a batch of nodes of the general search (`ida_star`).
//!
//! Each rule is asked about the whole batch at once, in loops that do not branch on its answers. So
//! the processor mispredicts few branches and can overlap table lookups, and a rule that is off
//! costs one test per batch.

use super::level::{CAPACITY, ChildBatch, LevelView, NodeIndex, RuleResults, slot};
use super::moves::Moves;
use super::node::{Node, NodeBatch, NodeContext};
use super::puzzle::Puzzle;
use super::rule::Rule;
use super::rule_list::RuleVisitor;
use super::store::Store;
use crate::simd::Simd;

/// Nodes of one level that are expanded together.
pub struct ParentBatch<'a, S, P: Puzzle> {
    pub s: S,
    pub context: NodeContext<P>,
    /// The level that holds the parents of these nodes. For the start, which has no parent, it is
    /// the start's own level.
    pub above: LevelView<'a, P::State>,
    /// The level that holds these nodes.
    pub nodes: LevelView<'a, P::State>,
    /// Each rule's results for that level.
    pub results: &'a [RuleResults],
    /// The nodes of that level that belong to the batch.
    pub indices: &'a [NodeIndex],
    pub moves_left: u32,
}

/// Removes the moves that each rule prunes from the `open` moves of a batch.
pub struct PruneBatchMoves<'a, S, P: Puzzle> {
    pub batch: &'a ParentBatch<'a, S, P>,
    pub open: &'a mut [Moves],
    pub cuts: &'a mut [u64],
}

impl<S: Simd, P: Puzzle> RuleVisitor<P> for PruneBatchMoves<'_, S, P> {
    #[inline(always)]
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized)) {
        let ParentBatch { context, above, nodes, results, indices, moves_left, .. } = *self.batch;
        let memos = &results[rule_index].memos;
        let mut count = 0;
        for (&index, open) in indices.iter().zip(&mut *self.open) {
            let node = context.node(nodes.state(index), nodes.path(index), moves_left);
            let parent = Some(above.state(nodes.parent(index)));
            let pruned = *open & rule.bars(&Node { parent, memo: memos[slot(index)], ..node });
            *open = *open - pruned;
            count += pruned.len();
        }
        self.cuts[rule_index] += count as u64;
    }
}

/// Removes the children that each rule cuts from `survivors`.
pub struct CutChildren<'a, 'b, S, P: Puzzle> {
    pub batch: &'b ParentBatch<'b, S, P>,
    pub children: LevelView<'b, P::State>,
    pub child_count: usize,
    /// The results of the rules that are yet to be visited. Each visit splits its own off the
    /// front, so that `survivors` can borrow from them.
    pub results: &'a mut [RuleResults],
    pub survivors: &'a [NodeIndex],
    /// A child is cut if a bound exceeds this. Without a weight, it is the child's moves left.
    pub highest_bound: f32,
    pub store: &'b mut Store<P>,
    pub cuts: &'b mut [u64],
}

impl<S: Simd, P: Puzzle> RuleVisitor<P> for CutChildren<'_, '_, S, P> {
    #[inline(always)]
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized)) {
        let skipped = self.batch.results.len() - self.results.len();
        let (rule_results, later) = std::mem::take(&mut self.results)[rule_index - skipped..]
            .split_first_mut()
            .expect("each rule's results");
        self.store.rule = rule_index;
        self.batch.s.enter(
            #[inline(always)]
            || self.examine(rule, &self.batch.results[rule_index].memos, rule_results),
        );
        let survivors = rule_results.survivors(self.survivors);
        self.cuts[rule_index] += (self.survivors.len() - survivors.len()) as u64;
        self.survivors = survivors;
        self.results = later;
    }
}

impl<S: Simd, P: Puzzle> CutChildren<'_, '_, S, P> {
    /// Computes one rule's memos for the surviving children, and records which of them it does not
    /// cut.
    #[inline(always)]
    fn examine(
        &mut self,
        rule: &(impl Rule<P> + ?Sized),
        memos_above: &[u64; CAPACITY],
        rule_results: &mut RuleResults,
    ) {
        let ParentBatch { context, nodes: parents, moves_left, .. } = *self.batch;
        let children = self.children;
        let survivors = self.survivors;
        let highest_bound = self.highest_bound;
        let store = &mut *self.store;
        let node =
            |index| context.node(children.state(index), children.path(index), moves_left - 1);
        let parent_and_child = |index| {
            let parent = children.parent(index);
            let before = context.node(parents.state(parent), parents.path(parent), moves_left);
            (before.with_memo(memos_above[slot(parent)]), node(index))
        };
        let Some(&first) = survivors.first() else {
            rule_results.passed_count = None;
            return;
        };
        let batch = ChildBatch {
            first: node(first),
            indices: survivors,
            children,
            parents,
            parent_memos: memos_above,
            visits: &store.visits,
        };
        if rule.memos_after(&batch, &mut rule_results.memos) {
            rule_results.has_memos = true;
        } else {
            // Skip the leading children whose memo is 0. This loop has no side effects, so for a rule
            // without memos the compiler removes both it and the loop that stores the memos.
            let mut rest = survivors;
            while let [index, later @ ..] = rest
                && let (parent, child) = parent_and_child(*index)
                && rule.memo_after(&parent, &child) == 0
            {
                rest = later;
            }
            if rule_results.has_memos && rest.len() < survivors.len() {
                rule_results.memos[..self.child_count].fill(0);
            }
            rule_results.has_memos |= !rest.is_empty();
            for &index in rest {
                let (parent, child) = parent_and_child(index);
                rule_results.memos[slot(index)] = rule.memo_after(&parent, &child);
            }
        }

        let bounds = &mut [0.0; CAPACITY][..survivors.len().min(CAPACITY)];
        let (states, parents) = children.states_and_parents(self.child_count);
        let batch = NodeBatch { first: node(first), states, parents, indices: survivors };
        let has_bounds = rule.bounds(&batch, bounds);
        let RuleResults { memos, passed, passed_count, .. } = rule_results;
        let mut is_cut = |position: usize, index: NodeIndex| {
            let child = node(index).with_memo(memos[slot(index)]);
            let is_too_far = match has_bounds {
                true => bounds[position] > highest_bound,
                false => rule.bound(&child) > highest_bound as u32,
            };
            is_too_far || (!has_bounds || store.is_stateful()) && rule.has_seen(&child, store)
        };
        // Look for the first cut. For a rule that cuts no node, the compiler removes all of this.
        let mut rest = survivors.iter().copied().enumerate();
        *passed_count = rest.position(|(position, index)| is_cut(position, index));
        if let Some(count) = passed_count {
            let mut kept = *count;
            passed[..kept].copy_from_slice(&survivors[..kept]);
            for (position, index) in rest {
                passed[kept % CAPACITY] = index;
                kept += usize::from(!is_cut(position, index));
            }
            *count = kept;
        }
    }
}
