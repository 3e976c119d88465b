//! Flag values that several commands share.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Command;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indexmap::IndexSet;

use crate::domain::Registry;
use crate::run::plan::Sweep;
use crate::search::memory::parse_size;
use crate::search::{Goal, Knob};
use crate::wording::quoted;

/// A choice of values, each with its name and help.
pub fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(PossibleValue, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.clone().map(|choice| choice.0)).map(move |name| {
        choices.iter().find(|choice| choice.0.matches(&name, true)).expect("a possible value").1
    })
}

pub fn goal() -> impl TypedValueParser<Value = Goal> {
    choice(Goal::ALL.map(|goal| {
        let help = match goal {
            Goal::Exact => "The first solution in move order of exactly `limit` moves",
            Goal::Shortest => {
                "The first solution in move order among the shortest, up to `limit` moves"
            }
        };
        (PossibleValue::new(goal.name()).help(help), goal)
    }))
}

/// Tells every `puzzle` and `metric` argument of the command's subcommands what is registered.
pub fn with_names(command: Command, registry: &Registry) -> Command {
    let metrics =
        IndexSet::<_>::from_iter(registry.domains.iter().filter_map(|puzzle| puzzle.metric));
    let command = command.mut_args(|argument| match argument.get_id().as_str() {
        "puzzle" => {
            argument.value_parser(PossibleValuesParser::new(registry.puzzles().map(|p| p.name)))
        }
        "metric" => argument.value_parser(PossibleValuesParser::new(metrics.clone())),
        _ => argument,
    });
    command.mut_subcommands(|inner| with_names(inner, registry))
}

pub fn memory(text: &str) -> Result<u64> {
    Knob::Memory.value(text)
}

pub fn size(text: &str) -> Result<u64> {
    let bytes = parse_size(text)?;
    ensure!(bytes >= 1 << 20, "no program fits in less than 1M; give a unit, as in 256M");
    Ok(bytes)
}

/// `NAME=A,B,…`
pub fn sweep(text: &str) -> Result<Sweep> {
    let (knob, values) = Knob::parse(text)?;
    let values = Vec::from_iter(values.split(',').map(str::to_owned));
    let distinct = values.iter().map(|value| knob.value(value).with_context(|| quoted(value)));
    ensure!(
        distinct.collect::<Result<IndexSet<_>>>().map_err(|error| anyhow!("{error:#}"))?.len()
            == values.len(),
        "a value is repeated"
    );
    Ok(Sweep { knob, values })
}

/// A number of nodes, or `none`.
#[derive(Clone, Copy, Debug)]
pub struct NodeLimit(pub Option<u64>);

pub fn node_limit(text: &str) -> Result<NodeLimit> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(NodeLimit(None));
    }
    Ok(NodeLimit(Some(
        text.replace(['_', ','], "")
            .parse()
            .ok()
            .context("expected a number of nodes, or `none`")?,
    )))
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
