//! `run --estimate`: estimates the sizes of search trees on all threads, and appends them to
//! `estimates.csv` in their final order.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow};

use super::experiment::{Config, Experiment, Job};
use crate::domain::{Instance, State};
use crate::progress::ProgressTracker;
use crate::random;
use crate::records::dataset::Claim;
use crate::records::results::ESTIMATE_COLUMNS;
use crate::records::run_files::ESTIMATES;
use crate::records::stream::{self, Cells, WholeRows};
use crate::search::estimator::{Effort, Estimate};
use crate::search::{Goal, Query};
use crate::sorting;
use crate::store::{Journal, cannot_write, file};
use crate::wording::quoted;

/// The depths of the iterations that make up an instance's whole search tree. Returns `None` if
/// neither a proven depth nor a limit bounds them.
pub fn lengths(instance: &Instance, goal: Goal) -> Option<RangeInclusive<u32>> {
    let depth = instance.claim.depth().filter(|_| !matches!(instance.claim, Claim::UpperBound(_)));
    match goal {
        Goal::Exact => instance.limit.map(|limit| limit.max(1)..=limit),
        Goal::Shortest => Some(1..=depth.into_iter().chain(instance.limit).min()?),
    }
}

/// Finds an instance that is to be estimated, but whose tree is unbounded.
pub fn find_unbounded<'a>(jobs: &[Job<'a>]) -> Option<&'a Instance> {
    let is_unbounded = |job: &&Job| {
        !job.experiment.estimated.is_empty()
            && lengths(job.instance, job.experiment.book.goal).is_none()
    };
    jobs.iter().find(is_unbounded).map(|job| job.instance)
}

fn tasks<'a>(jobs: &'a [Job]) -> impl Iterator<Item = (&'a Job<'a>, &'a Config)> + Send {
    jobs.iter().flat_map(|job| job.experiment.estimated.iter().map(move |config| (job, config)))
}

pub fn count(jobs: &[Job]) -> u64 {
    jobs.iter().map(|job| job.experiment.estimated.len() as u64).sum()
}

/// The complete rows that `estimates.csv` already holds.
#[derive(Clone, Copy, Default)]
pub struct StoredEstimates {
    pub rows: u64,
    /// The byte offset at which they end, or 0 if there are none.
    pub end: u64,
}

/// Reads the rows that an earlier process wrote, and checks that they belong to these jobs.
pub fn stored(folder: &Path, jobs: &[Job]) -> Result<StoredEstimates> {
    let mut rows = WholeRows::open(&folder.join(ESTIMATES), &ESTIMATE_COLUMNS)?;
    let mut tasks = tasks(jobs);
    let mut done = 0;
    while rows.advance()? {
        let names = (rows.text(0)?, rows.text(1)?);
        if tasks.next().is_none_or(|(job, config)| names != (&job.instance.id, &config.name)) {
            return Err(rows.fault(anyhow!("the run has no such row here; was the file edited?")));
        }
        done += 1;
    }
    Ok(StoredEstimates { rows: done, end: if done > 0 { rows.end } else { 0 } })
}

/// A Shapley plan averages thousands of estimates, which may therefore be rough. The exceptions are
/// its largest set and the sets with one rule less: their ratios, the losses when removed, are often
/// within a few percent of 1.
fn effort(experiment: &Experiment, config: &Config) -> Effort {
    if experiment.orders.is_none() {
        return Effort::PRECISE;
    }
    let is_far_from_largest =
        experiment.estimated.iter().any(|other| other.rules.len() > config.rules.len() + 1);
    if is_far_from_largest { Effort::ROUGH } else { Effort::FINE }
}

