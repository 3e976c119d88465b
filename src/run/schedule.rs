//! Numbers the solves of a run, and hands them out to threads.
//!
//! A thread claims one solve at a time, so a hard one holds up nothing else. All solves of an
//! instance are handed out together, so that drift in the machine's speed affects its rule sets
//! alike. Blocks of instances come in a shuffled order, so that the work done predicts the time
//! remaining.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::experiment::Job;
use super::task::Task;
use crate::random;
use crate::records::shard::Shard;
use crate::sorting;

/// The jobs are shuffled in at most this many blocks.
const BLOCKS: usize = 4096;

/// The indices of the jobs, sorted by puzzle, depth and limit. Shard i takes every n-th of them, so
/// all shards get equally many instances of each kind, give or take one.
pub fn jobs_by_difficulty(jobs: &[Job]) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..jobs.len());
    sorting::by_key(&mut indices, |&index| {
        let instance = jobs[index].instance;
        (instance.puzzle.name, instance.puzzle.metric, instance.claim.depth(), instance.limit)
    });
    indices
}

/// The indices of a shard's jobs, in the dataset's order.
pub fn shard_jobs(by_difficulty: &[usize], shard: Shard) -> Vec<usize> {
    let assigned = (0..).map_while(|nth| by_difficulty.get(shard.item(nth) as usize));
    let mut indices: Vec<usize> = assigned.copied().collect();
    indices.sort_unstable();
    indices
}

/// Picks up to `most` items at even intervals.
pub fn evenly_spaced<T: Copy>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|step| items[step * items.len() / count]).collect()
}

/// Numbers the solves of some jobs in the order of their rows in the finished run.
pub struct Numbering<'a> {
    pub jobs: &'a [Job<'a>],
    pub repeats: u32,
    /// The number of each job's first solve, followed by the total.
    starts: Vec<u64>,
}

impl<'a> Numbering<'a> {
    pub fn new(jobs: &'a [Job<'a>], repeats: u32) -> Self {
        let ends = jobs.iter().scan(0, |end, job| {
            *end += job.experiment.configs.len() as u64 * u64::from(repeats);
            Some(*end)
        });
        Self { jobs, repeats, starts: std::iter::once(0).chain(ends).collect() }
    }

    pub fn len(&self) -> u64 {
        self.starts[self.jobs.len()]
    }

    pub fn of_job(&self, job: usize) -> Range<u64> {
        self.starts[job]..self.starts[job + 1]
    }

    pub fn task(&self, job: usize, repeat: u32, config_index: usize) -> Task<'a> {
        let Job { instance, experiment } = self.jobs[job];
        let number =
            self.starts[job] + (repeat as usize * experiment.configs.len() + config_index) as u64;
        Task {
            instance,
            experiment,
            config: &experiment.configs[config_index],
            repeat,
            job,
            config_index,
            number,
        }
    }
}

/// A set of solve numbers, stored as bits.
#[derive(Default)]
pub struct SolveSet(Vec<u64>);

impl SolveSet {
    pub fn contains(&self, number: u64) -> bool {
        self.0.get((number / 64) as usize).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub fn insert(&mut self, number: u64) {
        let word = (number / 64) as usize;
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= 1 << (number % 64);
    }
}

/// Counts the solves claimed so far. It has a cache line of its own, since every thread writes to
/// it.
#[repr(align(128))]
struct TicketCounter(AtomicU64);

pub struct Schedule<'a> {
    numbering: &'a Numbering<'a>,
    done: SolveSet,
    /// The jobs that have unfinished solves, in the order in which they are handed out.
    order: Vec<u32>,
    tickets: TicketCounter,
}

impl<'a> Schedule<'a> {
    pub fn new(numbering: &'a Numbering<'a>, done: SolveSet) -> Self {
        let jobs = numbering.jobs.len();
        let block = jobs.div_ceil(BLOCKS).max(16.min(jobs / 256)).max(1);
        let mut starts = Vec::from_iter((0..jobs).step_by(block));
        starts.shuffle(&mut random::stream("schedule", 0, 0, 0));
        let order = (starts.into_iter().flat_map(|start| start..jobs.min(start + block)))
            .filter(|&job| !numbering.of_job(job).all(|number| done.contains(number)))
            .map(|job| job as u32)
            .collect();
        Self { numbering, done, order, tickets: TicketCounter(AtomicU64::new(0)) }
    }

    /// The tasks for one thread. Each step claims the next solve that no thread has taken.
    pub fn claims(&self) -> impl Iterator<Item = Task<'a>> {
        let mut position = 0;
        let mut first_ticket = 0;
        let mut shuffled_for = None;
        let mut config_order = Vec::new();
        let claim = move || {
            let ticket = self.tickets.0.fetch_add(1, Relaxed);
            loop {
                let job = *self.order.get(position)? as usize;
                let configs = self.numbering.jobs[job].experiment.configs.len() as u64;
                let within = ticket - first_ticket;
                let solves = configs * u64::from(self.numbering.repeats);
                if within < solves {
                    let repeat = (within / configs) as u32;
                    if shuffled_for != Some((job, repeat)) {
                        shuffled_for = Some((job, repeat));
                        shuffle_sets(&mut config_order, configs as usize, job, repeat);
                    }
                    let config_index = config_order[(within % configs) as usize];
                    return Some(self.numbering.task(job, repeat, config_index));
                }
                position += 1;
                first_ticket += solves;
            }
        };
        std::iter::from_fn(claim).filter(|task| !self.done.contains(task.number))
    }
}

/// Shuffles the order of a job's sets. A solve warms the caches for the next, so a fixed order
/// would favor some sets.
fn shuffle_sets(config_order: &mut Vec<usize>, sets: usize, job: usize, repeat: u32) {
    config_order.clear();
    config_order.extend(0..sets);
    if sets > 1 {
        config_order
            .shuffle(&mut random::Random::seed_from_u64((job as u64) << 32 | u64::from(repeat)));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_set_follows_every_other() {
        let mut config_order = Vec::new();
        let mut neighbors = HashSet::new();
        for job in 0..200 {
            shuffle_sets(&mut config_order, 6, job, 0);
            neighbors.extend(config_order.windows(2).map(|pair| (pair[0], pair[1])));
        }
        assert_eq!(neighbors.len(), 6 * 5);
    }
}
