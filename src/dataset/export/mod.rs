//! The `export` command, which writes a dataset as tables for machine learning, or as tests for a
//! programming contest.
//!
//! [`Export`] divides the rows into train, validation and test parts, and writes them with a
//! dataset card. [`package::Package`] writes a complete contest problem.

mod card;
mod contents;
pub mod first_moves;
pub mod folder;
pub mod judge;
mod kinship;
mod leaks;
pub mod package;
#[cfg(feature = "parquet")]
mod parquet;
mod rebuilding;
pub mod split;
mod steps;
mod typed;
mod writing;

pub use contents::{Export, ExportRequest, Format};