/// Makes one estimate and formats its row. `along` holds the positions along the instance's
/// solution. Returns `None` if the run was stopped.
fn row(
    Job { instance, experiment }: &Job,
    along: &[State],
    config: &Config,
    memory: u64,
    stop: &AtomicBool,
) -> Result<Option<Vec<u8>>> {
    let goal = experiment.book.goal;
    let query = config.tuning.apply(Query { memory, ..Query::new(goal, None, config.rules) });
    let effort = effort(experiment, config);
    // All sets of an instance get the same random numbers, so that their errors tend to cancel in a
    // ratio.
    let random = random::stream(&format!("estimate {}", instance.id), 0, 0, 0);
    let Some(lengths) = lengths(instance, goal) else { return Ok(None) };
    let estimate =
        instance.puzzle.estimator(along, &query, random)?.estimate(lengths, effort, stop)?;
    let Some(Estimate { nodes, low, high }) = estimate else { return Ok(None) };
    let number =
        |nodes: f64| if nodes < 1e15 { format!("{nodes:.0}") } else { format!("{nodes:.5e}") };
    let mut row = Vec::new();
    let mut cells = Cells(&mut row);
    cells.text(&instance.id).text(&config.name).word(&number(nodes));
    cells.word(&number(low.floor())).word(&number(high.ceil())).end();
    Ok(Some(row))
}

/// Appends estimates after the `stored` ones, until all are done or `stop` is set. Returns how many
/// rows the file then has.
pub fn add(
    folder: &Path,
    jobs: &[Job],
    stored: StoredEstimates,
    memory: u64,
    stop: &AtomicBool,
) -> Result<u64> {
    let StoredEstimates { rows: done, end } = stored;
    let path = folder.join(ESTIMATES);
    let file = File::options().write(true).create(true).truncate(false).open(&path);
    let file = file.with_context(|| cannot_write(&path))?;
    let header = stream::header(&ESTIMATE_COLUMNS);
    let journal = Journal::open_after(path, file, &header, (done, end))?;
    let tracker = ProgressTracker::with_estimate("estimating", done, count(jobs));
    let tasks = Mutex::new((0..).zip(tasks(jobs)).skip(done as usize));
    // The number of rows written, and the finished rows that wait for an earlier one.
    let progress = Mutex::new((done, BTreeMap::new()));
    let work = |_: rayon::BroadcastContext| -> Result<()> {
        let mut last = None;
        let mut along = Vec::new();
        loop {
            let Some((number, (job, config))) =
                tasks.lock().expect("no panic under this lock").next()
            else {
                return Ok(());
            };
            if last.replace(job).is_none_or(|last| !std::ptr::eq(last, job)) {
                along = job.instance.positions();
            }
            let Some(row) = row(job, &along, config, memory, stop)? else { return Ok(()) };
            let (written, waiting) = &mut *progress.lock().expect("no panic under this lock");
            waiting.insert(number, row);
            while let Some(row) = waiting.remove(written) {
                journal.add_in_order(|[text]| text.extend(row));
                *written += 1;
                tracker.advance(1);
            }
        }
    };
    let on_all_threads = || {
        // One thread's error stops the others, which could not write their rows past the gap.
        let results =
            rayon::broadcast(|context| work(context).inspect_err(|_| stop.store(true, Relaxed)));
        results.into_iter().collect::<Result<()>>()
    };
    journal.keep(on_all_threads, |_| Ok(()), || stop.store(true, Relaxed))?;
    journal.sync().map(|()| journal.entries())
}

/// Writes the shards' rows in the order of the dataset.
pub fn merge(shards: &[&Path], instances: &[Instance], output: &Path) -> Result<()> {
    let index_by_id =
        HashMap::<_, _>::from_iter(instances.iter().map(|instance| &*instance.id).zip(0_u32..));
    let mut merged = Vec::new();
    for shard in shards {
        let mut rows = WholeRows::open(&shard.join(ESTIMATES), &ESTIMATE_COLUMNS)?;
        while rows.advance()? {
            let id = rows.text(0)?;
            let mut row = Vec::new();
            let index = *index_by_id
                .get(id)
                .ok_or_else(|| rows.fault(anyhow!("this run has no instance {}", quoted(id))))?;
            let mut cells = Cells(&mut row);
            for column in 0..ESTIMATE_COLUMNS.len() {
                cells.text(rows.text(column)?);
            }
            cells.end();
            merged.push((index, row));
        }
    }
    sorting::by_key(&mut merged, |&(index, _)| index);
    file::replace(&output.join(ESTIMATES), |file| {
        file.write_all(stream::header(&ESTIMATE_COLUMNS).as_bytes())?;
        Ok(merged.iter().try_for_each(|(_, row)| file.write_all(row))?)
    })
}
