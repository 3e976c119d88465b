//! A task: the unit of work of a run, which is one solve of one instance under one config.

use std::time::Duration;

use super::experiment::{Config, Experiment};
use crate::domain::Instance;
use crate::records::results::{ResultRow, Verdict};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub instance: &'a Instance,
    pub experiment: &'a Experiment,
    pub config: &'a Config,
    /// Which repetition of the solve this is, starting at 0.
    pub repeat: u32,
    /// The index of the instance among the run's jobs.
    pub(super) job: usize,
    /// The index of the config in the experiment.
    pub(super) config_index: usize,
    /// The index of its row in the finished run, whose rows are sorted by job, repeat and config.
    pub(super) number: u64,
}

impl<'a> Task<'a> {
    /// The task's row, with no solution, counts or reason, and not marked wrong.
    pub fn row(&self, outcome: Verdict, cpu: Duration, wall: Duration) -> ResultRow<'a> {
        let Self { instance, experiment, config, repeat, .. } = *self;
        ResultRow {
            id: &instance.id,
            puzzle: instance.puzzle.name,
            metric: instance.puzzle.metric.unwrap_or_default(),
            depth: instance.claim.depth(),
            limit: instance.limit,
            goal: experiment.book.goal.name(),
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
            expanded: None,
            stored: None,
        }
    }
}
