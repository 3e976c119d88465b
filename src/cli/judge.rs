//! `prunelab judge`: checks and times other people's programs, or scores a file of answers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{ArgGroup, Args};

use super::run::conclude;
use super::signals::stop_flag;
use super::status::Status;
use super::terminal::print;
use super::values::{self, NodeLimit};
use crate::domain::Registry;
use crate::judge::{AnswerFile, Extract, Judging, JudgingResult, ProgramTerms, Submission};
use crate::progress::note;
use crate::records::shard::Shard;
use crate::search::Goal;

#[derive(Args)]
#[command(group = ArgGroup::new("judged").required(true).multiple(true).args(["answers", "program", "programs"]))]
#[command(
    override_usage = "prunelab judge [OPTIONS] <DATASET> -o <DIR> (--answers <FILE> | --program <COMMAND>... | -- <PROGRAM>...)"
)]
pub struct JudgeArgs {
    /// The dataset's CSV file, or a folder of .in files
    dataset: PathBuf,
    /// The folder for the results; repeat the command to continue an interrupted run
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Score this file of answers instead of a program. It needs the column `id`, and either
    /// `solution` (moves) or `response` (a model's whole text). `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["program", "programs", "files", "memory_limit", "shrink", "rules", "repeats", "limit"])]
    answers: Option<PathBuf>,
    /// The column of --answers that holds the answers: a name, a dotted path or a JSONPath. Each
    /// match, and each text in a list, is one sample [default: response, or solution]
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["program", "programs"])]
    column: Option<String>,
    /// The column of --answers that holds the instance ids: a name, a dotted path or a JSONPath
    #[arg(long, value_name = "COLUMN", default_value = "id", conflicts_with_all = ["program", "programs"])]
    id_column: String,
    /// How to find the final answer in a model's text
    #[arg(long, value_name = "FORM", default_value = "auto", ignore_case = true, value_parser = extract_parser(), conflicts_with_all = ["program", "programs"])]
    extract: Extract,
    /// Report pass@K for each K: the chance that one of K samples solves an instance within its
    /// move limit
    #[arg(long, value_name = "K,...", default_value = "1", value_delimiter = ',', conflicts_with_all = ["program", "programs"], value_parser = clap::value_parser!(u32).range(1..))]
    pass_at: Vec<u32>,
    /// The CPU time that a program may take for one instance
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = values::seconds)]
    time_limit: Duration,
    /// The resident memory that a program may use, such as 256M [default: none]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    memory_limit: Option<u64>,
    /// Use files instead of standard input and output: the program runs in a temporary folder,
    /// reads NAME.in and writes NAME.out
    #[arg(long, value_name = "NAME", value_parser = file_stem)]
    files: Option<String>,
    /// A program and its arguments, in one pair of quotes; repeat the flag to judge several side by
    /// side
    #[arg(long = "program", value_name = "COMMAND")]
    programs: Vec<String>,
    /// Reduce the first instance of each kind of rejection to a small one that still fails
    #[arg(long)]
    shrink: bool,
    /// Also time prunelab's own search with this rule set; may be repeated
    #[arg(long, value_name = "SET")]
    rules: Vec<String>,
    /// The name for the results' `config` column; give one for each program [default: program, or
    /// answers; for several programs, their commands]
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,
    /// Judge only this puzzle's instances: a name, or a definition's file
    #[arg(long)]
    puzzle: Option<String>,
    /// What counts as solving a Mayan board [default: exact; for --answers, shortest]
    #[arg(long, value_parser = values::goal())]
    goal: Option<Goal>,
    /// For cubes without a move limit: accept the answer -1 (no solution) only if more than N moves
    /// are needed [default: 5]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// How often to run the program on each instance; reports take the median
    #[arg(long, value_name = "R", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Stop each search that prunelab itself makes after N nodes [default: none]
    #[arg(long, value_name = "N|none", value_parser = values::node_limit)]
    node_limit: Option<NodeLimit>,
    /// Judge only part I of N of the instances; `prunelab merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Do not write the reports; `prunelab report` can write them later
    #[arg(long)]
    no_report: bool,
    /// The program and its arguments. It reads one instance in the puzzle's contest format and
    /// prints the answer
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<String>,
}

