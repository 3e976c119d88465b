//! Probes: extra, untimed measurements on a few of a run's instances, from which the report
//! explains how the rules work.
//!
//! A probe is skipped if it would need a large table that the run did not load.

mod bounds;
mod growth;
mod levels;
mod overestimates;
mod small_tree;
mod subject;

use anyhow::Result;

use super::experiment::{self, Config, Experiment, Job};
use super::request::Settings;
use crate::parallel;
use crate::records::probes::Probes;
use crate::search::RuleSet;
use subject::ProbeSubject;

pub fn of(jobs: &[Job], settings: Settings) -> Result<Vec<Probes>> {
    let mut probes = Vec::new();
    for experiments in experiment::by_puzzle(jobs) {
        probes.extend(of_puzzle(jobs, &experiments, settings)?);
    }
    Ok(probes)
}

/// Returns `None` if only outside programs ran, or solvers without rules.
fn of_puzzle(
    jobs: &[Job],
    experiments: &[&Experiment],
    settings: Settings,
) -> Result<Option<Probes>> {
    let Experiment { puzzle, book, .. } = experiments[0];
    let asks_rules = |set: &Config| {
        set.program.is_none()
            && (set.rules == RuleSet::NONE || set.rules.minus(book.solvers()) != RuleSet::NONE)
    };
    let Some(of_rules) = ProbeSubject::new(jobs, experiments, settings, &asks_rules) else {
        return Ok(None);
    };
    // Sampling the trees of a batched rule could take longer than the run.
    let batched = book.select(|rule| rule.is_batched);
    let has_tree =
        |set: &Config| set.is_plain_search(book) && set.rules.common(batched) == RuleSet::NONE;
    let of_trees = ProbeSubject::new(jobs, experiments, settings, &has_tree);
    let of_trees = of_trees.as_ref();
    let ((bounds, tree), (levels, growth)) = parallel::join(
        || (bounds::of(&of_rules), of_trees.map_or(Ok(None), small_tree::of)),
        || (of_trees.map_or(Ok(None), levels::of), of_trees.map_or(Ok(Vec::new()), growth::of)),
    );
    Ok(Some(Probes {
        puzzle: puzzle.name.into(),
        metric: puzzle.metric.unwrap_or_default().into(),
        bounds: bounds?,
        valuations: overestimates::of(&of_rules)?,
        levels: levels?,
        growth: growth?,
        tree: tree?,
    }))
}
