//! One solve of a run, and whoever carries it out.

use std::time::Duration;

use anyhow::Result;

use super::Outbox;
use super::plan::{Config, Lineup};
use crate::dataset::Instance;
use crate::format::results::{Row, Verdict};

/// Carries out tasks, on all threads at once. Our own rule sets have one. To run an outside
/// program on the same schedule, journal, resuming and shards:
///
/// 1. put a [`Config::outside`] into each puzzle's [`Lineup`], alone or beside rule sets;
/// 2. implement this trait, and name the worker in [`super::Request::outside`];
/// 3. hand the request to `cli::run::run_and_report`, whose status is 1 if any of the program's
///    rows, from this process or an earlier one, is wrong, cut off or crashed.
///
/// ```ignore
/// fn work(&self, task: &Task, outbox: &Outbox) -> Result<()> {
///     let Some(child) = self.start_and_wait(task.instance)? else { return Ok(()) };
///     let row = task.row(Verdict::Crashed, child.cpu, child.wall);
///     outbox.add(task, &Row { reason: "signal 11", peak_memory_bytes: child.memory, ..row });
///     Ok(())
/// }
/// ```
pub trait Worker: Sync {
    /// Adds one row, or none if the run's stop flag interrupted the task, which
    /// the next process then repeats. An error stops the run, and keeps the rows so far.
    fn work(&self, task: &Task, outbox: &Outbox) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub instance: &'a Instance,
    pub lineup: &'a Lineup,
    pub config: &'a Config,
    /// From 0.
    pub repeat: u32,
    /// The places of the instance among the jobs, and of the config in the lineup.
    pub(super) job: usize,
    pub(super) place: usize,
    /// Its place among the rows of the finished run: by job, repeat and config.
    pub(super) number: u64,
}

impl<'a> Task<'a> {
    /// The task's row, with no solution, counts or reason, and not marked wrong.
    pub fn row(&self, outcome: Verdict, cpu: Duration, wall: Duration) -> Row<'a> {
        let Self { instance, lineup, config, repeat, .. } = *self;
        Row {
            id: &instance.id,
            puzzle: instance.puzzle.name(),
            metric: instance.puzzle.metric().unwrap_or_default(),
            depth: instance.claim.depth(),
            limit: instance.limit,
            goal: lineup.book.goal.name(),
            config: &config.name,
            repeat: repeat + 1,
            outcome,
            wrong: 0,
            length: None,
            solution: "",
            nodes: None,
            cpu_ns: cpu.as_nanos() as u64,
            wall_ns: wall.as_nanos() as u64,
            nodes_before_last: None,
            cuts: None,
            reason: "",
            peak_memory_bytes: None,
            label: instance.claim.label(),
        }
    }
}
