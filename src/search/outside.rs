//! The outside rules within a tuned search. With an empty list, all of this compiles to nothing.

use super::moves::{Move, Moves};
use super::node::Setting;
use super::puzzle::Puzzle;
use super::query::Query;
use super::rule_list::RuleList;
use super::rule_set::RuleSet;

pub struct Outside<P: 'static, L> {
    setting: Setting<P>,
    rules: L,
    /// The number of built-in rules, which come first.
    first: usize,
    on: RuleSet,
}

impl<P, L: Copy> Clone for Outside<P, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, L: Copy> Copy for Outside<P, L> {}

impl<P: Puzzle, L: RuleList<P>> Outside<P, L> {
    #[inline(always)]
    pub fn new(puzzle: &'static P, rules: L, first: usize, query: &Query) -> Self {
        let on = (first..first + rules.count()).filter(|&place| query.rules.has(place)).collect();
        Self { setting: Setting::new(puzzle, query), rules, first, on }
    }

    /// If not, there is no need to put a node into the form that they read.
    #[inline(always)]
    pub fn are_on(&self) -> bool {
        !L::IS_EMPTY && self.on != RuleSet::NONE
    }

    #[inline(always)]
    pub fn skips_length(&self, start: &P::State, length: u32) -> Option<usize> {
        let start = self.setting.node(start, &[], length);
        if self.are_on() && length > 0 {
            self.rules.skips(self.first, self.on, &start)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn finds_too_far(&self, state: &P::State, path: &[Move], left: u32) -> Option<usize> {
        let node = self.setting.node(state, path, left);
        self.rules.finds_too_far(self.first, self.on, &node)
    }

    /// The `open` moves that no rule bars. `on_cuts` hears which rule barred which.
    #[inline(always)]
    pub fn open_moves(
        &self,
        (state, path, left): (&P::State, &[Move], u32),
        open: Moves,
        on_cuts: impl FnMut(usize, Moves),
    ) -> Moves {
        let node = self.setting.node(state, path, left);
        self.rules.open_moves(self.first, self.on, &node, open, on_cuts)
    }
}
