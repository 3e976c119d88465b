//! The command line: a file a command, with its flags, help and wiring.

mod audit;
mod bench;
mod compare;
mod export;
mod generate;
mod judge;
mod label;
mod merge;
mod report;
mod rules;
mod run;
mod signals;
mod solve;
mod status;
mod tables;
pub mod terminal;
mod values;
mod verify;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::search::DEFAULT_MEMORY;

pub use status::Status;

/// Shows what each pruning rule of a search is worth, on Rubik's cubes and Mayan boards.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Start with `prunelab bench`.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
struct Resources {
    /// Threads to work on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Budget for the cube's tables of one metric, as 512M or 2G [default: 64M]
    #[arg(long, global = true, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Generate both puzzles, solve them with and without each rule, and report
    Bench(bench::Bench),
    /// Write a dataset of instances with proven depths
    #[command(subcommand)]
    Generate(generate::Generate),
    /// Prove the depths of your own scrambles, states or boards, and write them as a dataset
    Label(label::Label),
    /// Prove every label of a dataset again
    Verify(verify::Verify),
    /// Write a dataset for training or for a judge, with splits and a card
    Export(export::Export),
    /// Solve a dataset under several rule sets, and write a run's folder
    Run(run::Run),
    /// Join the shards of a run, or of a generated dataset
    Merge(merge::Merge),
    /// Compute a run's reports again from its results
    Report(report::Report),
    /// Show what changed between two runs of one dataset, and fail on a regression
    Compare(compare::Compare),
    /// Solve puzzles in a judge format, or one in plain notation
    Solve(solve::Solve),
    /// List the pruning rules with their guarantees
    Rules(rules::Rules),
    /// Look for instances on which a pruning rule breaks its guarantee
    Audit(audit::Audit),
    /// Check and time another program's answers, or score a file of answers
    Judge(judge::Judge),
    /// Build, list or clear the cube's cached tables
    #[command(subcommand)]
    Tables(tables::Tables),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn execute(self) -> Result<Status> {
        if let Some(threads) = self.resources.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            pool.build_global().with_context(|| format!("cannot start {threads} threads"))?;
        }
        let memory = self.resources.memory.unwrap_or(DEFAULT_MEMORY);
        match self.command {
            Command::Bench(command) => command.execute(memory),
            Command::Generate(command) => command.execute(memory),
            Command::Label(command) => command.execute(memory),
            Command::Verify(command) => command.execute(memory),
            Command::Export(command) => command.execute(memory),
            Command::Run(command) => command.execute(memory),
            Command::Merge(command) => command.execute(),
            Command::Report(command) => command.execute(),
            Command::Compare(command) => command.execute(),
            Command::Solve(command) => command.execute(memory),
            Command::Rules(command) => command.execute(),
            Command::Audit(command) => command.execute(memory),
            Command::Judge(command) => command.execute(memory),
            Command::Tables(command) => command.execute(memory),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "prunelab", &mut script);
                terminal::print(String::from_utf8(script)?).map(|()| Status::Done)
            }
        }
    }
}
