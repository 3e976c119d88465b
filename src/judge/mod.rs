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

use crate::format::results::{Row, Verdict};
use crate::run::{Outbox, Task};
use process::Execution;
use referee::Ruling;

pub use referee::Referee;

fn record(task: &Task, ruling: &Ruling, execution: Option<&Execution>, outbox: &Outbox) {
    let (cpu, wall) =
        execution.map(|execution| (execution.cpu, execution.wall)).unwrap_or_default();
    let row = Row {
        wrong: (ruling.verdict == Verdict::WrongAnswer).into(),
        length: ruling.moves.as_ref().map(|moves| moves.len() as u32),
        solution: &task.instance.puzzle.moves_text(ruling.moves.as_deref().unwrap_or_default()),
        reason: &ruling.reason,
        peak_memory_bytes: execution.map(|execution| execution.peak_memory_bytes),
        ..task.row(ruling.verdict, cpu, wall)
    };
    outbox.add(task, &row);
}
