//! Solving every instance under every rule set, and writing a run's folder.

pub mod check;
mod folder;
mod identity;
mod journal;
mod merge;
mod outbox;
pub mod plan;
mod progress;
mod recovery;
mod schedule;
mod solver;
mod task;

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanCount;

use crate::dataset::Instance;
use crate::format::shard::Shard;
use crate::terminal::{counted, note, warn};
use folder::Folder;
use journal::Journal;
use plan::Lineup;
use progress::Progress;
use recovery::Recovery;
use schedule::{Numbering, Schedule};
use solver::Solver;

pub use folder::{awaits_this_command, check_usable};
pub use identity::this_machine;
pub use merge::merge;
pub use outbox::{Counts, Outbox};
pub use task::{Task, Worker};

/// How often finished rows go to disk.
pub const FLUSH_INTERVAL: Duration = Duration::from_millis(200);
/// How often they are forced out of the system's cache, and the manifest is brought up to date.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);
pub const DEFAULT_NODE_LIMIT: u64 = 100_000_000;

/// An instance and the rule sets to solve it under.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub instance: &'a Instance,
    pub lineup: &'a Lineup,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub repeats: u32,
    pub node_limit: Option<u64>,
    pub time_limit: Option<Duration>,
    pub memory: u64,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Of the whole dataset, also for a shard.
    pub jobs: &'a [Job<'a>],
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// Gets the tasks of the configs that are outside programs.
    pub outside: Option<&'a dyn Worker>,
}

pub struct Ending {
    /// Of all rows in the folder, those of earlier processes too.
    pub counts: Counts,
    /// How many the finished run has.
    pub solves: u64,
    /// There was nothing left to do.
    pub was_finished: bool,
}

/// Starts the run in `path` or continues it, until all is done or `stop` is set.
pub fn execute(request: Request, path: &Path, stop: &AtomicBool) -> Result<Ending> {
    let jobs = request.shard.map_or(Cow::Borrowed(request.jobs), |shard| {
        let places = schedule::share(&schedule::deck(request.jobs), shard);
        places.into_iter().map(|place| request.jobs[place]).collect()
    });
    let numbering = Numbering::new(&jobs, request.settings.repeats);
    let mut folder = Folder::claim(path, &request, &numbering)?;
    let mut solver = Solver::new(&jobs, request.settings, stop);
    let mut recovery = Recovery::new(&numbering);
    let contents = recovery.read(path, |task, solution| solver.recall(task, solution))?;

    let (counts, solves) = (contents.counts, numbering.len());
    if folder.is_finished() {
        if counts.solves == solves && contents.is_all_of(path) {
            return Ok(Ending { counts, solves, was_finished: true });
        }
        warn(format!("the finished run in {} is cut off; repairing it", path.display()));
    }
    if counts.solves > 0 {
        let (done, all) = (HumanCount(counts.solves), counted(solves, "solve"));
        note(format_args!("Resuming after {done} of {all}."));
    }
    folder.take_over()?;
    let mut journal = Journal::open(path, contents)?;
    if counts.solves < solves {
        solver.prepare();
        let schedule = Schedule::new(&numbering, recovery.into_done());
        let progress = Progress::new(solves, counts.solves);
        let work = |task: &Task, outbox: &Outbox| match (request.outside, &task.config.program) {
            (Some(outside), Some(_)) => outside.work(task, outbox),
            _ => solver.work(task, outbox),
        };
        let mut synced = Instant::now();
        work_through(&schedule, work, stop, |outboxes, is_last| {
            journal.flush(outboxes, is_last)?;
            progress.show(journal.counts().solves);
            if synced.elapsed() >= SYNC_INTERVAL {
                journal.sync()?;
                folder.save(false)?;
                synced = Instant::now();
            }
            Ok(())
        })?;
    }

    let counts = journal.counts();
    if counts.solves == solves {
        journal.put_in_order()?;
    }
    folder.save(counts.solves == solves)?;
    Ok(Ending { counts, solves, was_finished: false })
}

/// Works on all threads, while this one calls `flush` now and then, and once at the end.
fn work_through(
    schedule: &Schedule,
    work: impl Fn(&Task, &Outbox) -> Result<()> + Sync,
    stop: &AtomicBool,
    mut flush: impl FnMut(&[Outbox], bool) -> Result<()>,
) -> Result<()> {
    let outboxes: Vec<_> = (0..rayon::current_num_threads()).map(|_| Outbox::default()).collect();
    rayon::in_place_scope(|scope| {
        // The channel closes when the last worker is done.
        let (failures, failure) = mpsc::channel();
        for outbox in &outboxes {
            let (failures, work) = (failures.clone(), &work);
            scope.spawn(move |_| {
                let mut tasks = schedule.claims().take_while(|_| !stop.load(Relaxed));
                if let Err(error) = tasks.try_for_each(|task| work(&task, outbox)) {
                    stop.store(true, Relaxed);
                    let _ = failures.send(error);
                }
            });
        }
        drop(failures);
        let mut result = Ok(());
        loop {
            let received = failure.recv_timeout(FLUSH_INTERVAL);
            let is_last = matches!(received, Err(RecvTimeoutError::Disconnected));
            flush(&outboxes, is_last).inspect_err(|_| stop.store(true, Relaxed))?;
            match received {
                Ok(error) => result = result.and(Err(error)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return result,
            }
        }
    })
}
