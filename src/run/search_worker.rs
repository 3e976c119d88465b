//! The run's [`Worker`] for rule sets: it times one search, checks the answer, and writes the row.
//!
//! An answer is checked against the instance's label, and against the answers that other sets gave
//! for the same instance.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use anyhow::{Result, ensure};

use super::check;
use super::experiment::{self, Config, Experiment, Job};
use super::request::Settings;
use super::sink::{RowSink, Worker};
use super::task::Task;
use crate::domain::check::{FoundMoves, Problem, agree};
use crate::progress::note;
use crate::records::dataset::Claim;
use crate::records::results::{ResultRow, Verdict};
use crate::search::{Goal, Guarantee, Limits, Move, Outcome, Query, RuleSet, Stop};

/// Failed checks beyond this many are counted but not described.
const FAILURES_SHOWN: u64 = 10;

/// The answer that an instance's other answers are compared with: the first from a sound set, or a
/// later one with a stronger guarantee.
struct ReferenceAnswer<'a> {
    /// The set that found it, or `None` if it comes from an extra, untimed search.
    set: Option<&'a Config>,
    solution: Option<Box<[Move]>>,
}

impl ReferenceAnswer<'_> {
    fn guarantee(&self) -> Guarantee {
        self.set.map_or(Guarantee::SameAnswer, |set| set.guarantee)
    }
}

/// Stronger guarantees compare as smaller, and a missing answer has the weakest.
fn guarantee_of(reference: &Option<ReferenceAnswer>) -> Guarantee {
    reference.as_ref().map_or(Guarantee::Unsound, ReferenceAnswer::guarantee)
}

/// The length of a solution that the label promises. No sound search for a shortest one goes past
/// it, and an unsound one that does may run on until the node limit.
pub fn known_length(job: &Job) -> Option<u32> {
    match (job.instance.claim, job.experiment.book.goal) {
        (Claim::Exact(depth) | Claim::UpperBound(depth), Goal::Shortest) => Some(depth),
        _ => None,
    }
}

/// The query of a timed solve.
pub fn query<'a>(job: &Job, rules: RuleSet, settings: Settings, stop: &'a AtomicBool) -> Query<'a> {
    let Settings { node_limit, time_limit, memory, .. } = settings;
    let limits = Limits {
        nodes: node_limit,
        time: time_limit,
        length: None,
        cancel: Some(stop),
        cancel_after_set_up: true,
    };
    Query { limits, memory, ..Query::new(job.experiment.book.goal, job.instance.limit, rules) }
}

/// How a solve ended, or `None` if the run's stop flag ended it.
pub fn verdict(outcome: &Outcome, query: &Query) -> Option<Verdict> {
    Some(match *outcome {
        Outcome::Solved(_) => Verdict::Solved,
        Outcome::NoSolution => Verdict::NoSolution,
        Outcome::Stopped(Stop::NodeLimit) => Verdict::NodeLimit,
        Outcome::Stopped(Stop::TimeLimit) => Verdict::TimeLimit,
        // The search missed the solution that the label promises, so its check will fail.
        Outcome::Stopped(Stop::LengthLimit(length)) if query.limits.length == Some(length) => {
            Verdict::NoSolution
        }
        Outcome::Stopped(Stop::LengthLimit(_)) => Verdict::LengthLimit,
        Outcome::Stopped(Stop::MemoryLimit) => Verdict::MemoryLimit,
        Outcome::Stopped(Stop::WidthLimit) => Verdict::WidthLimit,
        Outcome::Stopped(Stop::Canceled) => return None,
    })
}

pub struct SearchWorker<'a> {
    jobs: &'a [Job<'a>],
    settings: Settings,
    stop: &'a AtomicBool,
    /// The reference answer of each job, once it has one.
    references: Vec<Mutex<Option<ReferenceAnswer<'a>>>>,
    failed_checks: AtomicU64,
}

