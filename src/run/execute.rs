//! The steps of a run, from its start or from where it was interrupted to its end.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail};
use indicatif::HumanCount;

use super::experiment;
use super::folder::RunFolder;
use super::recovery::Recovery;
use super::request::{Completion, RunRequest, RunSummary};
use super::rows;
use super::schedule::{self, Numbering, Schedule};
use super::search_worker::SearchWorker;
use super::sink::{Faults, RowSink, Worker};
use super::task::Task;
use super::{estimates, fastest, follow_up, probes};
use crate::parallel;
use crate::progress::{ProgressTracker, note, warn};
use crate::records::manifest::{FollowUpEntry, FollowUpKind};
use crate::records::probes::write as write_probes;
use crate::store::Tick;
use crate::wording::{counted, quoted};

/// Starts the run in `path` or continues it, until all is done or `stop` is set.
pub fn execute(request: RunRequest, path: &Path, stop: &AtomicBool) -> Result<RunSummary> {
    choose_and_solve(request, path, Role::Main, stop)
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Main,
    /// A follow-up has no report of its own, and so needs no probes.
    FollowUp,
}

/// Runs the trials of `--plan fastest`, if that is the plan, and then the run itself.
fn choose_and_solve(
    request: RunRequest,
    path: &Path,
    role: Role,
    stop: &AtomicBool,
) -> Result<RunSummary> {
    if request.jobs.iter().all(|job| job.experiment.fastest.is_none()) {
        return solve(request, path, role, stop);
    }
    let Some(split) = fastest::choose(request, path, stop)? else {
        let none = Completion { done: 0, total: 0 };
        return Ok(RunSummary {
            solves: none,
            estimates: none,
            faults: Faults::default(),
            was_finished: false,
            was_stopped: true,
        });
    };
    solve(RunRequest { jobs: &split.jobs(), ..request }, path, role, stop)
}

/// Runs the follow-ups that the request's experiments ask for. Returns `None` if it was stopped.
fn follow_ups(
    request: RunRequest,
    path: &Path,
    stop: &AtomicBool,
) -> Result<Option<Vec<FollowUpEntry>>> {
    let mut entries = Vec::new();
    for kind in FollowUpKind::ALL {
        let Some(run) = follow_up::plan(kind, &request, stop)? else { return Ok(None) };
        if run.instances.is_empty() {
            continue;
        }
        let jobs = &experiment::jobs(&run.instances, &run.experiments);
        let request = RunRequest { jobs, settings: run.settings, shard: None, ..request };
        let summary = choose_and_solve(request, &path.join(kind.folder()), Role::FollowUp, stop)?;
        if !summary.is_finished() {
            return Ok(None);
        }
        entries.push(FollowUpEntry { kind, failed_checks: summary.faults.failed_checks });
    }
    Ok(Some(entries))
}

fn solve(request: RunRequest, path: &Path, role: Role, stop: &AtomicBool) -> Result<RunSummary> {
    let jobs = request.shard.map_or(Cow::Borrowed(request.jobs), |shard| {
        let indices = schedule::shard_jobs(&schedule::jobs_by_difficulty(request.jobs), shard);
        indices.into_iter().map(|index| request.jobs[index]).collect()
    });
    let numbering = Numbering::new(&jobs, request.settings.repeats);
    let mut searcher = SearchWorker::new(&jobs, request.settings, stop);
    if let Some(instance) = estimates::find_unbounded(request.jobs) {
        let file = request.inputs[0].display();
        let id = quoted(&instance.id);
        bail!(
            "{file}, line {}: {id} has no proven depth and no limit, so its search tree is unbounded; `label` proves depths",
            instance.line
        );
    }
    searcher.check_settings()?;
    // Lock the folder, and read what an earlier process has already done.
    let mut folder = RunFolder::claim(path, &request, &numbering, stop)?;
    let mut recovery = Recovery::new(&numbering);
    let contents =
        recovery.read(path, &folder.manifest, |task, found| searcher.recall(task, found))?;
    if let Some(worker) = request.judge {
        recovery.confirm_with(worker)?;
    }

    let mut solves = Completion { done: contents.solves, total: numbering.len() };
    let faults = contents.faults;
    let planned = folder.manifest.estimates;
    let stored = if planned > 0 { estimates::stored(path, &jobs)? } else { Default::default() };
    let mut estimates = Completion { done: stored.rows, total: planned };
    if folder.manifest.finished {
        if stored.rows == planned && contents.is_whole(path, &folder.manifest)? {
            let mut faults = faults;
            faults.failed_checks += folder.manifest.other_failed_checks();
            let was_stopped = false;
            return Ok(RunSummary { solves, estimates, faults, was_finished: true, was_stopped });
        }
        warn(format!("the finished run in {} is cut off; repairing it", path.display()));
    }
    if solves.done > 0 {
        let total = counted(solves.total, "solve");
        note(format_args!("Resuming after {} of {total}.", HumanCount(solves.done)));
    }

    // Do the remaining solves.
    folder.take_over()?;
    let journal = rows::open(path, &folder.manifest, contents)?;
    let sink = RowSink { journal, faults: faults.into() };
    searcher.prepare()?;
    if solves.done < solves.total {
        let schedule = Schedule::new(&numbering, recovery.into_done());
        let tracker = ProgressTracker::with_estimate("solving", solves.done, solves.total);
        let work = |task: Task| match (request.judge, &task.config.program) {
            (Some(judge), Some(_)) => judge.work(&task, &sink),
            _ => searcher.work(&task, &sink),
        };
        let stop_all = || stop.store(true, Relaxed);
        let work_through = |_: rayon::BroadcastContext| {
            let mut tasks = schedule.claims().take_while(|_| !stop.load(Relaxed));
            tasks.try_for_each(work).inspect_err(|_| stop_all())
        };
        let tick = |tick| {
            tracker.set(sink.journal.entries(), solves.total);
            if tick == Tick::Flushed {
                return Ok(());
            }
            folder.record_tables();
            folder.save()
        };
        let on_all_threads = || rayon::broadcast(work_through).into_iter().collect::<Result<()>>();
        sink.journal.keep(on_all_threads, tick, stop_all)?;
    }

    let RowSink { journal, faults } = sink;
    solves.done = journal.entries();
    let faults = faults.into_inner()?;
    if stored.rows < planned {
        estimates.done = estimates::add(path, &jobs, stored, request.settings.memory, stop)?;
    }
    // Record the tables before follow-ups and probes load more, which are not a cost of these
    // searches.
    folder.record_tables();
    let mut summary =
        RunSummary { solves, estimates, faults, was_finished: false, was_stopped: false };
    // Free the reference answers before more tables are loaded. With a million instances, they take
    // as much memory.
    drop(searcher);
    // The first shard runs the follow-ups and the probes for the whole dataset.
    let is_first = role == Role::Main && request.shard.is_none_or(|shard| shard.index == 1);
    if is_first && summary.is_finished() {
        match follow_ups(request, path, stop)? {
            Some(entries) => folder.manifest.follow_ups = entries,
            None => summary.was_stopped = true,
        }
    }
    if !summary.is_finished() {
        return journal.sync().and(folder.save()).map(|()| summary);
    }
    summary.faults.failed_checks += folder.manifest.other_failed_checks();
    let probe = || {
        if !is_first {
            return Ok(());
        }
        let probes = probes::of(request.jobs, request.settings)?;
        if probes.is_empty() { Ok(()) } else { write_probes(path, &probes) }
    };
    let (rows_checksum, probed) = parallel::join(|| folder.sort_rows(journal), probe);
    folder.finish(probed.and(rows_checksum)?).map(|()| summary)
}
