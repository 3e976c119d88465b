//! One `judge` command: choosing the instances, running them, and summing up.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::answers::Answers;
use super::program::{self, Program};
use super::referee::Referee;
use super::scores::{self, Scores};
use super::verdicts::Verdicts;
use super::{samples, shrink};
use crate::dataset;
use crate::domain::{Instance, Registry};
use crate::progress::{note, warn};
use crate::records::shard::Shard;
use crate::run::experiment::{self, Config, Experiment};
use crate::run::plan::{Plan, Sets};
use crate::run::{self, Ending, Request, Settings, Worker};
use crate::search::Goal;
use crate::store::Output;
use crate::wording::{counted, quoted};

#[derive(Clone, Copy)]
pub enum Entrant<'a> {
    /// A file of answers.
    Answers { path: &'a Path, pass_at: &'a [u32] },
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

pub struct Findings {
    pub ending: Ending,
    /// Empty unless the run is finished.
    pub text: String,
    /// Whether any sample is rejected. The run holds only the first ones.
    pub has_rejected_samples: bool,
}

impl Trial<'_> {
    pub fn execute(&self) -> Result<Findings> {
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
            anyhow::Ok(Findings { ending, text: String::new(), has_rejected_samples: false })
        };
        match self.entrant {
            Entrant::Answers { path, pass_at } => {
                reserve(scores::FILE)?;
                let goal = goal.or(Some(Goal::Shortest));
                let answers = Answers::read(
                    path,
                    &instances,
                    Referee { goal, wants_first: false, ..referee },
                )?;
                check_samples(&answers, pass_at)?;
                let identity =
                    vec!["--answers".to_owned(), format!("#sha256={}", answers.fingerprint)];
                let mut findings = run(identity, &answers, goal)?;
                if findings.ending.is_finished() {
                    self.score(&answers, pass_at, &mut findings)?;
                }
                Ok(findings)
            }
            Entrant::Program { words, time_limit, limit, shrinks } => {
                shrinks.then(|| reserve(shrink::FILE)).transpose()?;
                let mut identity = words.to_vec();
                identity.push(format!("#sha256={}", program::fingerprint(words)?));
                identity.extend(limit.map(|limit| format!("#limit={limit}")));
                let default_limit = limit.or(instances[0].puzzle.contest.limit());
                let program =
                    Program::new(words.to_vec(), time_limit, Referee { default_limit, ..referee });
                let findings = run(identity, &program, goal)?;
                if !findings.ending.is_finished() {
                    return Ok(findings);
                }
                let verdicts = Verdicts::read(folder, name)?;
                let named =
                    |id: &str| instances.iter().find(|instance| shrinks && *instance.id == *id);
                let rejected = Vec::from_iter(verdicts.first_rejected().filter_map(named));
                let shrunk = shrink::shrink_all(&program, &rejected, folder, &inputs)?;
                Ok(Findings { text: verdicts.to_string() + &shrunk, ..findings })
            }
        }
    }

    fn score(&self, answers: &Answers, pass_at: &[u32], findings: &mut Findings) -> Result<()> {
        let (&Self { folder, name, stop, .. }, inputs) = (self, &self.inputs());
        let marked = samples::mark(answers, folder)?;
        let scores = Scores::new(answers, &marked, pass_at);
        let output = Output::begin(folder, scores::FILE, inputs, stop)?;
        output.write(scores::FILE, |file| scores.write(file))?;
        // Users keep their own answers under this name, and that must not cost them the scores.
        match output.check(samples::FILE.as_ref()) {
            Ok(()) => output.write(samples::FILE, |file| samples::write(file, answers, &marked))?,
            Err(cause) => warn(format!("the samples' rows are not written: {cause}")),
        }
        output.publish(scores::FILE)?;
        let mut judged = answers.samples.iter().zip(&marked.marks);
        findings.has_rejected_samples = judged.any(|(sample, marks)| {
            marked.is_judged[sample.instance as usize] && !marks.is_accepted
        });
        findings.text = scores.table();
        if answers.samples.iter().all(|sample| sample.number == 1) {
            findings.text += &Verdicts::read(folder, name)?.to_string();
        }
        Ok(())
    }

    fn inputs(&self) -> Vec<&Path> {
        match self.entrant {
            Entrant::Answers { path, .. } => vec![self.dataset, path],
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
            Entrant::Answers { .. } => None,
        };
        let (jobs, inputs) = (&experiment::jobs(instances, &experiments), &self.inputs());
        let settings = Settings { repeats, node_limit, time_limit, memory };
        let request = Request { registry, jobs, settings, shard, outside: Some(worker), inputs };
        run::execute(request, self.folder, self.stop)
    }
}

/// An instance with no sample fails at every k, but one with too few has no unbiased chance.
fn check_samples(answers: &Answers, pass_at: &[u32]) -> Result<()> {
    let most = pass_at.iter().copied().max().unwrap_or(1);
    let mut counts = answers.instances.iter().zip(&answers.firsts);
    if let Some((instance, (_, count))) = counts.find(|(_, own)| (1..most).contains(&own.1)) {
        let (id, count) = (quoted(&instance.id), counted(*count, "sample"));
        bail!("--pass-at {most} needs as many samples of each id, but {id} has {count}");
    }
    Ok(())
}
