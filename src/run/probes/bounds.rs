//! Measures the lower bound that each heuristic gives on positions whose true distance is known.

use anyhow::Result;

use super::subject::ProbeSubject;
use crate::domain::State;
use crate::parallel;
use crate::records::probes::Bound;
use crate::run::schedule::evenly_spaced;

/// The most instances whose start positions are measured.
const STARTS: usize = 200;
/// The most instances along whose solutions the positions are measured too.
const SOLUTIONS: usize = 24;

pub fn of(subject: &ProbeSubject) -> Result<Vec<Bound>> {
    let proven = subject.proven(STARTS);
    let starts =
        Vec::from_iter(proven.iter().map(|&(instance, depth)| (instance.state.clone(), depth)));
    let along = Vec::from_iter(
        evenly_spaced(proven, SOLUTIONS)
            .into_iter()
            .flat_map(|(instance, depth)| ProbeSubject::along(instance, depth).skip(1)),
    );
    let measure = |rule: usize| -> Result<Option<Bound>> {
        let Some(query) = subject.query_of_rule(rule) else { return Ok(None) };
        let engine = subject.puzzle.engine;
        if !engine.is_prepared_for_bounds(&query) {
            return Ok(None);
        }
        let distances_and_bounds = |positions: &[(State, u32)]| -> Result<Vec<(u32, u32)>> {
            let mut pairs = Vec::new();
            for (state, distance) in positions {
                pairs.push((*distance, engine.lower_bound(state, &query, *distance)?));
            }
            Ok(pairs)
        };
        let starts = distances_and_bounds(&starts)?;
        let along = distances_and_bounds(&along)?;
        let is_heuristic = starts.iter().chain(&along).any(|&(_, bound)| bound > 1);
        let rule = subject.book.rules[rule].name.to_owned();
        Ok(is_heuristic.then_some(Bound { rule, starts, along }))
    };
    let stateless = Vec::from_iter(subject.stateless_rules().iter());
    Ok(parallel::try_map(&stateless, |&rule| measure(rule))?.into_iter().flatten().collect())
}
