//! A list of rules that a search calls in order. The list is encoded as a type, such as `(&Undo,
//! (&Transposition, ()))`, so that every call can be inlined and a rule that is off costs only a
//! bit test.
//!
//! A list may be just a part of its puzzle's rules. The parameter `first_index` is the index of the
//! list's first rule among all of them. Returned indices count in the same way.

use super::moves::Moves;
use super::node::{Node, NodeBatch, NodeContext};
use super::puzzle::Puzzle;
use super::rule::Rule;
use super::rule_set::RuleSet;

/// The most positions that a batched rule is asked about at once.
pub const MOST_IN_BATCH: usize = 1 << 15;

/// Replaces `bounds` by a batched rule's bounds for the `states` at these `indices`.
pub fn ask_batch<P: Puzzle>(
    rule: &dyn Rule<P>,
    context: &NodeContext<P>,
    (states, indices): (&[P::State], &[u16]),
    moves_left: u32,
    bounds: &mut Vec<f32>,
) {
    bounds.clear();
    bounds.resize(indices.len(), 0.0);
    let Some(&first) = indices.first() else { return };
    let node = |index: u16| context.node(&states[usize::from(index)], &[], moves_left);
    if !rule.bounds(&NodeBatch { first: node(first), states, parents: &[], indices }, bounds) {
        for (bound, &index) in bounds.iter_mut().zip(indices) {
            *bound = rule.bound_afresh(&node(index)) as f32;
        }
    }
}

/// An action that a search performs with each rule. It is a trait because a closure cannot be
/// generic over the type of the rule.
pub trait RuleVisitor<P: Puzzle> {
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized));
}

pub trait RuleList<P: Puzzle>: Copy + Send + Sync + 'static {
    /// Lets the cube's and Mayan's searches drop the code for user-defined rules at compile time
    /// when there are none.
    const IS_EMPTY: bool = false;

    fn count(&self) -> usize;

    fn get(&self, index: usize) -> &'static dyn Rule<P>;

    /// Calls the visitor with each enabled rule.
    fn visit(&self, first_index: usize, enabled: RuleSet, visitor: &mut impl RuleVisitor<P>);

    fn all(&self) -> impl Iterator<Item = &'static dyn Rule<P>> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// Returns those of the `enabled` rules that are [batched](super::About::batched).
    fn batched(&self, first_index: usize, enabled: RuleSet) -> RuleSet {
        let indices = (first_index..first_index + self.count()).filter(|&index| enabled.has(index));
        indices.filter(|index| self.get(index - first_index).about().is_batched).collect()
    }

    /// Asks the `batched` rules about all these positions at once. Returns for each position the first
    /// rule whose bound exceeds the moves left.
    fn cuts_in_batch(
        &self,
        first_index: usize,
        batched: RuleSet,
        context: &NodeContext<P>,
        (states, moves_left): (&[P::State], u32),
    ) -> Vec<Option<usize>> {
        let mut cuts = vec![None; states.len()];
        let mut bounds = Vec::new();
        for rule in batched.iter() {
            for (states, cuts) in states.chunks(MOST_IN_BATCH).zip(cuts.chunks_mut(MOST_IN_BATCH)) {
                let uncut = (0..states.len() as u16).filter(|&at| cuts[usize::from(at)].is_none());
                let indices = Vec::from_iter(uncut);
                let asked = self.get(rule - first_index);
                ask_batch(asked, context, (states, &indices), moves_left, &mut bounds);
                for (&index, &bound) in indices.iter().zip(&bounds) {
                    cuts[usize::from(index)] = (bound > moves_left as f32).then_some(rule);
                }
            }
        }
        cuts
    }

    /// Returns the first rule that skips the iteration.
    fn skips(&self, first_index: usize, enabled: RuleSet, start: &Node<P>) -> Option<usize> {
        (first_index..first_index + self.count()).find(|&rule_index| {
            enabled.has(rule_index) && self.get(rule_index - first_index).skips_iteration(start)
        })
    }

    /// Returns the first rule whose bound exceeds the moves left.
    #[inline(always)]
    fn finds_too_far(&self, first_index: usize, enabled: RuleSet, node: &Node<P>) -> Option<usize> {
        self.finds_bound_above(node.left, first_index, enabled, node)
    }

    /// Returns the first rule whose bound exceeds `highest`.
    #[inline(always)]
    fn finds_bound_above(
        &self,
        highest: u32,
        first_index: usize,
        enabled: RuleSet,
        node: &Node<P>,
    ) -> Option<usize> {
        let mut visitor = FindCuttingRule { node, highest, cut_by: None };
        self.visit(first_index, enabled, &mut visitor);
        visitor.cut_by
    }

    /// Returns the `open` moves that no rule prunes. It calls `on_cuts` with each rule and the
    /// moves that it pruned.
    #[inline(always)]
    fn open_moves(
        &self,
        first_index: usize,
        enabled: RuleSet,
        node: &Node<P>,
        open: Moves,
        on_cuts: impl FnMut(usize, Moves),
    ) -> Moves {
        let mut visitor = KeepOpenMoves { node, open, on_cuts };
        self.visit(first_index, enabled, &mut visitor);
        visitor.open
    }
}

