//! One solve of a run: timed, checked and turned into rows.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::check::{self, Found};
use super::journal::Outbox;
use super::plan::Config;
use super::schedule::Task;
use super::{Job, Settings};
use crate::format::cell::guard;
use crate::format::results::{Row, Verdict};
use crate::search::clock::thread_cpu_time;
use crate::search::{Answer, Guarantee, Limits, Move, Outcome, Query, RuleSet, Stop};
use crate::terminal::note;

/// Failed checks beyond this many are counted but not described.
const FAILURES_SHOWN: u64 = 10;

/// The first sound answer to an instance, or a later one with a stronger guarantee.
struct Witness<'a> {
    set: &'a str,
    guarantee: Guarantee,
    solution: Option<Box<[Move]>>,
}

pub struct Solver<'a> {
    jobs: &'a [Job<'a>],
    settings: Settings,
    stop: &'a AtomicBool,
    witnesses: Vec<Mutex<Option<Witness<'a>>>>,
    failed_checks: AtomicU64,
}

impl<'a> Solver<'a> {
    /// Sets up the tables that the labels show to be needed.
    pub fn new(jobs: &'a [Job<'a>], settings: Settings, stop: &'a AtomicBool) -> Self {
        let witnesses = jobs.iter().map(|_| Mutex::new(None)).collect();
        let solver = Self { jobs, settings, stop, witnesses, failed_checks: AtomicU64::new(0) };
        let kind = |job: &Job| {
            (std::ptr::from_ref(job.lineup), job.instance.claim.depth(), job.instance.limit)
        };
        for job in jobs.chunk_by(|a, b| kind(a) == kind(b)).map(|alike| &alike[0]) {
            for config in &job.lineup.configs {
                job.instance.puzzle.prepare(
                    &solver.query(job, config.rules),
                    job.instance.claim.depth().unwrap_or(0),
                );
            }
        }
        solver
    }

    pub fn failed_checks(&self) -> u64 {
        self.failed_checks.load(Relaxed)
    }

    fn query(&self, job: &Job, rules: RuleSet) -> Query<'a> {
        let Settings { node_limit, time_limit, memory, .. } = self.settings;
        let limits = Limits { nodes: node_limit, time: time_limit, cancel: Some(self.stop) };
        Query { limits, memory, ..Query::new(job.lineup.book.goal, job.instance.limit, rules) }
    }

    pub fn solve(&self, task: Task, outbox: &Outbox) {
        let job @ Job { instance, lineup } = &self.jobs[task.job];
        let config = &lineup.configs[task.config];
        let (answer, cpu, wall) = timed(job, &self.query(job, config.rules));
        let outcome = match answer.outcome {
            Outcome::Solved(_) => Verdict::Solved,
            Outcome::NoSolution => Verdict::NoSolution,
            Outcome::Stopped(Stop::NodeLimit) => Verdict::NodeLimit,
            Outcome::Stopped(Stop::TimeLimit) => Verdict::TimeLimit,
            Outcome::Stopped(Stop::Canceled) => return,
        };
        let found = answer.outcome.solution();
        let fault =
            if outcome.is_cut_off() { None } else { self.check(task.job, config, found).err() };
        if let Some(fault) = fault.as_ref().filter(|_| config.guarantee != Guarantee::Unsound)
            && self.failed_checks.fetch_add(1, Relaxed) < FAILURES_SHOWN
        {
            note(format_args!("check failed: {} under {}: {fault}", instance.id, config.name));
        }
        if config.guarantee == Guarantee::Unsound && self.stop.load(Relaxed) {
            // The search that its answer was held against may have been canceled.
            return;
        }

        let row = Row {
            id: &guard(&instance.id),
            puzzle: instance.puzzle.name(),
            metric: instance.puzzle.metric().unwrap_or_default(),
            depth: instance.claim.depth(),
            limit: instance.limit,
            goal: lineup.book.goal.name(),
            config: &config.name,
            repeat: task.repeat + 1,
            outcome,
            wrong: fault.is_some().into(),
            length: found.map(|moves| moves.len() as u32),
            solution: &instance.puzzle.moves_text(found.unwrap_or_default()),
            nodes: Some(answer.tally.nodes),
            cpu_ns: cpu.as_nanos() as u64,
            wall_ns: wall.as_nanos() as u64,
            nodes_before_last: Some(answer.nodes_before_last),
        };
        // Cuts are the same in every repeat.
        let cuts = lineup.book.rules.iter().map(|rule| rule.name).zip(answer.tally.cuts);
        outbox.add(task.row, &row, cuts.filter(|&(_, cuts)| cuts > 0 && task.repeat == 0));
    }

    fn check(&self, place: usize, config: &'a Config, found: Found) -> Result<(), String> {
        let job = &self.jobs[place];
        check::against_instance(job.instance, job.lineup.book.goal, found)?;
        let mut witness = self.witnesses[place].lock().expect("no panic under this lock");
        let strongest = witness.as_ref().map_or(Guarantee::Unsound, |witness| witness.guarantee);
        if config.guarantee == Guarantee::Unsound && strongest != Guarantee::SameAnswer {
            // Its mistakes must be counted even if no sound set has run, so search off the clock.
            let mut query = self.query(job, job.lineup.book.same_answer());
            query.limits = Limits { cancel: Some(self.stop), ..Limits::default() };
            let outcome = job.instance.puzzle.solve(&job.instance.state, &query).outcome;
            if !matches!(outcome, Outcome::Stopped(_)) {
                let solution = outcome.solution().map(Box::from);
                *witness = Some(Witness { set: "all", guarantee: Guarantee::SameAnswer, solution });
            }
        }
        if let Some(Witness { set, guarantee, solution }) = &*witness
            && !check::agree((found, config.guarantee), (solution.as_deref(), *guarantee))
        {
            let text = |found: Found| {
                found.map_or("no solution".to_owned(), |m| {
                    format!("`{}`", job.instance.puzzle.moves_text(m))
                })
            };
            return Err(format!(
                "it found {}, but {set} found {}",
                text(found),
                text(solution.as_deref())
            ));
        }
        if config.guarantee < strongest {
            *witness = Some(Witness {
                set: &config.name,
                guarantee: config.guarantee,
                solution: found.map(Box::from),
            });
        }
        Ok(())
    }
}

/// The answer with its CPU and wall time. A search that had to wait for a table is run again.
fn timed(job: &Job, query: &Query) -> (Answer, Duration, Duration) {
    loop {
        let (wall, cpu) = (Instant::now(), thread_cpu_time());
        let answer = job.instance.puzzle.solve(&job.instance.state, query);
        let (cpu, wall) = (thread_cpu_time() - cpu, wall.elapsed());
        if !answer.set_up_tables {
            return (answer, cpu, wall);
        }
    }
}
