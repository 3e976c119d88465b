//! What to search for, and how.

use super::goal::Goal;
use super::meter::Limits;
use super::rule_set::RuleSet;

/// What to search for, and how.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub goal: Goal,
    /// The most moves that a solution may have.
    pub limit: Option<u32>,
    pub rules: RuleSet,
    pub limits: Limits<'a>,
    /// The budget for tables, in bytes.
    pub memory: u64,
    /// Asks for all threads on this one search, and is told each length that it starts on.
    /// Counts and limits are then not exact, so nothing that is measured sets it.
    pub on_all_threads: Option<&'a (dyn Fn(u32) + Sync)>,
}

/// The longest solution that any search looks for.
pub const MAX_LENGTH: u32 = 255;

pub const DEFAULT_MEMORY: u64 = 64 << 20;

impl Query<'_> {
    /// A search on one thread that nothing stops early.
    pub fn new(goal: Goal, limit: Option<u32>, rules: RuleSet) -> Self {
        let limits = Limits::default();
        Self { goal, limit, rules, limits, memory: DEFAULT_MEMORY, on_all_threads: None }
    }
}