impl<'a> SearchWorker<'a> {
    pub fn new(jobs: &'a [Job<'a>], settings: Settings, stop: &'a AtomicBool) -> Self {
        let references = jobs.iter().map(|_| Mutex::new(None)).collect();
        Self { jobs, settings, stop, references, failed_checks: AtomicU64::new(0) }
    }

    /// Remembers a right answer that an earlier process found, so that the instance's other sets
    /// are compared with it as in an uninterrupted run.
    pub fn recall(&mut self, task: &Task<'a>, found: FoundMoves) -> Result<()> {
        let reference = self.references[task.job].get_mut().expect("no panic under this lock");
        let config = task.config;
        if config.program.is_some() || !config.guarantee.is_sound() {
            return Ok(());
        }
        if let Some(known @ ReferenceAnswer { set: Some(set), solution }) = &*reference {
            let agrees = agree((found, config.guarantee), (solution.as_deref(), known.guarantee()));
            ensure!(agrees, check::edited(format!("{} has another", set.name)));
        }
        if config.guarantee < guarantee_of(reference) {
            *reference =
                Some(ReferenceAnswer { set: Some(config), solution: found.map(Box::from) });
        }
        Ok(())
    }

    /// Sets up the tables that the instances need, judging by their labels and the stored answers.
    /// A resumed run therefore records the same tables as an uninterrupted one, even if no solve is
    /// left.
    pub fn prepare(&self) -> Result<()> {
        let mut prepared = HashSet::new();
        let mut previous = None;
        for (job @ Job { instance, experiment }, reference) in
            self.jobs.iter().zip(&self.references)
        {
            let stored_length = || {
                let reference = reference.lock().expect("no panic under this lock");
                let length = reference.as_ref()?.solution.as_ref().map(|moves| moves.len() as u32);
                length.or(instance.limit)
            };
            let depth = instance.claim.depth().or_else(stored_length).unwrap_or(0);
            let sets = experiment.configs.iter().chain(&experiment.estimated);
            let rules = sets.clone().fold(RuleSet::NONE, |all, config| all.union(config.rules));
            instance.puzzle.engine.prepare_for(&instance.state, rules)?;
            let kind = (std::ptr::from_ref(*experiment), depth, instance.limit);
            // Neighboring jobs are usually alike, which saves most lookups in the set.
            if previous.replace(kind) == Some(kind) || !prepared.insert(kind) {
                continue;
            }
            for config in sets.filter(|config| config.program.is_none()) {
                let query = config.tuning.apply(self.query(job, config.rules));
                instance.puzzle.engine.prepare(&query, depth)?;
            }
        }
        Ok(())
    }

    /// Tries each config's settings, so that one that cannot work, such as a perimeter that is too
    /// deep, fails before the run's folder is created.
    pub fn check_settings(&self) -> Result<()> {
        for Experiment { puzzle, book, configs, estimated, .. } in
            experiment::by_puzzle(self.jobs).into_iter().flatten()
        {
            for config in configs.iter().chain(estimated).filter(|config| !config.tuning.is_empty())
            {
                let query = Query {
                    memory: self.settings.memory,
                    ..Query::new(book.goal, None, config.rules)
                };
                puzzle.engine.prepare(&config.tuning.apply(query), 1)?;
            }
        }
        Ok(())
    }

    fn query(&self, job: &Job, rules: RuleSet) -> Query<'a> {
        query(job, rules, self.settings, self.stop)
    }

    /// Checks an answer against the label and the reference answer, which it replaces if its
    /// guarantee is stronger. Returns what is wrong with the answer, if anything.
    fn find_fault(
        &self,
        job_index: usize,
        config: &'a Config,
        found: FoundMoves,
    ) -> Result<Option<String>> {
        let job = &self.jobs[job_index];
        if let Err(fault) = check::against_instance(job.instance, job.experiment.book.goal, found) {
            return Ok(Some(fault));
        }
        if config.guarantee == Guarantee::AnyLength {
            // Such a set is for instances that may be too hard for a reference search. Comparing it with
            // the other sets would make its row depend on which of them ran first.
            return Ok(None);
        }
        let mut reference = self.references[job_index].lock().expect("no panic under this lock");
        let strongest = guarantee_of(&reference);
        if config.guarantee == Guarantee::Unsound && strongest != Guarantee::SameAnswer {
            // An unsound set's mistakes must be counted even if no sound set has run, so get a
            // reference answer from an untimed search.
            let mut query = self.query(job, job.experiment.book.same_answer());
            query.is_quick = true;
            query.limits =
                Limits { length: known_length(job), cancel: Some(self.stop), ..Limits::default() };
            let outcome = job.instance.puzzle.solve(&job.instance.state, &query)?.outcome;
            if !matches!(outcome, Outcome::Stopped(_)) {
                let solution = outcome.solution().map(Box::from);
                *reference = Some(ReferenceAnswer { set: None, solution });
            }
        }
        if let Some(known @ ReferenceAnswer { set, solution }) = &*reference
            && !agree((found, config.guarantee), (solution.as_deref(), known.guarantee()))
        {
            let text = |found: FoundMoves| {
                found.map_or("no solution".to_owned(), |m| {
                    format!("`{}`", job.instance.puzzle.model.moves_text(m))
                })
            };
            // Which sound set ran first depends on thread timing, so an unsound set's row must not
            // name it.
            let named = set.filter(|_| config.guarantee != Guarantee::Unsound);
            let set = named.map_or("a sound set", |set| &set.name);
            return Ok(Some(format!(
                "it found {}, but {set} found {}",
                text(found),
                text(solution.as_deref())
            )));
        }
        if config.guarantee < strongest {
            *reference =
                Some(ReferenceAnswer { set: Some(config), solution: found.map(Box::from) });
        }
        Ok(None)
    }
}

