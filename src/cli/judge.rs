use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use super::run::run_and_report;
use super::signals::stop_flag;
use super::status::Status;
use super::terminal::print;
use super::values::{self, NodeLimit};
use crate::dataset::{self, Instance};
use crate::judge::answers::Answers;
use crate::judge::program::{self, Program};
use crate::judge::verdicts::Verdicts;
use crate::judge::{Referee, scores, shrink};
use crate::progress::note;
use crate::puzzles::{self, PUZZLES};
use crate::records::shard::Shard;
use crate::report;
use crate::run::plan::{self, Config, Experiment, Plan};
use crate::run::{Request, Settings, Worker};
use crate::search::Goal;
use crate::store::Output;
use crate::wording::counted;

#[derive(Args)]
#[command(group = ArgGroup::new("judged").required(true).args(["answers", "program"]))]
#[command(
    override_usage = "prunelab judge [OPTIONS] <DATASET> -o <DIR> (--answers <FILE> | -- <PROGRAM>...)"
)]
pub struct Judge {
    /// The dataset's CSV file
    dataset: PathBuf,
    /// The run's folder; the same command continues an interrupted run there
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Score this CSV or JSON Lines file, with `id` and `solution`, instead of a program
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shrink", "rules", "repeats", "limit"])]
    answers: Option<PathBuf>,
    /// The CPU time that a program may take for one instance
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = values::seconds)]
    time_limit: Duration,
    /// Reduce the first instance of each kind of rejection to a small one that still fails
    #[arg(long)]
    shrink: bool,
    /// A rule set of ours to time beside the program; may be repeated
    #[arg(long, value_name = "SET")]
    rules: Vec<String>,
    /// What the `config` column calls it [default: program, or answers]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// Judge only this puzzle's instances
    #[arg(long, value_parser = values::puzzle_names())]
    puzzle: Option<String>,
    /// What counts as solving a Mayan board [default: exact; for --answers, shortest]
    #[arg(long, value_enum)]
    goal: Option<Goal>,
    /// For cubes without a limit: -1 is right only beyond this many moves [default: 5]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Times to run the program on each instance; reports take the median
    #[arg(long, value_name = "R", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Stop each of our own searches at N nodes [default: none]
    #[arg(long, value_name = "N|none", value_parser = values::node_limit)]
    node_limit: Option<NodeLimit>,
    /// Judge only the I-th of N shares of the instances, for `prunelab merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Leave the reports to a later `prunelab report`
    #[arg(long)]
    no_report: bool,
    /// The program and its arguments. It reads one instance in the judge format and prints the answer
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<String>,
}

impl Judge {
    pub fn execute(self, memory: u64) -> Result<Status> {
        let name = self.name();
        ensure!(
            !name.is_empty()
                && name.trim() == name
                && PUZZLES.iter().all(|puzzle| puzzle.rule_book(None).parse(name).is_err()),
            "--name `{name}` is blank or names a rule set; choose another"
        );
        let instances = self.instances()?;
        let side_file = self.answers.as_ref().map(|_| scores::FILE);
        if let Some(name) = side_file.or(self.shrink.then_some(shrink::FILE)) {
            Output::begin(&self.output, name, &self.inputs(), stop_flag())?.check(name.as_ref())?;
        }
        let node_limit = self.node_limit.and_then(|limit| limit.0);
        let referee = Referee {
            goal: self.goal,
            wants_first: true,
            default_limit: None,
            node_limit,
            memory,
            stop: stop_flag(),
        };
        let status = match &self.answers {
            Some(path) => {
                let goal = self.goal.or(Some(Goal::Shortest));
                let referee = Referee { goal, wants_first: false, ..referee };
                self.score(&instances, &Answers::read(path, &instances, referee)?, referee)?
            }
            None => {
                let default_limit = self.limit.or(instances[0].puzzle.judge_limit());
                self.try_program(&instances, Referee { default_limit, ..referee })?
            }
        };
        Ok(if stop_flag().load(Relaxed) { Status::Interrupted } else { status })
    }

    fn inputs(&self) -> Vec<&Path> {
        let files = std::iter::once(&self.dataset).chain(&self.answers).map(PathBuf::as_path);
        files.chain(self.program.iter().map(Path::new)).collect()
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(if self.answers.is_some() { "answers" } else { "program" })
    }

