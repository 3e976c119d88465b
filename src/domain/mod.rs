//! The interface through which commands use a puzzle without knowing its Rust types.
//!
//! A [`Domain`] is one puzzle in one metric. It bundles trait objects for searching, parsing,
//! generating and so on. The [`Registry`] holds every domain of the program.

pub mod all_solutions;
pub mod arrays;
pub mod cases;
pub mod check;
pub mod contest;
mod definition;
pub mod definition_file;
mod engine;
pub mod general;
pub mod generator;
mod instance;
mod model;
pub mod notation;
mod opening;
pub mod recipe;
mod registry;
pub mod variant;
pub mod watch;

pub use definition::{Count, Description, Domain, Vary};
pub use engine::{Engine, Outlook, Upgrade, refuse_weighted_ida_star};
pub use instance::Instance;
pub use model::{Model, Replay, State};
pub use opening::Openers;
pub use registry::{Registry, Script};
