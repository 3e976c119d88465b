//! One `judge` command: choosing the instances, running them, and summing up.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::answers::Answers;
use super::program::{self, Program};
use super::referee::Referee;
use super::verdicts::Verdicts;
use super::{scores, shrink};
use crate::dataset;
use crate::domain::{Instance, Registry};
use crate::progress::note;
use crate::records::shard::Shard;
use crate::run::experiment::{self, Config, Experiment};
use crate::run::plan::{Plan, Sets};
use crate::run::{self, Ending, Request, Settings, Worker};
use crate::search::Goal;
use crate::store::Output;
use crate::wording::counted;

#[derive(Clone, Copy)]
pub enum Entrant<'a> {
    /// A file of answers.
    Answers(&'a Path),
    Program {
        words: &'a [String],
        time_limit: Duration,
        /// For instances without a limit, in place of the judge format's.
        limit: Option<u32>,
        shrinks: bool,
    },
}

pub struct Trial<'a> {
    pub registry: &'static Registry,
    pub dataset: &'a Path,
    pub folder: &'a Path,
    pub entrant: Entrant<'a>,
    /// What the `config` column calls the entrant.
    pub name: &'a str,
    /// Only this puzzle's instances are judged.
    pub puzzle: Option<&'a str>,
    pub goal: Option<Goal>,
    /// Rule sets to time beside the entrant.
    pub sets: &'a [String],
    pub repeats: u32,
    pub node_limit: Option<u64>,
    pub memory: u64,
    pub shard: Option<Shard>,
    pub stop: &'a AtomicBool,
}

impl Trial<'_> {
    /// `on_end` hears how the run ended. If it is finished, the findings are returned as text.
    pub fn execute(&self, on_end: impl FnOnce(&Ending) -> Result<()>) -> Result<String> {
        let &Self { name, goal, node_limit, memory, stop, folder, .. } = self;
        let names_a_set =
            self.registry.domains.iter().any(|puzzle| puzzle.rule_book(None).parse(name).is_ok());
        ensure!(
            !name.is_empty() && name.trim() == name && !names_a_set,
            "--name `{name}` is blank or names a rule set; choose another"
        );
        let (instances, inputs) = (self.instances()?, self.inputs());
        let reserve =
            |file: &'static str| Output::begin(folder, file, &inputs, stop)?.check(file.as_ref());
        let referee =
            Referee { goal, wants_first: true, default_limit: None, node_limit, memory, stop };
        let run = |identity, worker: &dyn Worker, goal| {
            let ending =
                self.run(&instances, Config::outside(name.to_owned(), identity), worker, goal)?;
            on_end(&ending).map(|()| ending.done == ending.solves)
        };
        match self.entrant {
            Entrant::Answers(path) => {
                reserve(scores::FILE)?;
                let goal = goal.or(Some(Goal::Shortest));
                let answers = Answers::read(
                    path,
                    &instances,
                    Referee { goal, wants_first: false, ..referee },
                )?;
                let identity =
                    vec!["--answers".to_owned(), format!("#sha256={}", answers.fingerprint)];
                if !run(identity, &answers, goal)? {
                    return Ok(String::new());
                }
                Ok(scores::write(folder, &inputs, stop)?
                    + &Verdicts::read(folder, name)?.to_string())
            }
            Entrant::Program { words, time_limit, limit, shrinks } => {
                shrinks.then(|| reserve(shrink::FILE)).transpose()?;
                let mut identity = words.to_vec();
                identity.push(format!("#sha256={}", program::fingerprint(words)?));
                identity.extend(limit.map(|limit| format!("#limit={limit}")));
                let default_limit = limit.or(instances[0].puzzle.contest.limit());
                let program =
                    Program::new(words.to_vec(), time_limit, Referee { default_limit, ..referee });
                if !run(identity, &program, goal)? {
                    return Ok(String::new());
                }
                let verdicts = Verdicts::read(folder, name)?;
                let named =
                    |id: &str| instances.iter().find(|instance| shrinks && *instance.id == *id);
                let rejected = Vec::from_iter(verdicts.first_rejected().filter_map(named));
                Ok(verdicts.to_string()
                    + &shrink::shrink_all(&program, &rejected, folder, &inputs)?)
            }
        }
    }

    fn inputs(&self) -> Vec<&Path> {
        match self.entrant {
            Entrant::Answers(path) => vec![self.dataset, path],
            Entrant::Program { words, .. } => {
                [self.dataset].into_iter().chain(words.iter().map(Path::new)).collect()
            }
        }
    }

    /// A program speaks one judge format, and each format counts moves in its default metric.
    fn instances(&self) -> Result<Vec<Instance>> {
        let (mut instances, file) =
            (dataset::read(self.registry, self.dataset)?, self.dataset.display());
        let is_program = matches!(self.entrant, Entrant::Program { .. });
        let is_spoken = |row: &Instance| {
            !is_program || self.registry.puzzles().any(|usual| usual == row.puzzle)
        };
        if let Some(name) = self.puzzle {
            let all = instances.len();
            instances.retain(|instance| instance.puzzle.name == name && is_spoken(instance));
            ensure!(!instances.is_empty(), "{file} has no {name} instance that can be judged");
            if instances.len() < all {
                note(format_args!("Judging {} of {}.", instances.len(), counted(all, "instance")));
            }
        }
        for instance @ Instance { puzzle, line, .. } in &instances {
            ensure!(
                is_spoken(instance),
                "{file}, line {line}: the judge format has no place for {} moves; leave such rows out with --puzzle {}",
                puzzle.metric.unwrap_or_default(),
                puzzle.name
            );
            ensure!(
                !is_program || *puzzle == instances[0].puzzle,
                "{file}, line {line}: a second puzzle begins, but a program speaks one format; choose with --puzzle"
            );
        }
        Ok(instances)
    }

    fn run(
        &self,
        instances: &[Instance],
        config: Config,
        worker: &dyn Worker,
        goal: Option<Goal>,
    ) -> Result<Ending> {
        let &Self { registry, repeats, node_limit, memory, shard, .. } = self;
        let puzzles = Instance::puzzles(registry, instances);
        let mut experiments = if self.sets.is_empty() {
            let empty = |puzzle| Experiment::empty(puzzle, goal);
            puzzles.into_iter().map(empty).collect()
        } else {
            Plan { goal, ..Plan::of(Sets::Named(self.sets.to_vec())) }
                .experiments(registry, instances)?
        };
        experiments.iter_mut().for_each(|experiment| experiment.configs.push(config.clone()));
        let time_limit = match self.entrant {
            Entrant::Program { time_limit, .. } => Some(time_limit),
            Entrant::Answers(_) => None,
        };
        let (jobs, inputs) = (&experiment::jobs(instances, &experiments), &self.inputs());
        let settings = Settings { repeats, node_limit, time_limit, memory };
        let request = Request { registry, jobs, settings, shard, outside: Some(worker), inputs };
        run::execute(request, self.folder, self.stop)
    }
}
