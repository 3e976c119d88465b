//! The general search: IDA* for any `Puzzle`, with any of its rules switched on. The sliding tiles
//! and user-defined puzzles use it.
//!
//! This file sets a solve up, and `running` searches.

mod running;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use super::about::About;
use super::expander::Expander;
use super::goal::Goal;
use super::level::{SearchLevel, max_batch_size};
use super::meter::{Answer, Meter};
use super::node::NodeContext;
use super::puzzle::Puzzle;
use super::query::Query;
use super::rule::Rule;
use super::rule_list::{Dynamic, RuleList};
use super::rule_set::{RuleBook, RuleSet};
use super::setting::Setting;
use super::slow_rules::SlowRules;
use super::store::Store;
use super::tree::{self, Tree};
use crate::simd::dispatch;
use running::RunningSearch;

pub struct IdaStar<P: Puzzle, L> {
    pub puzzle: &'static P,
    /// The rules that are compiled into the search, and then those that were added at run time.
    pub rules: (L, Dynamic<P>),
    abouts: &'static [About],
    /// The rules whose cuts depend on the nodes visited earlier.
    stateful: RuleSet,
    batched: RuleSet,
    pub slow_rules: SlowRules,
    move_count: usize,
    /// The buffers of finished searches, kept for reuse.
    spare_buffers: Mutex<Vec<SearchBuffers<P>>>,
}

struct SearchBuffers<P: Puzzle> {
    levels: Vec<SearchLevel<P::State>>,
    store: Store<P>,
}

impl<P: Puzzle, L: RuleList<P>> IdaStar<P, L> {
    pub fn new(puzzle: &'static P, rules: L) -> Self {
        Self::with_added(puzzle, (rules, &[]))
    }

    fn with_added(puzzle: &'static P, rules: (L, Dynamic<P>)) -> Self {
        let abouts = &*Vec::from_iter(rules.all().map(|rule| rule.about())).leak();
        // Registration refuses more rules than a set can hold.
        let book =
            RuleBook::new(&abouts[..abouts.len().min(RuleSet::CAPACITY)], None, Goal::Shortest);
        Self {
            puzzle,
            rules,
            abouts,
            stateful: book.select_any(|rule| rule.is_stateful),
            batched: book.select_any(|rule| rule.is_batched),
            slow_rules: SlowRules::new(abouts, &|length| puzzle.slow_rules(length)),
            move_count: puzzle.move_names().len(),
            spare_buffers: Mutex::default(),
        }
    }

    /// The same search with one more rule. The two share their tables.
    pub fn with_rule(&self, rule: &'static dyn Rule<P>) -> Self {
        Self::with_added(self.puzzle, (self.rules.0, [self.rules.1, &[rule]].concat().leak()))
    }

    pub fn solve(&self, start: &P::State, query: &Query) -> Answer {
        let spare_buffers = || self.spare_buffers.lock().expect("no panic under this lock");
        let new_buffers = || SearchBuffers { levels: Vec::new(), store: Store::new(self.stateful) };
        let SearchBuffers { mut levels, store } = spare_buffers().pop().unwrap_or_else(new_buffers);
        let weight = query.settings.get(&Setting::WEIGHT);
        let is_unsound = |rule: usize| !self.abouts[rule].shortest.is_sound();
        let is_batched = !query.is_quick && query.rules.common(self.batched) != RuleSet::NONE;
        let mut search = RunningSearch {
            context: NodeContext::new(self.puzzle, query),
            rules: self.rules,
            abouts: self.abouts,
            slow_rules: &self.slow_rules,
            enabled: query.rules,
            solved: self.puzzle.solved(),
            may_solve_early: query.goal == Goal::Shortest
                && (weight > 1.0 || query.rules.iter().any(is_unsound)),
            weight: weight as f32,
            move_count: self.move_count,
            min_batch_size: if is_batched { max_batch_size(self.move_count) } else { 1 },
            max_batch_size: max_batch_size(self.move_count),
            meter: Meter::new(query.limits),
            store,
            moves_to_end: Vec::new(),
        };
        if is_batched {
            search.meter.poll_often();
        }
        if query.rules.common(self.stateful) != RuleSet::NONE {
            let bytes = query.settings.given_whole(&Setting::TRANSPOSITION);
            search.store.visits.clear(self.puzzle, bytes);
        }
        let outcome = dispatch!(|s| search.deepen(s, &mut levels, start, query));
        search.store.drop_values();
        spare_buffers().push(SearchBuffers { levels, store: search.store });
        search.meter.finish(outcome)
    }

    pub fn tree<'a>(&self, start: P::State, query: &Query<'a>) -> Box<dyn Tree + 'a> {
        let context = NodeContext::new(self.puzzle, query);
        tree::of(Expander::new(context, self.rules, query, start))
    }
}
