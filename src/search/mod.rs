//! What every search shares, and IDA* for any puzzle.

pub mod abort;
mod about;
pub mod clock;
mod goal;
pub mod hash;
pub mod ida_star;
mod level;
pub mod memory;
mod meter;
mod moves;
mod node;
pub mod outside;
mod puzzle;
mod query;
mod rule;
pub mod rule_list;
mod rule_set;
pub mod rules;
mod solver;
pub mod space;
pub mod tables;
mod tuples;
pub mod visits;

pub use about::{About, Guarantee};
pub use goal::Goal;
pub use meter::{Answer, Limits, Meter, Outcome, Stop, Tally};
pub use moves::{Move, Moves};
pub use node::{Node, Setting};
pub use puzzle::{Error, Puzzle};
pub use query::{DEFAULT_MEMORY, MAX_LENGTH, Query};
pub use rule::Rule;
pub use rule_set::{BadSet, RuleBook, RuleSet};
pub use solver::Solver;
pub use tuples::Rules;
