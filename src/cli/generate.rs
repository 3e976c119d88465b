//! `prunelab generate PUZZLE`: writes a dataset of random instances with proven depths.
//!
//! Each puzzle declares flags of its own, so these subcommands are built at run time.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::error::{ContextKind, ContextValue};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use indexmap::IndexSet;
use serde_json::json;

use super::signals::exit_if_stopped;
use super::status::Status;
use super::values::VariantArgs;
use crate::dataset::generate::{Generation, MAX_INSTANCES};
use crate::domain::recipe::{self, Flag, Recipe};
use crate::domain::variant::VariantRequest;
use crate::domain::{Domain, Registry};
use crate::records::shard::Shard;
use crate::run::this_machine;

// The flags that every puzzle has.
#[derive(Args)]
struct CommonArgs {
    /// The length of a shortest solution: a number such as 5, or a range such as 3-7
    #[arg(long, value_name = "A-B", value_parser = recipe::depths)]
    depth: Option<RangeInclusive<u32>>,
    /// Number of instances of each depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES))]
    count: u64,
    /// Random seed; the same seed gives the same file
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// The CSV file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Do only part I of N of the work, and write a file for `prunelab merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Replace the file if it exists, and discard saved progress from a different command
    #[arg(long)]
    force: bool,
    /// Generate N instances of each depth, and keep the --count that take the most search nodes
    #[arg(long, value_name = "N")]
    hardest_of: Option<u64>,
    /// The rule set that --hardest-of searches with
    #[arg(long, value_name = "SET", default_value = "all", requires = "hardest_of")]
    rank_by: String,
}

/// Adds a subcommand for each registered puzzle to `generate`.
pub fn with_puzzles(generate: Command, registry: &Registry) -> Command {
    let names = Vec::from_iter(registry.further_names()).join(", ");
    let generate = generate.subcommands(registry.puzzles().map(|p| command(registry, p.name, p)));
    if names.is_empty() {
        return generate;
    }
    generate.after_help(format!(
        "The command may also be a definition's file (.tws, .def or .json), or one of {names}."
    ))
}

/// If `error` is about a word that names a puzzle which is opened on demand, opens it and returns its
/// subcommand. Its flags cannot be known earlier.
pub fn missing_command(
    registry: &Registry,
    error: &clap::Error,
    words: &[OsString],
) -> Result<Option<Command>> {
    let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand) else {
        return Ok(None);
    };
    if !words.iter().any(|word| word == "generate") || !registry.can_open(word) {
        return Ok(None);
    }
    // A definition may be within the limit on moves only with these two flags.
    let metric = flag_value(words, "--metric").unwrap_or_default();
    let request = VariantRequest { moves: flag_value(words, "--moves"), target: None };
    let puzzle = registry.open(word, metric, request)?;
    Ok(Some(command(registry, word.clone().leak(), puzzle)))
}

/// The value of a flag on a command line that has not been parsed yet.
fn flag_value<'a>(words: &'a [OsString], flag: &str) -> Option<&'a str> {
    words.iter().enumerate().find_map(|(index, word)| match word.to_str()?.strip_prefix(flag)? {
        "" => words.get(index + 1)?.to_str(),
        rest => rest.strip_prefix('='),
    })
}

/// Builds the subcommand `generate NAME`, with the common flags and the puzzle's own.
fn command(registry: &Registry, name: &'static str, puzzle: &Domain) -> Command {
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
    let is_registered = registry.domains.contains(puzzle);
    let metric = puzzle.metric.map(|default| {
        let peers = registry.domains.iter().filter(|it| it.name == name || !is_registered);
        let metrics = IndexSet::<_>::from_iter(peers.filter_map(|other| other.metric));
        Arg::new("metric")
            .long("metric")
            .value_name("METRIC")
            .help("Which turns count as one move")
            .value_parser(PossibleValuesParser::new(metrics))
            .ignore_case(true)
            .default_value(default)
    });
    let depth_alternatives =
        Vec::from_iter(flags.iter().filter(|flag| flag.replaces_depth()).map(|flag| flag.name));
    let command = CommonArgs::augment_args(Command::new(name));
    let command = if puzzle.vary.is_some() { VariantArgs::augment_args(command) } else { command };
    command
        .about(puzzle.generators.help())
        .args(metric.into_iter().chain(flags.iter().map(argument)))
        .mut_arg("depth", |depth| {
            depth
                .required(depth_alternatives.is_empty())
                .required_unless_present_any(depth_alternatives)
        })
}

pub fn execute(registry: &'static Registry, matches: &ArgMatches, memory: u64) -> Result<Status> {
    let chosen = matches.subcommand().and_then(|(_, generate)| generate.subcommand());
    let (name, matches) = chosen.expect("a required subcommand");
    let CommonArgs { depth, count, seed, output, shard, force, hardest_of, rank_by } =
        CommonArgs::from_arg_matches(matches)?;
    let text = |flag| matches.try_get_one::<String>(flag).ok().flatten().map(String::as_str);
    let metric = text("metric").unwrap_or_default();
    let variant = VariantRequest { moves: text("moves"), target: text("target") };
    let puzzle = registry.open(name, metric, variant)?;
    let flags = puzzle.generators.flags();
    // The subcommand was built before the whole variant was known, whose flags may differ.
    let plain = registry.puzzles().find(|plain| plain.name == name);
    let plain = plain.map_or_else(
        || registry.open(name, metric, VariantRequest { target: None, ..variant }),
        Ok,
    )?;
    let offered = plain.generators.flags();
    let has = |flags: &[Flag], flag: &Flag| flags.iter().any(|other| other.name == flag.name);
    for flag in offered.iter().filter(|flag| !has(flags, flag)) {
        ensure!(
            matches.value_source(flag.name) != Some(ValueSource::CommandLine),
            "--{} does not work with these moves or this target",
            flag.name
        );
    }
    let value = |flag: &Flag| match flag.value_name {
        Some(_) => json!(matches.get_one::<u32>(flag.name)),
        None => json!(matches.get_flag(flag.name)),
    };
    let recipe = Recipe {
        puzzle: puzzle.name.to_owned(),
        metric: puzzle.metric.unwrap_or_default().to_owned(),
        variant: puzzle.variant.stored(),
        depth: depth.unwrap_or(0..=0),
        count,
        seed,
        hardest_of,
        rank_by,
        memory,
        flags: flags
            .iter()
            .filter(|flag| has(offered, flag))
            .map(|flag| (flag.name.to_owned(), value(flag)))
            .collect(),
    };
    let job = Generation {
        recipe,
        output: &output,
        force,
        machine: this_machine(shard),
        shards: Default::default(),
    };
    job.execute(registry, exit_if_stopped).map(|()| Status::Done)
}
