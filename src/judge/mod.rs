//! Judging other people's solvers: programs, and files of answers.

mod answers;
pub mod launcher;
mod process;
mod program;
pub mod referee;
mod scores;
mod shrink;
mod trial;
mod verdicts;

pub use trial::{Entrant, Trial};
