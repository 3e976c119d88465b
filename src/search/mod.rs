//! What every puzzle's search shares: goals, limits, counters, rules and answers.

pub mod clock;
pub mod memory;
mod meter;
mod rule;
mod rule_set;

pub use meter::{Limits, Meter, Stop, Tally};
pub use rule::{Guarantee, Rule};
pub use rule_set::{RuleBook, RuleSet, UnknownRule};

/// A move in its puzzle's own numbering. Numbers rise in move order.
pub type Move = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Goal {
    /// The first solution in move order of exactly `limit` moves
    Exact,
    /// The first solution in move order among the shortest, up to `limit` moves
    Shortest,
}

impl Goal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Shortest => "shortest",
        }
    }
}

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

pub const DEFAULT_MEMORY: u64 = 64 << 20;

impl Query<'_> {
    /// A search on one thread that nothing stops early.
    pub fn new(goal: Goal, limit: Option<u32>, rules: RuleSet) -> Self {
        let limits = Limits::default();
        Self { goal, limit, rules, limits, memory: DEFAULT_MEMORY, on_all_threads: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Solved(Vec<Move>),
    NoSolution,
    Stopped(Stop),
}

impl Outcome {
    pub fn solution(&self) -> Option<&[Move]> {
        match self {
            Self::Solved(moves) => Some(moves),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub outcome: Outcome,
    pub tally: Tally,
    /// Nodes of all iterations but the last: the part of the count that owes nothing to luck.
    pub nodes_before_last: u64,
    /// The search waited for a table, so its time says nothing about the search.
    pub set_up_tables: bool,
}
