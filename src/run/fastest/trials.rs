//! Times the solves from which `--plan fastest` chooses its set, and appends them to `trials.csv`.
//!
//! A trial that the file already holds is not run again. So after an interruption, the search for
//! the set quickly retraces its steps.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::progress::note;
use crate::records::results::Verdict;
use crate::records::stream::{self, Cells, WholeRows};
use crate::run::check;
use crate::run::experiment::Job;
use crate::run::request::Settings;
use crate::run::search_worker::{known_length, query, verdict};
use crate::search::RuleSet;
use crate::store::{Journal, cannot_write};

const COLUMNS: [&str; 8] =
    ["id", "config", "round", "repeat", "outcome", "wrong", "nodes", "cpu_ns"];

/// One solve in one round of the search. `round` and `repeat` count from 0.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub job: Job<'a>,
    pub rules: RuleSet,
    pub round: u32,
    pub repeat: u32,
}

#[derive(Clone, Copy)]
pub struct TrialResult {
    pub outcome: Verdict,
    pub is_wrong: bool,
    pub cpu_ns: u64,
}

/// The first four columns of a trial's row.
type TrialKey = (String, String, u64, u64);

pub struct Trials<'a> {
    pub settings: Settings,
    stop: &'a AtomicBool,
    journal: Journal<1>,
    stored: HashMap<TrialKey, TrialResult>,
}

fn parse(row: &WholeRows) -> Result<(TrialKey, TrialResult)> {
    let [id, config, round, repeat, outcome, wrong, _, cpu_ns] = std::array::from_fn(|index| index);
    let key =
        (row.text(id)?.into(), row.text(config)?.into(), row.number(round)?, row.number(repeat)?);
    let result = TrialResult {
        outcome: Verdict::parse(row.text(outcome)?)?,
        is_wrong: row.number(wrong)? != 0,
        cpu_ns: row.number(cpu_ns)?,
    };
    Ok((key, result))
}

impl<'a> Trials<'a> {
    pub fn open(path: PathBuf, settings: Settings, stop: &'a AtomicBool) -> Result<Self> {
        let mut rows = WholeRows::open(&path, &COLUMNS)?;
        let mut stored = HashMap::new();
        while rows.advance()? {
            let (key, result) = parse(&rows).map_err(|cause| rows.fault(cause))?;
            stored.insert(key, result);
        }
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.with_context(|| cannot_write(&path))?;
        let kept = (stored.len() as u64, rows.end);
        let journal = Journal::open_after(path, file, &stream::header(&COLUMNS), kept)?;
        Ok(Self { settings, stop, journal, stored })
    }

    /// Runs `work`, and meanwhile writes the trials that it makes to the file.
    pub fn keep<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let stop = self.stop;
        self.journal.keep(work, |_| Ok(()), || stop.store(true, Relaxed))
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// Solves for at most `allowed` CPU time. Returns `None` if the run was stopped.
    pub fn run(&self, trial: Trial, allowed: Option<Duration>) -> Result<Option<TrialResult>> {
        let Trial { job, rules, round, repeat } = trial;
        let Job { instance, experiment } = job;
        let set = experiment.book.short_name(rules);
        let key = (instance.id.to_string(), set, u64::from(round), u64::from(repeat) + 1);
        if let Some(&result) = self.stored.get(&key) {
            return Ok(Some(result));
        }
        let (id, set, round, repeat) = key;

        let mut query = query(&job, rules, self.settings, self.stop);
        query.limits.length = known_length(&job);
        query.limits.time = query.limits.time.into_iter().chain(allowed).min();
        let (answer, cpu, _) = instance.puzzle.solve_timed(&instance.state, &query)?;
        let Some(outcome) = verdict(&answer.outcome, &query) else { return Ok(None) };
        let mut is_wrong = false;
        if outcome.is_answer()
            && let Err(fault) =
                check::against_instance(instance, query.goal, answer.outcome.solution())
        {
            note(format_args!("check failed: {id} under {set}: {fault}"));
            is_wrong = true;
        }
        let cpu_ns = cpu.as_nanos() as u64;
        self.journal.add(None, |[row]| {
            let mut cells = Cells(row);
            cells.text(&id).text(&set).number(Some(round)).number(Some(repeat));
            cells.word(outcome.name()).number(Some(u8::from(is_wrong)));
            cells.number(Some(answer.tally.nodes)).number(Some(cpu_ns)).end();
        });
        Ok(Some(TrialResult { outcome, is_wrong, cpu_ns }))
    }
}
