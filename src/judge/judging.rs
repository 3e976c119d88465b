//! One `judge` command from start to end: it chooses the instances, judges them as a run, and sums
//! up the verdicts.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::answers::{AnswerFile, Answers};
use super::program::{Program, ProgramTerms};
use super::program_worker::ProgramWorker;
use super::referee::Referee;
use super::scores::{self, Scores};
use super::verdicts::Verdicts;
use super::{advice, samples, shrink};
use crate::dataset;
use crate::dataset::judge_inputs::{self, JudgeInputs};
use crate::domain::{Domain, Instance, Registry};
use crate::progress::{note, warn};
use crate::records::shard::Shard;
use crate::run::experiment::{self, Config, Experiment};
use crate::run::plan::{Plan, Sets};
use crate::run::{self, RunRequest, RunSummary, Settings, Worker};
use crate::search::Goal;
use crate::store::Output;
use crate::wording::{counted, quoted};

/// What is being judged.
#[derive(Clone, Copy)]
pub enum Submission<'a> {
    /// A file of answers.
    Answers { file: AnswerFile<'a>, pass_at: &'a [u32] },
    /// One or more programs, each given as the words of its command.
    Programs { commands: &'a [Vec<String>], terms: ProgramTerms<'a>, shrinks: bool },
}

/// The options of one `judge` command.
pub struct Judging<'a> {
    pub registry: &'static Registry,
    pub dataset: &'a Path,
    pub folder: &'a Path,
    pub submission: Submission<'a>,
    /// What the `config` column calls the answers, or each program.
    pub names: &'a [String],
    /// Only this puzzle's instances are judged, in any metric and with any moves or target.
    pub puzzle: Option<&'static Domain>,
    pub goal: Option<Goal>,
    /// Rule sets with which our own search is timed, for comparison.
    pub sets: &'a [String],
    pub repeats: u32,
    pub node_limit: Option<u64>,
    pub memory: u64,
    pub shard: Option<Shard>,
    pub stop: &'a AtomicBool,
}

pub struct JudgingResult {
    pub summary: RunSummary,
    /// The text to print, which is empty unless the run is finished.
    pub text: String,
    /// Whether any sample was rejected. `summary` covers only each instance's first sample.
    pub has_rejected_samples: bool,
}