fn extract_parser() -> impl TypedValueParser<Value = Extract> {
    values::choice(Extract::ALL.map(|extract| {
        let help = match extract {
            Extract::Auto => {
                r"<answer> tags, \boxed{...}, or moves that the text presents as its answer"
            }
            Extract::Tags => "Only <answer>...</answer>",
            Extract::Boxed => r"Only \boxed{...}",
        };
        (PossibleValue::new(extract.name()).help(help), extract)
    }))
}

/// Parses the value of `--files`, with or without the extension `.in`.
fn file_stem(text: &str) -> Result<String> {
    let stem = text.strip_suffix(".in").unwrap_or(text);
    let is_name = (1..=250).contains(&stem.len()) && !stem.contains('/');
    ensure!(is_name, "expected a name such as mayan, for mayan.in and mayan.out");
    Ok(stem.to_owned())
}

impl JudgeArgs {
    /// Limits the threads to the number of cores when programs are judged, because a program that
    /// waits for a core could exceed its limit on wall time.
    pub fn usable_threads(&self, wanted: Option<usize>) -> Option<usize> {
        if self.answers.is_some() {
            return wanted;
        }
        let Ok(cores) = std::thread::available_parallelism().map(usize::from) else {
            return wanted;
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted > cores) {
            note(format_args!("Judging on {cores} of {wanted} threads, so that each has a core."));
        }
        Some(wanted.unwrap_or(cores).min(cores))
    }

    /// The words of each command to judge: those of `--program`, then the one after `--`.
    fn commands(&self) -> Result<Vec<Vec<String>>> {
        let mut commands = Vec::new();
        for command in &self.programs {
            let words = shlex::split(command)
                .filter(|words| !words.is_empty())
                .with_context(|| format!("--program `{command}` is empty or has an open quote"))?;
            commands.push(words);
        }
        if !self.program.is_empty() {
            commands.push(self.program.clone());
        }
        Ok(commands)
    }

    /// The name in the `config` column for each command, or for the file of answers.
    fn names(&self, commands: &[Vec<String>]) -> Result<Vec<String>> {
        let defaults = match commands {
            [] => vec!["answers".to_owned()],
            [_] => vec!["program".to_owned()],
            _ => commands.iter().map(|words| words.join(" ")).collect(),
        };
        ensure!(
            self.name.is_empty() || self.name.len() == defaults.len(),
            "give one --name for each program"
        );
        Ok(if self.name.is_empty() { defaults } else { self.name.clone() })
    }

    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let Self { time_limit, memory_limit, limit, shrink: shrinks, .. } = self;
        let terms = ProgramTerms { time_limit, memory_limit, files: self.files.as_deref(), limit };
        let commands = &self.commands()?;
        let program = Submission::Programs { commands, terms, shrinks };
        let names = &self.names(commands)?;
        let is_program = self.answers.is_none();
        let pass_at = &Vec::from_iter(BTreeSet::from_iter(self.pass_at));
        let file = self.answers.as_deref().map(|path| AnswerFile {
            path,
            column: self.column.as_deref(),
            id_column: &self.id_column,
            extract: self.extract,
        });
        let puzzle = self.puzzle.as_deref().map(|name| registry.open(name, "", Default::default()));
        let judging = Judging {
            registry,
            dataset: &self.dataset,
            folder: &self.output,
            submission: file.map_or(program, |file| Submission::Answers { file, pass_at }),
            names,
            puzzle: puzzle.transpose()?,
            goal: self.goal,
            sets: &self.rules,
            repeats: self.repeats,
            node_limit: self.node_limit.and_then(|limit| limit.0),
            memory,
            shard: self.shard,
            stop: stop_flag(),
        };
        let JudgingResult { summary, text, has_rejected_samples } = judging.execute()?;
        let mut status = conclude(
            registry,
            &summary,
            &self.output,
            super::run::Reports::unless(!is_program || self.no_report),
        )?;
        if !is_program && !self.no_report && self.shard.is_none() && summary.is_finished() {
            // Write the report without printing its summary, which would only repeat the scores.
            super::report::write_files(registry, &[&self.output], &self.output)?;
        }
        print(text)?;
        if has_rejected_samples {
            status = Status::CheckFailed;
        }
        Ok(if stop_flag().load(Relaxed) { Status::Interrupted } else { status })
    }
}
