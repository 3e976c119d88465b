//! Solving every instance under every rule set, and writing a run's folder.

pub mod check;
mod folder;
mod identity;
mod merge;
mod outbox;
pub mod plan;
mod progress;
mod recovery;
mod rows;
mod schedule;
mod solver;
mod stored;
mod task;

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;

use crate::dataset::Instance;
use crate::format::shard::Shard;
use crate::store::Tick;
use crate::terminal::{counted, note, warn};
use folder::Folder;
use plan::Lineup;
use progress::Progress;
use recovery::Recovery;
use rows::Contents;
use schedule::{Numbering, Schedule};
use solver::Solver;

pub use folder::{awaits_this_command, check_usable};
pub use identity::this_machine;
pub use merge::merge;
pub use outbox::{Faults, Outbox};
pub use stored::check_stored;
pub use task::{Task, Worker};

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
    /// The files that the request was read from.
    pub inputs: &'a [&'a Path],
}

pub struct Ending {
    /// Of all rows in the folder, those of earlier processes too.
    pub done: u64,
    pub faults: Faults,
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
    let mut folder = Folder::claim(path, &request, &numbering, stop)?;
    let mut solver = Solver::new(&jobs, request.settings, stop);
    let mut recovery = Recovery::new(&numbering);
    let contents =
        recovery.read(path, &folder.manifest, |task, found| solver.recall(task, found))?;

    let (Contents { solves: done, faults, .. }, solves) = (&contents, numbering.len());
    let (done, faults) = (*done, *faults);
    if folder.manifest.finished {
        if contents.is_whole(path, &folder.manifest)? {
            return Ok(Ending { done, faults, solves, was_finished: true });
        }
        warn(format!("the finished run in {} is cut off; repairing it", path.display()));
    }
    if done > 0 {
        note(format_args!("Resuming after {} of {}.", HumanCount(done), counted(solves, "solve")));
    }
    folder.take_over()?;
    let journal = rows::open(path, &folder.manifest, contents)?;
    let outbox = Outbox { journal, faults: faults.into() };
    if done < solves {
        solver.prepare();
        let schedule = Schedule::new(&numbering, recovery.into_done());
        let progress = Progress::new(solves, done);
        let work = |task: Task| match (request.outside, &task.config.program) {
            (Some(outside), Some(_)) => outside.work(&task, &outbox),
            _ => solver.work(&task, &outbox),
        };
        let give_up = || stop.store(true, Relaxed);
        let work_through = |_: rayon::BroadcastContext| {
            let mut tasks = schedule.claims().take_while(|_| !stop.load(Relaxed));
            tasks.try_for_each(work).inspect_err(|_| give_up())
        };
        let tick = |tick| {
            progress.show(outbox.journal.entries());
            if tick == Tick::Synced { folder.save() } else { Ok(()) }
        };
        let on_all_threads = || rayon::broadcast(work_through).into_iter().collect::<Result<()>>();
        outbox.journal.keep(on_all_threads, tick, give_up)?;
    }

    let Outbox { journal, faults } = outbox;
    let (done, faults) = (journal.entries(), faults.into_inner()?);
    if done == solves { folder.finish(journal) } else { journal.sync().and(folder.save()) }?;
    Ok(Ending { done, faults, solves, was_finished: false })
}
