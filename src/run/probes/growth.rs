//! Estimates how much each rule set's tree would grow if the deepest instances were one or two
//! moves deeper.

use std::collections::BTreeMap;

use anyhow::Result;
use rand::seq::SliceRandom;

use super::subject::ProbeSubject;
use crate::domain::{Instance, State};
use crate::parallel;
use crate::random::{self, Random};
use crate::records::dataset::Claim;
use crate::records::probes::Growth;
use crate::run::experiment::{Config, Job};
use crate::run::schedule::evenly_spaced;
use crate::search::tables::set_up::LazyTable;
use crate::search::{Goal, Query, RuleSet};

const INSTANCES: usize = 32;
/// The most nodes that the estimator samples at each level.
const WIDTH: usize = 512;
/// The node limit of the search that checks whether a move leads deeper. If it finds no solution
/// within this limit, the move nearly always does.
const NODES_PER_CHECK: u64 = 5_000;

/// A position two moves deeper than an instance, then one that is one move deeper, and then the
/// positions along the instance's solution.
type Chain = Vec<State>;

/// Extends an instance's solution backward by two random moves that each lead deeper.
fn chain(subject: &ProbeSubject, instance: &Instance, depth: u32) -> Result<Option<Chain>> {
    let model = subject.puzzle.model;
    let set = subject.largest_set;
    let deeper = |state: &State, depth: u32, nearer: Option<&State>, random: &mut Random| {
        let mut query =
            Query { goal: Goal::Shortest, limit: Some(depth), ..subject.query(set, set.rules) };
        query.limits.nodes = Some(NODES_PER_CHECK);
        let mut children =
            Vec::from_iter(model.successors(state).into_iter().map(|(_, child)| child));
        children.shuffle(random);
        for child in children {
            let around = model.successors(&child);
            let is_near = Some(&child) == nearer
                || around.iter().any(|(_, neighbor)| Some(neighbor) == nearer);
            if child != *state
                && !is_near
                && subject.puzzle.solve(&child, &query)?.outcome.solution().is_none()
            {
                return Ok(Some(child));
            }
        }
        anyhow::Ok(None)
    };
    let start = &instance.state;
    let random = &mut random::stream(&instance.id, 0, depth, 0);
    let along = instance.positions();
    let Some(first) = deeper(start, depth, along.get(1), random)? else { return Ok(None) };
    let Some(second) = deeper(&first, depth + 1, Some(start), random)? else { return Ok(None) };
    let is_allowed = model.check_limit(Some(depth + 2)).is_ok();
    Ok(is_allowed.then(|| [vec![second, first], along].concat()))
}

/// The factors by which the tree grows with one and with two more moves, as geometric means over
/// the chains. Returns `None` if the node limit may have cut off a search of this depth.
fn factors(
    subject: &ProbeSubject,
    set: &Config,
    chains: &[Chain],
    depth: u32,
) -> Result<Option<[f64; 2]>> {
    let mut logs = [0.0; 3];
    for (more, sum) in (0..).zip(&mut logs) {
        let last = depth + more;
        for (number, chain) in chains.iter().enumerate() {
            let along = &chain[2 - more as usize..];
            let mut estimator = subject.estimator(
                if chain.len() > 3 { along } else { &along[..1] },
                set,
                number,
            )?;
            let first = if subject.book.goal == Goal::Exact { last } else { 1 };
            let (nodes, _) = estimator.whole_tree(first..=last, WIDTH)?;
            if more == 0 && subject.settings.node_limit.is_some_and(|limit| nodes > limit as f64) {
                return Ok(None);
            }
            *sum += nodes.ln_1p() / chains.len() as f64;
        }
    }
    Ok((!chains.is_empty()).then(|| [1, 2].map(|more| (logs[more] - logs[0]).exp())))
}

/// The jobs of one depth, and their chains, which are built when a set first needs them.
#[derive(Default)]
struct DepthGroup<'a> {
    jobs: Vec<&'a Job<'a>>,
    chains: LazyTable<Vec<Chain>>,
}

impl DepthGroup<'_> {
    fn chains(&self, subject: &ProbeSubject, depth: u32) -> Result<&[Chain]> {
        let chains = self.chains.get(|| {
            let mut chains = Vec::new();
            for job in evenly_spaced(self.jobs.clone(), INSTANCES) {
                if let Some(chain) = chain(subject, job.instance, depth)? {
                    chains.push(chain);
                }
            }
            Ok(chains)
        })?;
        Ok(chains)
    }
}

/// Estimates each set's growth from its two greatest depths. The report forecasts from one, and
/// checks the method on the other.
pub fn of(subject: &ProbeSubject) -> Result<Vec<Growth>> {
    let mut depths = BTreeMap::<u32, DepthGroup>::new();
    for &job in &subject.jobs {
        let fits_limit = |depth| {
            job.instance.limit.is_none_or(|limit| {
                depth == limit || depth < limit && subject.book.goal == Goal::Shortest
            })
        };
        if let Claim::Exact(depth @ 1..) = job.instance.claim
            && fits_limit(depth)
        {
            depths.entry(depth).or_default().jobs.push(job);
        }
    }
    let of_set = |set: &&Config| {
        let was_run =
            |job: &Job| job.experiment.configs.iter().any(|config| config.name == set.name);
        let groups =
            Vec::from_iter(depths.iter().rev().filter(|(_, group)| was_run(group.jobs[0])));
        let mut growths = Vec::new();
        if groups.len() < 2 || set.rules.common(subject.stateful_rules()) != RuleSet::NONE {
            return Ok(growths);
        }
        for (&moves, group) in groups {
            if !subject.is_prepared(subject.largest_set, moves + 1)
                || !subject.is_prepared(set, moves + 2)
            {
                continue;
            }
            if let Some(factors) = factors(subject, set, group.chains(subject, moves)?, moves)? {
                growths.push(Growth { set: set.name.clone(), moves, factors });
                if growths.len() == 2 {
                    break;
                }
            }
        }
        Ok(growths)
    };
    Ok(parallel::try_map(&subject.sets, of_set)?.into_iter().flatten().collect())
}
