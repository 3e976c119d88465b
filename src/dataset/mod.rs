//! Reads, writes, generates, labels, verifies and exports datasets, for any puzzle.
//!
//! A dataset is a list of instances. Each is a position of a puzzle with a label, which says what
//! is proven about the length of its shortest solution.

pub mod batches;
pub mod checkpoint;
pub mod export;
pub mod generate;
pub mod judge_inputs;
pub mod label;
pub mod origin;
pub mod positions;
mod reading;
pub mod suite;
mod test_puzzles;
mod variants;
pub mod verify;
mod writing;

pub use reading::{read, read_with_extras, read_with_titles};
pub use writing::{write, write_definitions, write_with_extras};
