//! The order in which solves are handed out.
//!
//! A worker claims one solve at a time, so a hard one holds up nothing else. All solves of an
//! instance come together, so that drift in the machine's speed touches its sets alike. Blocks of
//! instances come in a shuffled order, so that the work done is a fair sample of the work left.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::seq::SliceRandom;

use super::Job;
use crate::puzzles::random;

const BLOCKS: usize = 4096;

/// One solve.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// Its place among the rows of the finished run: by job, repeat and set.
    pub row: u64,
    pub job: usize,
    /// From 0.
    pub repeat: u32,
    pub config: usize,
}

struct Entry {
    job: u32,
    configs: u32,
    first_row: u64,
}

pub struct Schedule {
    entries: Vec<Entry>,
    repeats: u64,
    len: u64,
    claimed: AtomicU64,
}

impl Schedule {
    pub fn new(jobs: &[Job], repeats: u32) -> Self {
        let (repeats, mut len) = (u64::from(repeats), 0);
        let entry = |(job, Job { lineup, .. }): (u32, &Job)| {
            let entry = Entry { job, configs: lineup.configs.len() as u32, first_row: len };
            len += u64::from(entry.configs) * repeats;
            entry
        };
        let mut entries: Vec<Entry> = (0..).zip(jobs).map(entry).collect();
        let mut turns = Vec::from_iter(0..BLOCKS);
        turns.shuffle(&mut random::stream("schedule", 0, 0, 0));
        let block = jobs.len().div_ceil(BLOCKS).max(16.min(jobs.len() / 256)).max(1);
        entries.sort_by_key(|entry| turns[entry.job as usize / block]);
        Self { entries, repeats, len, claimed: AtomicU64::new(0) }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// One worker's share: each call claims the next solve that no worker has.
    pub fn claims(&self) -> impl Iterator<Item = Task> {
        let (mut place, mut first_ticket) = (0, 0);
        std::iter::from_fn(move || {
            let ticket = self.claimed.fetch_add(1, Relaxed);
            loop {
                let Entry { job, configs, first_row } = *self.entries.get(place)?;
                let (configs, within) = (u64::from(configs), ticket - first_ticket);
                if within < configs * self.repeats {
                    // The sets take turns at going first, when the caches are coldest.
                    let repeat = within / configs;
                    let config = (within + repeat + u64::from(job)) % configs;
                    let row = first_row + repeat * configs + config;
                    return Some(Task {
                        row,
                        job: job as usize,
                        repeat: repeat as u32,
                        config: config as usize,
                    });
                }
                (place, first_ticket) = (place + 1, first_ticket + configs * self.repeats);
            }
        })
    }
}
