use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use serde_json::json;

use super::signals::exit_if_stopped;
use super::status::Status;
use crate::dataset::generate::{Job, MAX_INSTANCES};
use crate::domain::recipe::{self, Flag, Recipe};
use crate::domain::{Domain, Registry};
use crate::records::shard::Shard;
use crate::run::this_machine;

// The flags that every puzzle has.
#[derive(Args)]
struct Common {
    /// Moves in a shortest solution, as 5 or 3-7
    #[arg(long, value_name = "A-B", value_parser = recipe::depths)]
    depth: Option<RangeInclusive<u32>>,
    /// Instances of each depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES))]
    count: u64,
    /// The same seed gives the same file
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// The dataset to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Do only the I-th of N shares of the work, and write a file for `prunelab merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Replace the file if it exists, and discard another job's checkpoint
    #[arg(long)]
    force: bool,
    /// Generate N instances of each depth, and keep those that cost the most nodes
    #[arg(long, value_name = "N")]
    hardest_of: Option<u64>,
    /// The rule set whose nodes --hardest-of counts
    #[arg(long, value_name = "SET", default_value = "all", requires = "hardest_of")]
    rank_by: String,
}

/// `generate PUZZLE`, with the puzzle's own flags.
pub fn command(registry: &Registry, puzzle: &Domain) -> Command {
    let flags = puzzle.generators.flags();
    let argument = |flag: &Flag| {
        let argument =
            Arg::new(flag.name).long(flag.name).help(flag.help).conflicts_with_all(flag.excludes);
        match flag.value_name {
            Some(name) => argument
                .value_name(name)
                .value_parser(value_parser!(u32))
                .default_value(flag.default),
            None => argument.action(ArgAction::SetTrue),
        }
    };
    let metric = puzzle.metric.map(|default| {
        let metrics = registry.domains.iter().filter(|other| other.name == puzzle.name);
        Arg::new("metric")
            .long("metric")
            .value_name("METRIC")
            .help("What counts as one move")
            .value_parser(PossibleValuesParser::new(metrics.filter_map(|other| other.metric)))
            .ignore_case(true)
            .default_value(default)
    });
    let instead =
        Vec::from_iter(flags.iter().filter(|flag| flag.replaces_depth()).map(|flag| flag.name));
    Common::augment_args(Command::new(puzzle.name))
        .about(puzzle.generators.help())
        .args(metric.into_iter().chain(flags.iter().map(argument)))
        .mut_arg("depth", |depth| {
            depth.required(instead.is_empty()).required_unless_present_any(instead)
        })
}

pub fn execute(registry: &'static Registry, matches: &ArgMatches, memory: u64) -> Result<Status> {
    let chosen = matches.subcommand().and_then(|(_, generate)| generate.subcommand());
    let (name, matches) = chosen.expect("a required subcommand");
    let Common { depth, count, seed, output, shard, force, hardest_of, rank_by } =
        Common::from_arg_matches(matches)?;
    let metric = matches.try_get_one::<String>("metric").ok().flatten();
    let puzzle = registry.find(name, metric.map_or("", |metric| metric))?;
    let value = |flag: &Flag| match flag.value_name {
        Some(_) => json!(matches.get_one::<u32>(flag.name)),
        None => json!(matches.get_flag(flag.name)),
    };
    let recipe = Recipe {
        puzzle: name.to_owned(),
        metric: puzzle.metric.unwrap_or_default().to_owned(),
        depth: depth.unwrap_or(0..=0),
        count,
        seed,
        hardest_of,
        rank_by,
        memory,
        flags: puzzle
            .generators
            .flags()
            .iter()
            .map(|flag| (flag.name.to_owned(), value(flag)))
            .collect(),
    };
    let job = Job {
        recipe,
        output: &output,
        force,
        machine: this_machine(shard),
        shards: Default::default(),
    };
    job.execute(registry, exit_if_stopped).map(|()| Status::Done)
}