impl Judging<'_> {
    pub fn execute(&self) -> Result<JudgingResult> {
        let &Self { names, goal, node_limit, memory, stop, .. } = self;
        for (index, name) in names.iter().enumerate() {
            let mut books = self.registry.domains.iter().map(|puzzle| puzzle.rule_book(None));
            ensure!(
                !name.is_empty()
                    && name.trim() == name
                    && !books.any(|book| book.parse(name).is_ok()),
                "--name `{name}` is blank or names a rule set; choose another"
            );
            ensure!(
                !names[..index].contains(name),
                "two programs are named `{name}`; give each a --name"
            );
        }
        let referee =
            Referee { goal, wants_first: true, default_limit: None, node_limit, memory, stop };
        match self.submission {
            Submission::Answers { file, pass_at } => self.judge_answers(&file, pass_at, referee),
            Submission::Programs { commands, terms, shrinks } => {
                self.judge_programs(commands, terms, shrinks, referee)
            }
        }
    }

    /// Checks, before any work is done, that this file can be written afterward.
    fn check_writable(&self, file: &str) -> Result<()> {
        Output::begin(self.folder, file, &self.inputs(), self.stop)?.check(file.as_ref())
    }

    fn judge_answers(
        &self,
        file: &AnswerFile,
        pass_at: &[u32],
        referee: Referee,
    ) -> Result<JudgingResult> {
        let (instances, titles) = dataset::read_with_titles(self.registry, self.dataset)?;
        let instances = self.select_instances(instances)?;
        self.check_writable(scores::FILE)?;
        let goal = self.goal.or(Some(Goal::Shortest));
        let referee = Referee { goal, wants_first: false, ..referee };
        let answers = Answers::read(file, &instances, &titles, referee)?;
        check_samples(&answers, pass_at)?;
        let identity = vec!["--answers".to_owned(), format!("#sha256={}", answers.fingerprint)];
        let config = Config::outside(self.names[0].clone(), identity);
        let mut result = self.run(&instances, &[config], &answers, goal)?;
        if result.summary.is_finished() {
            self.score(&answers, pass_at, &mut result)?;
        }
        Ok(result)
    }

    fn judge_programs(
        &self,
        commands: &[Vec<String>],
        terms: ProgramTerms,
        shrinks: bool,
        referee: Referee,
    ) -> Result<JudgingResult> {
        let &Self { registry, dataset, folder, puzzle, stop, .. } = self;
        let (instances, inputs) = judge_inputs::read(registry, dataset, puzzle, terms.limit)?;
        let instances = &self.select_instances(instances)?;
        let inputs = &inputs;
        if shrinks {
            self.check_writable(shrink::FILE)?;
        }
        let default_limit = terms.limit.or(instances[0].puzzle.contest.limit());
        let referee = Referee { default_limit, ..referee };
        let started = SystemTime::now();
        let programs = self.names.iter().zip(commands);
        let programs = programs.map(|(name, words)| Program::new(name, words, terms, referee));
        let programs = programs.collect::<Result<_>>()?;
        let worker = ProgramWorker { programs, inputs, stored_verdicts_note: OnceLock::new() };
        advice::check_answer_files(dataset, instances, inputs, &referee)?;

        let configs = worker.programs.iter().map(|Program { name, identity, .. }| {
            Config::outside(
                (*name).to_owned(),
                [identity.clone(), inputs_fingerprint(inputs)].concat(),
            )
        });
        let mut result = self.run(instances, &Vec::from_iter(configs), &worker, self.goal)?;
        if !result.summary.is_finished() {
            return Ok(result);
        }
        let text = &mut result.text;
        let mut rejected = Vec::new();
        for program in &worker.programs {
            let verdicts = Verdicts::read(folder, program.name)?;
            if commands.len() > 1 {
                *text += &format!("\n{}:", program.name);
            }
            *text += &verdicts.to_string();
            if terms.files.is_none()
                && let Some(hint) =
                    advice::suggest_files_flag(&verdicts, instances[0].puzzle.name, started)
            {
                *text += &hint;
            }
            if shrinks {
                for id in verdicts.first_rejected() {
                    if let Some(instance) = instances.iter().find(|instance| *instance.id == *id) {
                        rejected.push((program, instance));
                    }
                }
            }
        }
        if let Some(note) = worker.stored_verdicts_note.get() {
            *text += note;
        }
        *text += &shrink::shrink_all(&worker, &rejected, folder, &self.inputs(), stop)?;
        Ok(result)
    }

    /// Grades all samples of a finished run, writes `scores.csv` and `answers.csv`, and adds the
    /// scores to `result`.
    fn score(&self, answers: &Answers, pass_at: &[u32], result: &mut JudgingResult) -> Result<()> {
        let &Self { folder, stop, .. } = self;
        let inputs = &self.inputs();
        let marked = samples::mark(answers, folder)?;
        let scores = Scores::new(answers, &marked, pass_at);
        let output = Output::begin(folder, scores::FILE, inputs, stop)?;
        output.write(scores::FILE, |file| scores.write(file))?;
        // The user's own file of answers may have this name. It is left alone, and the scores are
        // still written.
        match output.check(samples::FILE.as_ref()) {
            Ok(()) => output.write(samples::FILE, |file| samples::write(file, answers, &marked))?,
            Err(cause) => warn(format!("the samples' rows are not written: {cause}")),
        }
        output.publish(scores::FILE, |_| true)?;
        let mut judged = answers.samples.iter().zip(&marked.marks);
        result.has_rejected_samples = judged.any(|(sample, marks)| {
            marked.is_judged[sample.instance as usize] && !marks.is_accepted
        });
        result.text = scores.table();
        if answers.samples.iter().all(|sample| sample.number == 1) {
            result.text += &Verdicts::read(folder, &self.names[0])?.to_string();
        }
        Ok(())
    }

    /// The files that this command reads, and so must not overwrite.
    fn inputs(&self) -> Vec<&Path> {
        match self.submission {
            Submission::Answers { file, .. } => vec![self.dataset, file.path],
            Submission::Programs { commands, .. } => {
                [self.dataset].into_iter().chain(commands.iter().flatten().map(Path::new)).collect()
            }
        }
    }

    /// Keeps the instances that are to be judged. For a program they must all be of one puzzle, in
    /// the metric of its judge format, since that is all that one contest format can express.
    fn select_instances(&self, mut instances: Vec<Instance>) -> Result<Vec<Instance>> {
        let file = self.dataset.display();
        let all = instances.len();
        let is_program = matches!(self.submission, Submission::Programs { .. });
        let fits_format = |row: &Instance| {
            !is_program
                || self.registry.for_judge_format(row.puzzle).is_ok_and(|it| it == row.puzzle)
        };
        if let Some(Domain { name, variant, .. }) = self.puzzle {
            instances.retain(|row| {
                row.puzzle.name == *name && row.puzzle.variant.definition == variant.definition
            });
            ensure!(!instances.is_empty(), "{file} has no {name} instance that can be judged");
            if instances.iter().any(fits_format) {
                instances.retain(fits_format);
            }
        }
        let location = |row: &Instance| {
            if self.dataset.is_dir() {
                format!("{}.in, line {}", self.dataset.join(&*row.id).display(), row.line)
            } else {
                format!("{file}, line {}", row.line)
            }
        };
        if let Some(row) = instances.iter().find(|row| !fits_format(row)) {
            let default = self.registry.for_judge_format(row.puzzle)?.metric.unwrap_or_default();
            let others = instances.iter().find(|row| fits_format(row)).map(|row| row.puzzle.name);
            bail!(
                "{}: the judge format has no place for {} moves; {}judge the output of `{} label {} --metric {default} -o {default}.csv`",
                location(row),
                row.puzzle.metric.unwrap_or_default(),
                others
                    .map(|name| format!("leave such rows out with --puzzle {name}, or "))
                    .unwrap_or_default(),
                self.registry.program(),
                shlex::try_quote(&file.to_string())?
            );
        }
        if let Some(row) =
            instances.iter().find(|row| is_program && row.puzzle != instances[0].puzzle)
        {
            bail!(
                "{}: a second puzzle begins, but a program reads only one format; choose with --puzzle",
                location(row)
            );
        }
        if instances.len() < all {
            note(format_args!("Judging {} of {}.", instances.len(), counted(all, "instance")));
        }
        Ok(instances)
    }

    /// Runs the submission, and any rule sets beside it, on the instances.
    fn run(
        &self,
        instances: &[Instance],
        configs: &[Config],
        worker: &dyn Worker,
        goal: Option<Goal>,
    ) -> Result<JudgingResult> {
        let &Self { registry, repeats, node_limit, memory, shard, .. } = self;
        let puzzles = Instance::puzzles(registry, instances);
        // Only the registered puzzles were known when the names were first checked.
        for name in self.names {
            let is_set = puzzles.iter().any(|puzzle| puzzle.rule_book(None).parse(name).is_ok());
            ensure!(!is_set, "--name `{name}` names a rule set; choose another");
        }
        let mut experiments = if self.sets.is_empty() {
            let empty = |puzzle| Experiment::empty(puzzle, goal);
            puzzles.into_iter().map(empty).collect()
        } else {
            Plan { goal, ..Plan::of(Sets::Named(self.sets.to_vec())) }
                .experiments(registry, instances)?
        };
        experiments.iter_mut().for_each(|experiment| experiment.configs.extend_from_slice(configs));
        let time_limit = match self.submission {
            Submission::Programs { terms, .. } => Some(terms.time_limit),
            Submission::Answers { .. } => None,
        };
        let jobs = &experiment::jobs(instances, &experiments);
        let inputs = &self.inputs();
        let settings = Settings { repeats, node_limit, time_limit, memory };
        let request = RunRequest { registry, jobs, settings, shard, judge: Some(worker), inputs };
        let summary = run::execute(request, self.folder, self.stop)?;
        Ok(JudgingResult { summary, text: String::new(), has_rejected_samples: false })
    }
}

/// The words that identify the inputs in the run's manifest: a hash, unless there are no inputs.
/// The dataset's hash is not enough, since the run's copy holds only the last case of each input.
fn inputs_fingerprint(inputs: &JudgeInputs) -> Vec<String> {
    if inputs.0.is_empty() {
        return Vec::new();
    }
    let hash = inputs.0.values().map(|input| &input.text).fold(Sha256::new(), Sha256::chain_update);
    vec![format!("#inputs={}", hex::encode(&hash.finalize()[..8]))]
}

/// Checks that every instance has enough samples for an unbiased pass@k. An instance with no sample
/// at all is allowed, and fails at every k.
fn check_samples(answers: &Answers, pass_at: &[u32]) -> Result<()> {
    let most = pass_at.iter().copied().max().unwrap_or(1);
    for (instance, &(_, count)) in answers.instances.iter().zip(&answers.first_and_count) {
        ensure!(
            count == 0 || count >= most,
            "--pass-at {most} needs as many samples of each id, but {} has {}",
            quoted(&instance.id),
            counted(count, "sample")
        );
    }
    Ok(())
}
