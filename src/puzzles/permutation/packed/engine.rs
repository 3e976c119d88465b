//! The general search, with what it cannot know about a permutation puzzle: that its tables depend
//! on the depth, and which rules only slow down a search whose nodes nobody counts.

use std::any::Any;

use anyhow::Result;

use crate::domain::{Engine, State};
use crate::search::row_rule::RowFunction;
use crate::search::tree::Tree;
use crate::search::{About, Answer, MAX_LENGTH, Query, RuleSet, deferred};

/// [`Tables::are_ready`](super::tables::Tables::are_ready).
type AreReady = &'static (dyn Fn(&Query, u32, [bool; 2], bool) -> bool + Send + Sync);

#[derive(Clone, Copy)]
pub struct TieredEngine {
    search: &'static dyn Engine,
    are_ready: AreReady,
    filter_rules: RuleSet,
    pattern_rules: RuleSet,
}

impl TieredEngine {
    pub fn new(search: &'static dyn Engine, are_ready: AreReady) -> Self {
        let rules = search.rules();
        let named =
            |names: &[&str]| (0..rules.len()).filter(|&i| names.contains(&rules[i].name)).collect();
        Self {
            search,
            are_ready,
            filter_rules: named(&["hashed", "inverse"]),
            pattern_rules: named(&["patterns", "inverse", "symmetry", "pathmax"]),
        }
    }

    fn tables_are_ready(&self, query: &Query, length: u32, sets_up: bool) -> bool {
        let kinds = [self.filter_rules, self.pattern_rules]
            .map(|rules| query.rules.common(rules) != RuleSet::NONE);
        kinds == [false; 2] || (self.are_ready)(query, length.min(MAX_LENGTH), kinds, sets_up)
    }
}

impl Engine for TieredEngine {
    fn rules(&self) -> Vec<About> {
        self.search.rules()
    }

    fn search(&self, state: &State, query: &Query) -> Result<Answer> {
        self.search.search(state, query)
    }

    fn erased_heuristic(&self, query: &Query) -> Box<dyn Any> {
        self.search.erased_heuristic(query)
    }

    fn bounds(&self, states: &[State], query: &Query, length: u32) -> Result<Vec<f32>> {
        self.search.bounds(states, query, length)
    }

    fn with_row_rule(&self, function: RowFunction) -> Option<&'static dyn Engine> {
        Some(Box::leak(Box::new(Self { search: self.search.with_row_rule(function)?, ..*self })))
    }

    fn tree<'a>(&'a self, state: &State, query: &Query<'a>) -> Result<Box<dyn Tree + 'a>> {
        self.search.tree(state, query)
    }

    fn lower_bound(&self, state: &State, query: &Query, distance: u32) -> Result<u32> {
        self.search.lower_bound(state, query, distance)
    }

    fn prepare(&self, query: &Query, depth: u32) -> Result<()> {
        self.tables_are_ready(query, depth, true);
        deferred::check()?;
        let rules = query.rules.minus(self.filter_rules).minus(self.pattern_rules);
        self.search.prepare(&Query { rules, ..*query }, depth)
    }

    fn is_prepared(&self, query: &Query, length: u32) -> bool {
        self.tables_are_ready(query, length, false)
    }

    /// A bound reads the tables of the position's own distance.
    fn is_prepared_for_bounds(&self, _: &Query) -> bool {
        true
    }
}
