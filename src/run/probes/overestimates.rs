//! Measures how often, and by how much, a heuristic exceeds the proven distances. It does so for the
//! rules that do not claim to be sound, and for batched ones, whose claim often rests on training.

use anyhow::Result;

use super::subject::ProbeSubject;
use crate::records::dataset::Claim;
use crate::records::probes::Valuation;
use crate::run::schedule::evenly_spaced;
use crate::search::RuleSet;

/// The most instances whose start positions are measured.
const STARTS: usize = 1000;
/// The most instances along whose solutions the positions are measured too.
const SOLUTIONS: usize = 50;

pub fn of(subject: &ProbeSubject) -> Result<Vec<Valuation>> {
    let book = subject.book;
    let doubtful = book.select(|rule| rule.is_batched || !rule.shortest.is_sound());
    let rules = subject.stateless_rules().common(doubtful);
    if rules == RuleSet::NONE {
        return Ok(Vec::new());
    }
    let proven = subject.jobs.iter().filter_map(|job| match job.instance.claim {
        Claim::Exact(depth @ 1..) => Some((job.instance, depth)),
        _ => None,
    });
    let proven = evenly_spaced(proven.collect(), STARTS);
    let mut positions = Vec::from_iter(proven.iter().map(|&(it, depth)| (it.state.clone(), depth)));
    let starts = positions.len();
    for (instance, depth) in evenly_spaced(proven, SOLUTIONS) {
        positions.extend(ProbeSubject::along(instance, depth).skip(1));
    }
    let (states, distances): (Vec<_>, Vec<_>) = positions.into_iter().unzip();
    let Some(&deepest) = distances.iter().max() else { return Ok(Vec::new()) };

    let mut valuations = Vec::new();
    for rule in rules.iter() {
        let Some(query) = subject.query_of_rule(rule) else { continue };
        let values = subject.puzzle.engine.bounds(&states, &query, deepest)?;
        // A rule that only prunes moves gives no bound.
        if values.iter().any(|&value| value > 1.0) || book.rules[rule].is_batched {
            // JSON has no infinity.
            let values = values.into_iter().map(|value| value.min(f32::MAX));
            let mut starts_then_along = Vec::from_iter(distances.iter().copied().zip(values));
            let along = starts_then_along.split_off(starts);
            let rule = book.rules[rule].name.to_owned();
            valuations.push(Valuation { rule, starts: starts_then_along, along });
        }
    }
    Ok(valuations)
}
