//! Judging other people's solvers: programs, and files of answers.

pub mod answers;
pub mod launcher;
mod process;
pub mod program;
mod referee;
pub mod scores;
pub mod shrink;
#[cfg(test)]
mod traps;
pub mod verdicts;

pub use referee::Referee;
