//! Runs an experiment: solves every instance under every rule set, and writes the results to a
//! folder.
//!
//! A `plan` chooses the rule sets, and `experiment` pairs them with instances as jobs. `execute`
//! splits the jobs into tasks of one solve each, which the `schedule` hands to threads. Rows are
//! appended to the folder's files as they finish, so after an interruption `recovery` can find what
//! is done. A run can also be split into shards, which `merge` joins.
//!
//! Before the solves, `fastest` may choose a set by timed trials. After them, a `follow_up` may run
//! in a subfolder.

pub mod check;
mod estimates;
mod execute;
pub mod experiment;
mod fastest;
mod folder;
mod follow_up;
mod identity;
mod merge;
mod orders;
pub mod plan;
mod probes;
mod recovery;
mod request;
mod rows;
mod schedule;
mod search_worker;
mod shorten;
mod sink;
mod stored;
pub mod sweep;
mod task;

pub use execute::execute;
pub use folder::{awaits_this_command, check_usable};
pub use identity::this_machine;
pub use merge::merge;
pub use request::{DEFAULT_NODE_LIMIT, RunRequest, RunSummary, Settings};
pub use sink::{Faults, RowSink, Worker};
pub use stored::check_stored;
pub use task::Task;
