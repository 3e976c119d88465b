//! Tables of any puzzle: pattern databases, setting tables up, and keeping them on disk.

mod abstraction;
mod build;
pub mod cache;
mod pattern_database;
pub mod set_up;

pub use abstraction::{AbstractGraph, Abstraction};
pub use pattern_database::PatternDatabase;
