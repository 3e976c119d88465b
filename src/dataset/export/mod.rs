//! Exporting a dataset for training, testing and judging.

mod card;
mod contents;
pub mod first_moves;
pub mod folder;
pub mod judge;
mod kinship;
mod leaks;
pub mod package;
mod parquet;
pub mod split;
mod steps;
mod typed;
mod writing;

pub use contents::{Export, Format, Request};
