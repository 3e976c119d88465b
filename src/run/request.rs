//! The input and the result of a run.

use std::path::Path;
use std::time::Duration;

use super::experiment::Job;
use super::sink::{Faults, Worker};
use crate::domain::Registry;
use crate::records::shard::Shard;

pub const DEFAULT_NODE_LIMIT: u64 = 100_000_000;

/// The settings that apply to every solve of a run.
#[derive(Clone, Copy)]
pub struct Settings {
    pub repeats: u32,
    pub node_limit: Option<u64>,
    pub time_limit: Option<Duration>,
    pub memory: u64,
}

/// What a run is asked to do.
#[derive(Clone, Copy)]
pub struct RunRequest<'a> {
    pub registry: &'static Registry,
    /// The jobs of the whole dataset, even if only one shard of them is to run.
    pub jobs: &'a [Job<'a>],
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// The worker for the configs that are outside programs.
    pub judge: Option<&'a dyn Worker>,
    /// The files that the request was read from, which the run must not overwrite.
    pub inputs: &'a [&'a Path],
}

/// How many solves or estimates are done, and how many the finished run has.
#[derive(Clone, Copy)]
pub struct Completion {
    pub done: u64,
    pub total: u64,
}

/// The state in which a run ended. The counts include the work of earlier processes.
pub struct RunSummary {
    pub solves: Completion,
    pub estimates: Completion,
    pub faults: Faults,
    /// Whether the run was already finished when this process started.
    pub was_finished: bool,
    /// Whether the run was stopped in work that the counts leave out: its trials or a follow-up.
    pub was_stopped: bool,
}

impl RunSummary {
    pub fn is_finished(&self) -> bool {
        !self.was_stopped
            && self.solves.done == self.solves.total
            && self.estimates.done == self.estimates.total
    }
}
