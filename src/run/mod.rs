//! Solving every instance under every rule set, and writing a run's folder.

pub mod check;
mod estimates;
mod execute;
pub mod experiment;
mod folder;
mod identity;
mod merge;
mod orders;
mod outbox;
pub mod plan;
mod probes;
mod recovery;
mod request;
mod rows;
mod schedule;
mod solver;
mod stored;
mod task;

pub use execute::execute;
pub use folder::{awaits_this_command, check_usable};
pub use identity::this_machine;
pub use merge::merge;
pub use outbox::{Faults, Outbox, Worker};
pub use request::{DEFAULT_NODE_LIMIT, Ending, Request, Settings};
pub use stored::check_stored;
pub use task::Task;
