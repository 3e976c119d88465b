//! `prunelab rules`: lists each puzzle's pruning rules and their guarantees.

use anyhow::{Result, ensure};
use clap::Args;
use indexmap::IndexMap;

use super::status::Status;
use super::terminal::print;
use super::values::VariantArgs;
use crate::domain::{Domain, Registry};
use crate::search::{About, Setting, SettingKind};

#[derive(Args)]
pub struct RulesArgs {
    /// The puzzle whose rules to list: a name, or a definition's file [default: every built-in
    /// puzzle]
    puzzle: Option<String>,
    /// List only the rules of this metric [default: all metrics of a built-in puzzle, htm for a
    /// definition]
    #[arg(long, ignore_case = true, requires = "puzzle")]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// Also show each rule's name in the literature, and why it is sound
    #[arg(long)]
    why: bool,
}

/// A rule, and the metrics of its puzzle in which it can be used.
struct ListedRule<'a> {
    about: &'a About,
    usable_in: Vec<&'a str>,
}

impl RulesArgs {
    pub fn execute(self, registry: &'static Registry) -> Result<Status> {
        if let Some(name) = &self.puzzle {
            let metric = self.metric.as_deref().unwrap_or_default();
            let puzzle = registry.open(name, metric, self.variant.request())?;
            return print(self.section(registry, puzzle) + &built_in_settings())
                .map(|()| Status::Done);
        }
        ensure!(!self.variant.is_given(), "--moves and --target need a puzzle");
        let sections = registry.puzzles().map(|puzzle| self.section(registry, puzzle));
        print(Vec::from_iter(sections).join("\n") + &built_in_settings())?;
        Ok(Status::Done)
    }

    /// Lists the rules of one puzzle, over all of its metrics.
    fn section(&self, registry: &Registry, puzzle: &Domain) -> String {
        let variants = if self.metric.is_none() && registry.domains.contains(puzzle) {
            Vec::from_iter(registry.domains.iter().filter(|domain| domain.name == puzzle.name))
        } else {
            vec![puzzle]
        };
        let mut rules = IndexMap::new();
        for variant in &variants {
            for about in variant.rules.iter() {
                let listed =
                    rules.entry(about.name).or_insert(ListedRule { about, usable_in: Vec::new() });
                if let Some(metric) = variant.metric
                    && about.only_in.is_none_or(|only| only == metric)
                {
                    listed.usable_in.push(metric);
                }
            }
        }
        let mut text =
            format!("Rules of {}, in the order in which the search asks them:\n", puzzle.name);
        for ListedRule { about, usable_in } in rules.values() {
            if usable_in.is_empty() && about.only_in.is_some() && variants.len() == 1 {
                continue;
            }
            let is_limited = (1..variants.len()).contains(&usable_in.len());
            let restriction = is_limited.then(|| usable_in.join(", ") + " only");
            text += &self.entry(puzzle, about, restriction);
        }
        text
    }

    /// Describes one rule. `restriction` names its metrics, if it cannot be used in all of them.
    fn entry(&self, puzzle: &Domain, rule: &About, restriction: Option<String>) -> String {
        let mut facts = Vec::new();
        for &goal in puzzle.goals.iter() {
            facts.push(format!("{}: {}", goal.name(), rule.promise(goal).name()));
        }
        if let Some(restriction) = restriction {
            facts.push(restriction);
        }
        if rule.is_experimental {
            facts.push("experimental, so not in `all`".to_owned());
        }
        if rule.is_solver {
            facts.push(
                if rule.asks_rules { "a solver that asks rules" } else { "a whole solver" }.into(),
            );
        } else if rule.is_depth_first_only {
            facts.push("IDA* only".to_owned());
        }
        let mut text = format!("  {:<16} {}\n{}", rule.name, facts.join("; "), wrapped(rule.help));
        for setting in rule.settings {
            text += &wrapped(&format!("Setting {}: {}", setting.name, describe(setting)));
        }
        if self.why {
            if let Some(name) = rule.known_as {
                text += &wrapped(&format!("Known as: {name}"));
            }
            text += &wrapped(&format!("Why: {}", rule.reason));
        }
        text
    }
}

fn wrapped(text: &str) -> String {
    let indent = " ".repeat(19);
    let options = textwrap::Options::new(96).initial_indent(&indent).subsequent_indent(&indent);
    textwrap::fill(text, options) + "\n"
}

fn describe(setting: &Setting) -> String {
    let Setting { help, default, .. } = setting;
    match setting.kind {
        SettingKind::Choice(words) => {
            format!("{help} One of {}; by default {}.", words.join(", "), words[0])
        }
        _ if Setting::FOR_TABLES.contains(setting) => (*help).to_owned(),
        _ => format!("{help} By default {default}."),
    }
}

fn built_in_settings() -> String {
    let mut text =
        "\nSettings, for --sweep or after a set, as in all@search=astar@weight=2:\n".to_owned();
    for setting in Setting::built_in() {
        text += &format!("  {:<16} {}", setting.name, wrapped(&describe(&setting)).trim_start());
    }
    text
}
