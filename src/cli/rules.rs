use std::iter::repeat;

use anyhow::Result;
use clap::Args;
use indexmap::IndexMap;

use super::status::Status;
use super::terminal::print;
use crate::domain::{Domain, Registry};
use crate::search::About;

#[derive(Args)]
pub struct Rules {
    /// Only this puzzle's rules
    puzzle: Option<String>,
    /// Also give each rule's name in the literature, and why it is sound
    #[arg(long)]
    why: bool,
}

impl Rules {
    pub fn execute(self, registry: &'static Registry) -> Result<Status> {
        let puzzles = registry
            .puzzles()
            .filter(|puzzle| self.puzzle.as_ref().is_none_or(|name| name == puzzle.name));
        let section = |puzzle: &Domain| {
            let metrics =
                Vec::from_iter(registry.domains.iter().filter(|own| own.name == puzzle.name));
            let mut rules = IndexMap::<&str, (&About, Vec<&str>)>::new();
            for (rule, domain) in
                metrics.iter().flat_map(|domain| domain.rules.iter().zip(repeat(domain)))
            {
                let (_, usable_in) = rules.entry(rule.name).or_insert((rule, Vec::new()));
                usable_in.extend(
                    domain.metric.filter(|&own| rule.only_in.is_none_or(|only| only == own)),
                );
            }
            let entry = |(rule, usable_in): &(&About, Vec<&str>)| {
                let is_limited = (1..metrics.len()).contains(&usable_in.len());
                self.entry(puzzle, rule, is_limited.then(|| usable_in.join(", ") + " only"))
            };
            let entries: String = rules.values().map(entry).collect();
            format!(
                "Rules of {}, in the order in which the search asks them:\n{entries}",
                puzzle.name
            )
        };
        print(puzzles.map(section).collect::<Vec<_>>().join("\n"))?;
        Ok(Status::Done)
    }

    fn entry(&self, puzzle: &Domain, rule: &About, metrics: Option<String>) -> String {
        let guarantees = puzzle
            .goals
            .iter()
            .map(|&goal| format!("{}: {}", goal.name(), rule.promise(goal).name()));
        let marks = [
            (rule.is_experimental, "experimental, so not in `all`"),
            (rule.is_solver, "a whole solver"),
        ];
        let marks = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1.to_owned());
        let facts: Vec<String> = guarantees.chain(metrics).chain(marks).collect();
        let indent = " ".repeat(19);
        let wrapped = |text: &str| {
            textwrap::fill(
                text,
                textwrap::Options::new(96).initial_indent(&indent).subsequent_indent(&indent),
            ) + "\n"
        };
        let known_as = rule.known_as.map(|name| format!("Known as: {name}"));
        let more =
            known_as.into_iter().chain([format!("Why: {}", rule.reason)]).filter(|_| self.why);
        let more: String = more.map(|text| wrapped(&text)).collect();
        format!("  {:<16} {}\n{}{more}", rule.name, facts.join("; "), wrapped(rule.help))
    }
}
