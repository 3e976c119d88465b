use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::run::conclude;
use super::signals::stop_flag;
use super::status::Status;
use super::terminal::print;
use super::values::{self, NodeLimit};
use crate::domain::Registry;
use crate::judge::{Entrant, Findings, Trial};
use crate::records::shard::Shard;
use crate::search::Goal;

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
    /// Score this table instead of a program: `id`, and `solution` or a model's whole `response`.
    /// `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shrink", "rules", "repeats", "limit"])]
    answers: Option<PathBuf>,
    /// The chance that one of K samples solves an instance, for each K
    #[arg(long, value_name = "K,...", default_value = "1", value_delimiter = ',', conflicts_with = "program", value_parser = clap::value_parser!(u32).range(1..))]
    pass_at: Vec<u32>,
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
    #[arg(long)]
    puzzle: Option<String>,
    /// What counts as solving a Mayan board [default: exact; for --answers, shortest]
    #[arg(long, value_parser = values::goal())]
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
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let Self { time_limit, limit, shrink: shrinks, .. } = self;
        let program = Entrant::Program { words: &self.program, time_limit, limit, shrinks };
        let is_program = self.answers.is_none();
        let pass_at = &Vec::from_iter(BTreeSet::from_iter(self.pass_at));
        let trial = Trial {
            registry,
            dataset: &self.dataset,
            folder: &self.output,
            entrant: self
                .answers
                .as_deref()
                .map_or(program, |path| Entrant::Answers { path, pass_at }),
            name: self.name.as_deref().unwrap_or(if is_program { "program" } else { "answers" }),
            puzzle: self.puzzle.as_deref(),
            goal: self.goal,
            sets: &self.rules,
            repeats: self.repeats,
            node_limit: self.node_limit.and_then(|limit| limit.0),
            memory,
            shard: self.shard,
            stop: stop_flag(),
        };
        let Findings { ending, text, has_rejected_samples } = trial.execute()?;
        let mut status = conclude(registry, &ending, &self.output, is_program && !self.no_report)?;
        if !is_program && !self.no_report && self.shard.is_none() && ending.is_finished() {
            // Its text would only repeat the scores.
            super::report::write_files(registry, &[&self.output], &self.output)?;
        }
        print(text)?;
        if has_rejected_samples {
            status = Status::CheckFailed;
        }
        Ok(if stop_flag().load(Relaxed) { Status::Interrupted } else { status })
    }
}
