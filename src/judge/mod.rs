//! Judging other people's solvers: programs, and files of answers.

mod answers;
pub mod launcher;
mod marks;
mod process;
mod program;
mod reading;
pub mod referee;
mod response;
mod samples;
mod scores;
mod shrink;
mod trial;
mod verdicts;

pub use marks::{Score, score};
pub use trial::{Entrant, Findings, Trial};