struct FindCuttingRule<'a, P: Puzzle> {
    node: &'a Node<'a, P>,
    highest: u32,
    cut_by: Option<usize>,
}

impl<P: Puzzle> RuleVisitor<P> for FindCuttingRule<'_, P> {
    #[inline(always)]
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized)) {
        let node = self.node;
        if self.cut_by.is_none() && rule.bound(&node.with_memo(rule.memo(node))) > self.highest {
            self.cut_by = Some(rule_index);
        }
    }
}

struct KeepOpenMoves<'a, P: Puzzle, F> {
    node: &'a Node<'a, P>,
    open: Moves,
    on_cuts: F,
}

impl<P: Puzzle, F: FnMut(usize, Moves)> RuleVisitor<P> for KeepOpenMoves<'_, P, F> {
    #[inline(always)]
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized)) {
        let pruned = rule.bars(&self.node.with_memo(rule.memo(self.node))) & self.open;
        (self.on_cuts)(rule_index, pruned);
        self.open = self.open - pruned;
    }
}

impl<P: Puzzle> RuleList<P> for () {
    const IS_EMPTY: bool = true;

    #[inline(always)]
    fn count(&self) -> usize {
        0
    }

    fn get(&self, _: usize) -> &'static dyn Rule<P> {
        unreachable!("an empty list")
    }

    #[inline(always)]
    fn visit(&self, _: usize, _: RuleSet, _: &mut impl RuleVisitor<P>) {}
}

/// A single rule is a list of length one.
impl<P: Puzzle, R: Rule<P>> RuleList<P> for &'static R {
    #[inline(always)]
    fn count(&self) -> usize {
        1
    }

    fn get(&self, _: usize) -> &'static dyn Rule<P> {
        *self
    }

    #[inline(always)]
    fn visit(&self, rule_index: usize, enabled: RuleSet, visitor: &mut impl RuleVisitor<P>) {
        if enabled.has(rule_index) {
            visitor.visit(rule_index, *self);
        }
    }
}

/// A pair of lists is their concatenation.
impl<P: Puzzle, A: RuleList<P>, B: RuleList<P>> RuleList<P> for (A, B) {
    const IS_EMPTY: bool = A::IS_EMPTY && B::IS_EMPTY;

    #[inline(always)]
    fn count(&self) -> usize {
        self.0.count() + self.1.count()
    }

    fn get(&self, index: usize) -> &'static dyn Rule<P> {
        match index.checked_sub(self.0.count()) {
            None => self.0.get(index),
            Some(index_in_second) => self.1.get(index_in_second),
        }
    }

    #[inline(always)]
    fn visit(&self, first_index: usize, enabled: RuleSet, visitor: &mut impl RuleVisitor<P>) {
        self.0.visit(first_index, enabled, visitor);
        self.1.visit(first_index + self.0.count(), enabled, visitor);
    }
}

/// Rules whose number or types are known only at run time. They are called through pointers.
pub type Dynamic<P> = &'static [&'static dyn Rule<P>];

impl<P: Puzzle> RuleList<P> for Dynamic<P> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }

    fn get(&self, index: usize) -> &'static dyn Rule<P> {
        self[index]
    }

    #[inline(always)]
    fn visit(&self, first_index: usize, enabled: RuleSet, visitor: &mut impl RuleVisitor<P>) {
        for (rule_index, &rule) in
            (first_index..).zip(*self).filter(|(rule_index, _)| enabled.has(*rule_index))
        {
            visitor.visit(rule_index, rule);
        }
    }
}