    /// A program speaks one judge format, and each format counts moves in its default metric.
    fn instances(&self) -> Result<Vec<Instance>> {
        let (mut instances, file) = (dataset::read(&self.dataset)?, self.dataset.display());
        let is_spoken = |Instance { puzzle, .. }: &Instance| {
            self.answers.is_some()
                || puzzles::find(puzzle.name(), "").is_ok_and(|usual| usual == *puzzle)
        };
        if let Some(name) = &self.puzzle {
            let all = instances.len();
            instances.retain(|instance| instance.puzzle.name() == name && is_spoken(instance));
            ensure!(!instances.is_empty(), "{file} has no {name} instance that can be judged");
            if instances.len() < all {
                note(format_args!("Judging {} of {}.", instances.len(), counted(all, "instance")));
            }
        }
        for instance @ Instance { puzzle, line, .. } in &instances {
            ensure!(
                is_spoken(instance),
                "{file}, line {line}: the judge format has no place for {} moves; leave such rows out with --puzzle {}",
                puzzle.metric().unwrap_or_default(),
                puzzle.name()
            );
            ensure!(
                self.answers.is_some() || *puzzle == instances[0].puzzle,
                "{file}, line {line}: a second puzzle begins, but a program speaks one format; choose with --puzzle"
            );
        }
        Ok(instances)
    }

    fn try_program(&self, instances: &[Instance], referee: Referee) -> Result<Status> {
        let mut identity = self.program.clone();
        identity.push(format!("#sha256={}", program::fingerprint(&self.program)?));
        identity.extend(self.limit.map(|limit| format!("#limit={limit}")));
        let program = Program::new(self.program.clone(), self.time_limit, referee);
        let status = self.run(instances, (identity, &program), referee, !self.no_report)?;
        if status != Status::Interrupted {
            let verdicts = Verdicts::read(&self.output, self.name())?;
            print(&verdicts)?;
            if self.shrink {
                let named = |id: &str| instances.iter().find(|instance| *instance.id == *id);
                let rejected: Vec<_> = verdicts.first_rejected().filter_map(named).collect();
                print(shrink::shrink_all(&program, &rejected, &self.output, &self.inputs())?)?;
            }
        }
        Ok(status)
    }

    fn score(&self, instances: &[Instance], answers: &Answers, referee: Referee) -> Result<Status> {
        let identity = vec!["--answers".to_owned(), format!("#sha256={}", answers.fingerprint)];
        let status = self.run(instances, (identity, answers), referee, false)?;
        if status != Status::Interrupted {
            if !self.no_report && self.shard.is_none() {
                // Its text is about times, of which answers have none.
                report::write(&self.output, super::report::draw, referee.stop)?;
            }
            print(scores::write(&self.output, &self.inputs(), referee.stop)?)?;
            print(Verdicts::read(&self.output, self.name())?)?;
        }
        Ok(status)
    }

    fn run(
        &self,
        instances: &[Instance],
        (identity, worker): (Vec<String>, &dyn Worker),
        Referee { goal, node_limit, memory, .. }: Referee,
        with_report: bool,
    ) -> Result<Status> {
        let puzzles = plan::puzzles_of(instances);
        let mut experiments = if self.rules.is_empty() {
            let empty =
                |puzzle| Experiment { puzzle, book: puzzle.rule_book(goal), configs: Vec::new() };
            puzzles.into_iter().map(empty).collect()
        } else {
            Plan::Sets(self.rules.clone()).experiments(&puzzles, goal)?
        };
        for experiment in &mut experiments {
            experiment.configs.push(Config::outside(self.name().to_owned(), identity.clone()));
        }
        let time_limit = self.answers.is_none().then_some(self.time_limit);
        let settings = Settings { repeats: self.repeats, node_limit, time_limit, memory };
        let jobs = plan::jobs(instances, &experiments);
        let (shard, inputs) = (self.shard, &self.inputs());
        let request = Request { jobs: &jobs, settings, shard, outside: Some(worker), inputs };
        run_and_report(request, &self.output, with_report)
    }
}
