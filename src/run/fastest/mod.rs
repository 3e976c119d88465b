//! `run --plan fastest`: chooses the set of rules that solves a dataset in the least time.
//!
//! The quickest of many sets owes some of its lead to chance. So the dataset is split. Timed
//! `trials` on one part drive a greedy `search` for the set. The run itself then compares that set
//! with `all` on the other part, the held-out instances.

mod search;
mod trials;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};

use super::experiment::{self, Config, Experiment, Job};
use super::folder::RunFolder;
use super::request::RunRequest;
use super::schedule::{Numbering, evenly_spaced, jobs_by_difficulty};
use super::search_worker::SearchWorker;
use crate::records::manifest::{Choice, Manifest};
use crate::records::run_files::TRIALS;
use crate::store::is_taken;
use trials::Trials;

/// Half of a puzzle's instances go to the trials, but no more than this many.
const MOST_IN_TRIALS: usize = 500;

/// A dataset that is split into the instances of the trials and the held-out ones.
pub struct Split<'a> {
    jobs: &'a [Job<'a>],
    /// For each of `jobs`, whether its instance belongs to the trials.
    is_in_trials: Vec<bool>,
    puzzles: Vec<PuzzleExperiments>,
}

struct PuzzleExperiments {
    held_out: Experiment,
    /// This one has no sets. It keeps the instances of the trials in the run's dataset.
    in_trials: Experiment,
}

impl PuzzleExperiments {
    fn adopt(&mut self, choice: Choice) -> Result<()> {
        let book = self.held_out.book;
        let Ok(rules) = book.parse(&choice.set) else {
            anyhow::bail!("the run's chosen set is unknown; was its manifest edited?");
        };
        if rules != book.all() {
            let config = Config::new(choice.set.clone(), rules, book.guarantee(rules));
            self.held_out.configs.push(config);
        }
        for experiment in [&mut self.held_out, &mut self.in_trials] {
            if let Some(plan) = &mut experiment.fastest {
                plan.choice = Some(choice.clone());
            }
        }
        Ok(())
    }
}

impl<'a> Split<'a> {
    /// Gives both parts the same mix of depths.
    fn new(jobs: &'a [Job<'a>]) -> Result<Self> {
        let by_difficulty = jobs_by_difficulty(jobs);
        let mut is_in_trials = vec![false; jobs.len()];
        let mut puzzles = Vec::new();
        for experiments in experiment::by_puzzle(jobs) {
            let held_out = experiments[0].clone();
            let mut indices = by_difficulty.clone();
            indices.retain(|&index| jobs[index].instance.puzzle == held_out.puzzle);
            ensure!(
                indices.len() >= 2,
                "--plan fastest needs two or more {} instances: some to choose a set on, and others \
                 to measure it on",
                held_out.puzzle.name
            );
            let count = MOST_IN_TRIALS.min(indices.len() / 2);
            for index in evenly_spaced(indices, count) {
                is_in_trials[index] = true;
            }
            let in_trials = Experiment { configs: Vec::new(), ..held_out.clone() };
            puzzles.push(PuzzleExperiments { held_out, in_trials });
        }
        Ok(Self { jobs, is_in_trials, puzzles })
    }

    /// The jobs of the run itself.
    pub fn jobs(&self) -> Vec<Job<'_>> {
        let mut jobs = Vec::new();
        for (&Job { instance, .. }, &is_in_trials) in self.jobs.iter().zip(&self.is_in_trials) {
            let puzzle = self.puzzles.iter().find(|own| own.held_out.puzzle == instance.puzzle);
            let puzzle = puzzle.expect("experiments for each puzzle");
            let experiment = if is_in_trials { &puzzle.in_trials } else { &puzzle.held_out };
            jobs.push(Job { instance, experiment });
        }
        jobs
    }

    /// Runs the trials of each puzzle. Returns `None` if they were stopped.
    fn run_trials(&self, trials: &Trials) -> Result<Option<Vec<Choice>>> {
        let mut choices = Vec::new();
        for puzzle in &self.puzzles {
            let mut jobs = self.jobs();
            jobs.retain(|job| std::ptr::eq(job.experiment, &puzzle.in_trials));
            let Some(choice) = search::quickest_set(&jobs, trials)? else { return Ok(None) };
            choices.push(choice);
        }
        Ok(Some(choices))
    }
}

/// Chooses each puzzle's set and records it in the run's manifest, unless an earlier process has
/// done so. Returns `None` if it was stopped.
pub fn choose<'a>(
    request: RunRequest<'a>,
    path: &Path,
    stop: &AtomicBool,
) -> Result<Option<Split<'a>>> {
    let mut split = Split::new(request.jobs)?;
    let repeats = request.settings.repeats;
    let trials_path = path.join(TRIALS);
    ensure!(
        !is_taken(&trials_path) || Manifest::read(path)?.is_some(),
        "{} would be overwritten; choose another folder",
        trials_path.display()
    );
    let jobs = &split.jobs();
    let numbering = Numbering::new(jobs, repeats);
    let mut folder = RunFolder::claim(path, &RunRequest { jobs, ..request }, &numbering, stop)?;

    let plans = folder.manifest.puzzles.iter();
    let stored: Option<Vec<Choice>> = plans.map(|plan| plan.choice().cloned()).collect();
    let is_new = stored.is_none();
    let mut choices = stored;
    if is_new {
        SearchWorker::new(request.jobs, request.settings, stop).prepare()?;
        let trials = Trials::open(trials_path, request.settings, stop)?;
        choices = trials.keep(|| split.run_trials(&trials))?;
        folder.record_tables();
        folder.save()?;
    }
    let Some(choices) = choices else { return Ok(None) };
    for (puzzle, choice) in split.puzzles.iter_mut().zip(choices) {
        puzzle.adopt(choice)?;
    }
    if is_new {
        let jobs = &split.jobs();
        folder.replan(&RunRequest { jobs, ..request }, &Numbering::new(jobs, repeats))?;
    }
    Ok(Some(split))
}
