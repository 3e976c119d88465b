//! What to search for, and how.

use super::goal::Goal;
use super::meter::{Limits, Outcome, Stop};
use super::rule_set::RuleSet;
use super::setting::SettingValues;

/// What to search for, and how.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub goal: Goal,
    /// The most moves that a solution may have.
    pub limit: Option<u32>,
    pub rules: RuleSet,
    pub limits: Limits<'a>,
    /// The budget for tables, in bytes. A* and beam search get as much again for their positions.
    pub memory: u64,
    pub settings: SettingValues,
    /// Lets the puzzle leave out rules whose tables would take longer to load than the search
    /// takes. Nothing that is measured sets it.
    pub is_quick: bool,
    /// Runs this one search on all threads. The function is called with each iteration's length.
    /// Counts and limits are then not exact, so nothing that is measured sets it.
    pub on_all_threads: Option<&'a (dyn Fn(u32) + Sync)>,
    /// Is called with each iteration's length, on any number of threads.
    pub on_iteration: Option<&'a (dyn Fn(u32) + Sync)>,
}

/// The longest solution that any search looks for.
pub const MAX_LENGTH: u32 = 255;

pub const DEFAULT_MEMORY: u64 = 64 << 20;

impl Query<'_> {
    /// A search on one thread that nothing stops early.
    pub fn new(goal: Goal, limit: Option<u32>, rules: RuleSet) -> Self {
        Self {
            goal,
            limit,
            rules,
            limits: Limits::default(),
            memory: DEFAULT_MEMORY,
            settings: SettingValues::default(),
            is_quick: false,
            on_all_threads: None,
            on_iteration: None,
        }
    }

    /// For a caller that wants the answer, and not the counts.
    pub fn quick(goal: Goal, limit: Option<u32>, rules: RuleSet) -> Self {
        Self { is_quick: true, ..Self::new(goal, limit, rules) }
    }

    /// The same query without its limits and listeners, which may be borrowed.
    pub fn detached(&self) -> Query<'static> {
        let Self { goal, limit, rules, memory, settings, is_quick, .. } = *self;
        Query { memory, settings, is_quick, ..Query::new(goal, limit, rules) }
    }

    /// Tells the caller that the iteration of this length begins.
    pub fn announce(&self, length: u32) {
        for listener in [self.on_iteration, self.on_all_threads].into_iter().flatten() {
            listener(length);
        }
    }

    /// The length of the last iteration, for a search that can go no further than `most` moves.
    pub fn last_length(&self, most: u32) -> u32 {
        most.min(self.limit.unwrap_or(most)).min(self.limits.length.unwrap_or(most))
    }

    /// The outcome of a search that has found no solution of up to `searched` moves.
    pub fn unsolved_within(&self, searched: u32) -> Outcome {
        match self.limit {
            Some(limit) if limit <= searched => Outcome::NoSolution,
            _ => Outcome::Stopped(Stop::LengthLimit(searched)),
        }
    }
}
