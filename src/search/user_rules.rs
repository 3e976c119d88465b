//! Runs user-defined rules inside the specialized searches of the cube and Mayan. If the list of
//! rules is empty, all of this compiles to nothing.

use super::moves::{Move, Moves};
use super::node::NodeContext;
use super::puzzle::Puzzle;
use super::query::Query;
use super::rule_list::RuleList;
use super::rule_set::RuleSet;

/// The user-defined rules of one search. Its methods identify a rule by its index among all rules
/// of the puzzle.
pub struct UserRules<P: 'static, L> {
    context: NodeContext<P>,
    rules: L,
    /// The index of the first user-defined rule. The built-in rules come before it.
    first_index: usize,
    enabled: RuleSet,
    /// Those of the enabled rules whose bounds only [`cuts_in_batch`](Self::cuts_in_batch) asks.
    batched: RuleSet,
}

impl<P, L: Copy> Clone for UserRules<P, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, L: Copy> Copy for UserRules<P, L> {}

impl<P: Puzzle, L: RuleList<P>> UserRules<P, L> {
    #[inline(always)]
    pub fn new(puzzle: &'static P, rules: L, first_index: usize, query: &Query) -> Self {
        let mut enabled: RuleSet = (first_index..first_index + rules.count())
            .filter(|&rule| query.rules.has(rule))
            .collect();
        let mut batched = rules.batched(first_index, enabled);
        if query.is_quick {
            enabled = enabled.minus(std::mem::take(&mut batched));
        }
        Self { context: NodeContext::new(puzzle, query), rules, first_index, enabled, batched }
    }

    #[inline(always)]
    pub fn has_batched(&self) -> bool {
        !L::IS_EMPTY && self.batched != RuleSet::NONE
    }

    /// Returns for each position the first batched rule whose bound exceeds the moves left. The list is
    /// empty if no such rule is on.
    #[inline(always)]
    pub fn cuts_in_batch(
        &self,
        states: impl Iterator<Item = P::State>,
        moves_left: u32,
    ) -> Vec<Option<usize>> {
        if !self.has_batched() {
            return Vec::new();
        }
        let batch = (&Vec::from_iter(states)[..], moves_left);
        self.rules.cuts_in_batch(self.first_index, self.batched, &self.context, batch)
    }

    /// Returns whether any user-defined rule is on. If none is, the caller need not convert its
    /// nodes to the public form that these rules read.
    #[inline(always)]
    pub fn are_on(&self) -> bool {
        !L::IS_EMPTY && self.enabled != RuleSet::NONE
    }

    /// Returns the first rule that skips the iteration of this length.
    #[inline(always)]
    pub fn skips_length(&self, start: &P::State, length: u32) -> Option<usize> {
        let start = self.context.node(start, &[], length);
        if self.are_on() && length > 0 {
            self.rules.skips(self.first_index, self.enabled, &start)
        } else {
            None
        }
    }

    /// Returns the first rule whose bound exceeds the moves left, among those that are not batched.
    #[inline(always)]
    pub fn finds_too_far(&self, state: &P::State, path: &[Move], moves_left: u32) -> Option<usize> {
        let node = self.context.node(state, path, moves_left);
        self.rules.finds_too_far(self.first_index, self.enabled.minus(self.batched), &node)
    }

    /// Returns the `open` moves that no rule prunes. It calls `on_cuts` with each rule and the
    /// moves that it pruned.
    #[inline(always)]
    pub fn open_moves(
        &self,
        (state, path, moves_left): (&P::State, &[Move], u32),
        open: Moves,
        on_cuts: impl FnMut(usize, Moves),
    ) -> Moves {
        let node = self.context.node(state, path, moves_left);
        self.rules.open_moves(self.first_index, self.enabled, &node, open, on_cuts)
    }
}
