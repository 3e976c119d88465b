//! Solving every instance under every rule set, and writing a run's folder.

mod check;
mod folder;
mod journal;
pub mod plan;
mod progress;
mod schedule;
mod solver;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::dataset::Instance;
use crate::puzzles::PUZZLES;
use journal::{Journal, Outbox};
use plan::Lineup;
use progress::Progress;
use schedule::Schedule;
use solver::Solver;

pub use folder::check_free;

/// How often finished rows go to disk.
const FLUSH_INTERVAL: Duration = Duration::from_millis(200);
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

pub struct Ending {
    pub solves_done: u64,
    pub solves: u64,
    /// Wrong answers of sets that are meant to be sound.
    pub failed_checks: u64,
}

/// Runs until all is done or `stop` is set. The folder then holds whole rows in dataset order.
pub fn execute(
    jobs: &[Job],
    settings: Settings,
    folder: &Path,
    stop: &AtomicBool,
) -> Result<Ending> {
    let started = Instant::now();
    let schedule = Schedule::new(jobs, settings.repeats);
    let mut manifest = folder::create(folder, jobs, settings, schedule.len())?;
    let mut journal = Journal::create(folder)?;
    let solver = Solver::new(jobs, settings, stop);
    let outboxes: Vec<_> = (0..rayon::current_num_threads()).map(|_| Outbox::default()).collect();
    let progress = Progress::new(schedule.len());

    rayon::in_place_scope(|scope| {
        // Nothing is sent: the channel closes when the last worker is done.
        let (working, all_done) = mpsc::channel::<()>();
        for outbox in &outboxes {
            let (working, schedule, solver) = (working.clone(), &schedule, &solver);
            scope.spawn(move |_| {
                let _working = working;
                for task in schedule.claims().take_while(|_| !stop.load(Relaxed)) {
                    solver.solve(task, outbox);
                }
            });
        }
        drop(working);
        loop {
            let is_done =
                all_done.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Disconnected);
            journal.flush(&outboxes).inspect_err(|_| stop.store(true, Relaxed))?;
            progress.show(journal.rows());
            if is_done {
                return anyhow::Ok(());
            }
        }
    })?;

    let solves_done = journal.rows();
    journal.put_in_order()?;
    manifest.tables = PUZZLES.iter().flat_map(|puzzle| puzzle.tables_in_use()).collect();
    manifest.finished = solves_done == schedule.len();
    manifest.wall_seconds = started.elapsed().as_secs_f64();
    manifest.write(folder)?;
    Ok(Ending { solves_done, solves: schedule.len(), failed_checks: solver.failed_checks() })
}