impl Worker for SearchWorker<'_> {
    fn work(&self, task: &Task, sink: &RowSink) -> Result<()> {
        let job @ Job { instance, experiment } = &self.jobs[task.job];
        let config = &experiment.configs[task.config_index];
        let mut query = config.tuning.apply(self.query(job, config.rules));
        if config.guarantee.is_sound() {
            query.limits.length = known_length(job);
        }
        let (answer, cpu, wall) = instance.puzzle.solve_timed(&instance.state, &query)?;
        let Some(outcome) = verdict(&answer.outcome, &query) else { return Ok(()) };
        let found = answer.outcome.solution();
        let fault =
            if outcome.is_cut_off() { None } else { self.find_fault(task.job, config, found)? };
        if let Some(fault) = fault.as_ref().filter(|_| config.guarantee.is_sound())
            && self.failed_checks.fetch_add(1, Relaxed) < FAILURES_SHOWN
        {
            note(format_args!("check failed: {} under {}: {fault}", instance.id, config.name));
        }
        if config.guarantee == Guarantee::Unsound && self.stop.load(Relaxed) {
            // The search for the reference answer may have been canceled, so the check cannot be
            // trusted.
            return Ok(());
        }

        // Reports distinguish moves that do not solve the instance from a solution that is only too
        // long.
        let solves =
            |moves| Problem::open(instance.puzzle.model, &instance.state).check(moves).is_ok();
        let outcome = if fault.is_some() && !found.is_none_or(solves) {
            Verdict::WrongAnswer
        } else {
            outcome
        };
        let row = ResultRow {
            wrong: fault.is_some().into(),
            length: found.map(|moves| moves.len() as u32),
            solution: &instance.puzzle.model.moves_text(found.unwrap_or_default()),
            nodes: Some(answer.tally.nodes),
            nodes_before_last: Some(answer.nodes_before_last),
            cuts: Some(answer.tally.cuts.iter().sum()),
            // A solver that says nothing of the positions that it holds may not count expansions either.
            expanded: (answer.tally.expanded + answer.stored > 0).then_some(answer.tally.expanded),
            stored: (answer.stored > 0).then_some(answer.stored),
            reason: fault.as_deref().unwrap_or_default(),
            ..task.row(outcome, cpu, wall)
        };
        sink.add_with_cuts(task, &row, &answer.tally.cuts);
        Ok(())
    }
}
