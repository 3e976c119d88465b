//! One solve of a run.

use std::time::Duration;

use super::experiment::{Config, Experiment};
use crate::domain::Instance;
use crate::records::results::{Row, Verdict};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub instance: &'a Instance,
    pub experiment: &'a Experiment,
    pub config: &'a Config,
    /// From 0.
    pub repeat: u32,
    /// The places of the instance among the jobs, and of the config in the experiment.
    pub(super) job: usize,
    pub(super) place: usize,
    /// Its place among the rows of the finished run: by job, repeat and config.
    pub(super) number: u64,
}

impl<'a> Task<'a> {
    /// The task's row, with no solution, counts or reason, and not marked wrong.
    pub fn row(&self, outcome: Verdict, cpu: Duration, wall: Duration) -> Row<'a> {
        let Self { instance, experiment, config, repeat, .. } = *self;
        Row {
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
        }
    }
}
