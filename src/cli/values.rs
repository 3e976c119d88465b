//! Parsers for the flags and values that several commands share.

use std::ffi::OsStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Args, Command};
use indexmap::IndexSet;

use crate::domain::Registry;
use crate::domain::variant::VariantRequest;
use crate::run::sweep::Sweep;
use crate::search::memory::parse_size;
use crate::search::{Goal, Setting, tuning};

/// A parser that accepts one of the listed names, and returns the value paired with it.
pub fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(PossibleValue, T); N],
) -> impl TypedValueParser<Value = T> {
    let names = choices.clone().map(|(name, _)| name);
    PossibleValuesParser::new(names).map(move |given| {
        let chosen = choices.iter().find(|(name, _)| name.matches(&given, true));
        let (_, value) = chosen.expect("a possible value");
        *value
    })
}

pub fn goal() -> impl TypedValueParser<Value = Goal> {
    choice(Goal::ALL.map(|goal| {
        let help = match goal {
            Goal::Exact => {
                "A solution of exactly the board's limit of moves; the first such in move order"
            }
            Goal::Shortest => {
                "A shortest solution within the board's limit; the first such in move order"
            }
        };
        (PossibleValue::new(goal.name()).help(help), goal)
    }))
}

// The flags that choose a variant of a puzzle.
#[derive(Args)]
pub struct VariantArgs {
    /// Allow only these moves and their powers in a solution, such as U,R,F [default: all]
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// The position to reach: a state, or a file with a pattern. For the cube, ? is a sticker of any
    /// color; for tiles, also blank-first, blank-last or spiral [default: the solved position]
    #[arg(long, value_name = "TARGET|FILE")]
    target: Option<String>,
}

impl VariantArgs {
    pub fn request(&self) -> VariantRequest<'_> {
        VariantRequest { moves: self.moves.as_deref(), target: self.target.as_deref() }
    }

    pub fn is_given(&self) -> bool {
        self.moves.is_some() || self.target.is_some()
    }
}

/// Accepts the names that it lists, and whatever else the registry can open.
#[derive(Clone)]
struct PuzzleParser {
    registry: &'static Registry,
    names: PossibleValuesParser,
}

impl TypedValueParser for PuzzleParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        self.names.parse_ref(command, argument, value).or_else(|mut error| {
            let word = value.to_str().filter(|word| self.registry.can_open(word));
            let tip = "a puzzle may also be a definition's file, which ends in .tws, .def or .json";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            word.map(str::to_owned).ok_or(error)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.names.possible_values()
    }
}

/// Restricts every `puzzle` and `metric` argument, in all subcommands, to what the registry knows.
pub fn with_registered_names(command: Command, registry: &'static Registry) -> Command {
    let metrics =
        IndexSet::<_>::from_iter(registry.domains.iter().filter_map(|puzzle| puzzle.metric));
    let command = command.mut_args(|argument| match argument.get_id().as_str() {
        "puzzle" => {
            let names = registry.puzzles().map(|p| p.name).chain(registry.further_names());
            argument
                .value_parser(PuzzleParser { registry, names: PossibleValuesParser::new(names) })
        }
        "metric" => argument.value_parser(PossibleValuesParser::new(metrics.clone())),
        _ => argument,
    });
    command.mut_subcommands(|inner| with_registered_names(inner, registry))
}

pub fn memory(text: &str) -> Result<u64> {
    Ok(Setting::MEMORY.parse(text)? as u64)
}

/// Parses the memory limit of a judged program.
pub fn size(text: &str) -> Result<u64> {
    let bytes = parse_size(text)?;
    ensure!(bytes >= 1 << 20, "no program fits in less than 1M; give a unit, as in 256M");
    Ok(bytes)
}

/// Parses the value of `--sweep`: `NAME=A,B,…`.
pub fn sweep(text: &str) -> Result<Sweep> {
    let (name, values) = tuning::name_and_value(text)?;
    Ok(Sweep { name: name.to_owned(), values: values.split(',').map(str::to_owned).collect() })
}

/// A number of nodes, or `none`.
#[derive(Clone, Copy, Debug)]
pub struct NodeLimit(pub Option<u64>);

pub fn node_limit(text: &str) -> Result<NodeLimit> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(NodeLimit(None));
    }
    let digits = text.replace(['_', ','], "");
    let nodes = digits.parse().ok().context("expected a number of nodes, or `none`")?;
    Ok(NodeLimit(Some(nodes)))
}

pub fn seconds(text: &str) -> Result<Duration> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).context("expected a number of seconds above 0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        assert_eq!(
            ["64M", "64mb", "64 MiB", "0.0625G", "67108864"].map(|text| memory(text).unwrap()),
            [64 << 20; 5]
        );
        assert!(["1M", "lots", "-5M", "900000G"].iter().all(|text| memory(text).is_err()));
    }
}
