//! Judging other people's solvers: programs, and files of answers.

mod advice;
mod answers;
mod command;
pub mod launcher;
mod lineup;
mod marks;
pub mod printed;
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
mod workspace;

pub use marks::{Score, score};
pub use program::Terms;
pub use trial::{Entrant, Findings, Trial};
