//! What a run is asked to do, and how it ended.

use std::path::Path;
use std::time::Duration;

use super::experiment::Job;
use super::outbox::{Faults, Worker};
use crate::domain::Registry;
use crate::records::shard::Shard;

pub const DEFAULT_NODE_LIMIT: u64 = 100_000_000;

#[derive(Clone, Copy)]
pub struct Settings {
    pub repeats: u32,
    pub node_limit: Option<u64>,
    pub time_limit: Option<Duration>,
    pub memory: u64,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub registry: &'static Registry,
    /// Of the whole dataset, also for a shard.
    pub jobs: &'a [Job<'a>],
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// Gets the tasks of the configs that are outside programs.
    pub outside: Option<&'a dyn Worker>,
    /// The files that the request was read from.
    pub inputs: &'a [&'a Path],
}

pub struct Ending {
    /// Of all rows in the folder, those of earlier processes too.
    pub done: u64,
    pub faults: Faults,
    /// How many the finished run has.
    pub solves: u64,
    /// The same two numbers for estimates.
    pub estimates: (u64, u64),
    /// There was nothing left to do.
    pub was_finished: bool,
}

impl Ending {
    pub fn is_finished(&self) -> bool {
        self.done == self.solves && self.estimates.0 == self.estimates.1
    }
}
