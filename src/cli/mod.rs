//! The command line. Each subcommand has a file with its flags, its help text, and the code that
//! calls the module which does the work.

mod audit;
mod bench;
mod compare;
mod count;
mod export;
mod generate;
#[cfg(feature = "judge")]
mod judge;
mod label;
mod merge;
#[cfg(feature = "parquet")]
mod panics;
mod report;
mod rules;
mod run;
mod signals;
mod solve;
mod status;
mod tables;
mod terminal;
mod values;
mod verify;

use anyhow::{Context, Result};
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::domain::Registry;
#[cfg(feature = "judge")]
use crate::judge::launcher;
use crate::search::DEFAULT_MEMORY;
use crate::store::Interrupted;
use crate::{invocation, progress};
use status::Status;

/// Measures how much work each pruning rule saves a search, on Rubik's cubes, Mayan boards,
/// sliding tiles and any puzzle from a definition file.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Start with `prunelab bench`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    resources: Resources,
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
struct Resources {
    /// Number of threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Memory for the lookup tables of one puzzle and metric, and for each A* or beam search, such as
    /// 512M or 2G [default: 64M]
    #[arg(long, global = true, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a ready-made benchmark: generate puzzles, solve them with and without each rule, and
    /// write a report
    Bench(bench::BenchArgs),
    /// Generate a dataset of puzzle instances, each with its depth (the length of a shortest
    /// solution)
    #[command(subcommand_required = true, arg_required_else_help = true)]
    Generate,
    /// Find shortest solutions for your own scrambles, states or boards, and write them as a
    /// dataset
    Label(label::LabelArgs),
    /// Check the depths and solutions in a dataset by searching again
    Verify(verify::VerifyArgs),
    /// Convert a dataset for model training or for a contest judge, with splits and a dataset card
    Export(export::ExportArgs),
    /// Solve a dataset with several sets of pruning rules, and write the results and a report
    Run(run::RunArgs),
    /// Join the parts of a run or a dataset that were made with --shard
    Merge(merge::MergeArgs),
    /// Rebuild a run's reports from its results, or write one report on several runs
    Report(report::ReportArgs),
    /// Show what changed between two runs of one dataset, and fail on a regression
    Compare(compare::CompareArgs),
    /// Solve one position, or a file of them in the puzzle's contest format
    Solve(solve::SolveArgs),
    /// Count the positions at each distance from the goal
    Count(count::CountArgs),
    /// List the pruning rules, and what each guarantees about the solution found
    Rules(rules::RulesArgs),
    /// Look for instances on which a pruning rule breaks its guarantee
    Audit(audit::AuditArgs),
    /// Check and time another program's answers, or score a file of answers
    #[cfg(feature = "judge")]
    Judge(judge::JudgeArgs),
    /// Build, list or remove the lookup tables that are cached on disk
    #[command(subcommand)]
    Tables(tables::TablesCommand),
    /// Print a completion script for a shell
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the program's arguments name, and returns its exit status.
pub fn main(registry: Result<&'static Registry>) -> u8 {
    run(registry).unwrap_or_else(|error| {
        match error.downcast_ref::<clap::Error>() {
            Some(usage) => _ = usage.print(),
            None => progress::note(format_args!("error: {error:#}")),
        }
        Status::BadInput as u8
    })
}

/// Like [`main`], but returns the error for bad input instead of printing it.
pub fn run(registry: Result<&'static Registry>) -> Result<u8> {
    progress::observe(terminal::Terminal::default());
    #[cfg(feature = "parquet")]
    panics::install_hook();
    let work = || {
        #[cfg(feature = "judge")]
        if launcher::is_this_process() {
            return launcher::serve().map(|()| Status::Done);
        }
        execute(registry?)
    };
    let status = work();
    signals::restore();
    match status {
        Err(error) if error.is::<Interrupted>() => Ok(Status::Interrupted as u8),
        status => Ok(status? as u8),
    }
}

/// Builds the argument parser, including the parts that depend on which puzzles are registered.
fn command(registry: &'static Registry) -> clap::Command {
    values::with_registered_names(Cli::command(), registry)
        .mut_subcommand("generate", |generate| generate::with_puzzles(generate, registry))
}

fn execute(registry: &'static Registry) -> Result<Status> {
    let words = invocation::words();
    let mut parsed = command(registry).try_get_matches_from(&words);
    if let Err(error) = &parsed
        && let Some(puzzle) = generate::missing_command(registry, error, &words)?
    {
        let command = command(registry).mut_subcommand("generate", |it| it.subcommand(puzzle));
        parsed = command.try_get_matches_from(&words);
    }
    let matches = match parsed {
        Ok(matches) => matches,
        Err(usage) if usage.use_stderr() => return Err(usage.into()),
        // This is how `--help` and `--version` end.
        Err(message) => {
            let _ = message.print();
            return Ok(Status::Done);
        }
    };
    let cli = Cli::from_arg_matches(&matches)?;
    let asked = cli.resources.threads.map(usize::from);
    let threads = match &cli.command {
        #[cfg(feature = "judge")]
        Command::Judge(judge) => judge.usable_threads(asked),
        _ => asked,
    };
    on_threads(threads, || execute_command(registry, cli, &matches))
}

/// Runs `work` with this many threads, or by default one for each core.
fn on_threads(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<Status> + Send,
) -> Result<Status> {
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    if pool().build_global().is_ok() {
        return work();
    }
    // An earlier command of this process has fixed the size of the global pool.
    pool().build().context("cannot start the threads; lower --threads")?.install(work)
}

fn execute_command(registry: &'static Registry, cli: Cli, matches: &ArgMatches) -> Result<Status> {
    let memory = cli.resources.memory.unwrap_or(DEFAULT_MEMORY);
    match cli.command {
        Command::Bench(command) => command.execute(registry, memory),
        Command::Generate => generate::execute(registry, matches, memory),
        Command::Label(command) => command.execute(registry, memory),
        Command::Verify(command) => command.execute(registry, memory),
        Command::Export(command) => command.execute(registry, memory),
        Command::Run(command) => command.execute(registry, memory),
        Command::Merge(command) => command.execute(registry),
        Command::Report(command) => command.execute(registry),
        Command::Compare(compare) => compare.execute(),
        Command::Solve(command) => command.execute(registry, memory),
        Command::Count(command) => command.execute(registry, memory),
        Command::Rules(command) => command.execute(registry),
        Command::Audit(command) => command.execute(registry, memory),
        #[cfg(feature = "judge")]
        Command::Judge(command) => command.execute(registry, memory),
        Command::Tables(command) => command.execute(registry, memory),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(registry), registry.program(), &mut script);
            terminal::print(String::from_utf8(script)?).map(|()| Status::Done)
        }
    }
}
