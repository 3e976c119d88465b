//! The cube's search: IDA* that tries moves in move order and applies the enabled pruning rules.
//! [`hooks`](super::hooks) defines the terms side, reading, end, open move and opening.
//!
//! The same search has two implementations, which count the same nodes and cuts:
//!
//! - The *walk* ([`walk`]) is a plain depth-first search, one node at a time. It defines the
//!   answers and the counts.
//! - The *sweep* ([`sweep`]) expands nodes in batches so that their cache misses overlap. It is
//!   faster, but can only show that a subtree has no solution. The walk offers subtrees to it, and
//!   searches them itself if the sweep gives up.
//!
//! Both apply the rules through [`pruner`]. [`iteration`] runs one iteration, and may reorder its
//! [`openings`] or spread them over threads.

mod activity;
mod batch;
mod bounds;
mod iteration;
mod lookups;
mod openings;
mod pruner;
mod sweep;
mod tree;
mod verdicts;
mod walk;

use anyhow::Result;

use super::cubies::Cubies;
use super::metric::Metric;
use super::puzzle::Cube;
use super::rules::{self, TABLES};
use super::tables::{CubeTables, PerimeterTable, TableKind};
use crate::search::rule_list::RuleList;
use crate::search::tree::{self as levels, Tree};
use crate::search::{Answer, Meter, Outcome, Query, RuleSet, Tally};
use crate::simd::{Simd, dispatch};
use walk::CubeWalk;

pub use bounds::tuned_rules;
pub use pruner::Pruner;

/// The shortest iteration for which a quick query uses the coset pattern database. Shorter ones
/// finish in less time than it takes to load.
pub const fn deep_from(metric: Metric) -> u32 {
    match metric {
        Metric::Qtm => 11,
        Metric::Htm => 10,
    }
}

pub fn solve(
    metric: Metric,
    cube: Cubies,
    user_rules: impl RuleList<Cube>,
    query: &Query,
) -> Result<Answer> {
    PerimeterTable::check_radius(metric, query)?;
    dispatch!(|s| solve_with(Pruner::new(s, metric, user_rules, query), cube, query, true))
}

/// Runs the iterations. If `batches` is false the sweep is not used, which is slower but gives the
/// same counts.
#[inline(always)]
pub fn solve_with<S: Simd, L: RuleList<Cube>>(
    pruner: Pruner<S, L>,
    cube: Cubies,
    query: &Query,
    batches: bool,
) -> Result<Answer> {
    let metric = pruner.context.metric;
    let mut walk = CubeWalk::new(pruner, Meter::new(query.limits), batches);
    if pruner.has_batched_rules() {
        walk.meter.poll_often();
    }
    let mut configured_for = None;
    let last_length = query.last_length(metric.diameter());
    for length in 0..=last_length {
        if let Some(rule) = walk.pruner.skips_length(&cube, length) {
            walk.meter.count_cuts(rule, 1);
            continue;
        }
        walk.meter.begin_iteration();
        walk.meter.note_stored(length as usize + 1);
        let rules = chosen_rules(metric, query, length);
        // The tables that an iteration needs depend only on these two values.
        let configuration = Some((rules, length <= walk.pruner.context.radius));
        if configured_for != configuration {
            configured_for = configuration;
            walk.pruner.configure(rules, tables_for(metric, query, length)?);
        }
        query.announce(length);
        if let Some(outcome) = walk.iterate(cube, length, query.on_all_threads.is_some()) {
            return Ok(walk.meter.finish(outcome));
        }
    }
    // No cube lies beyond the diameter, so only an unsound rule gets that far without a solution.
    let outcome = if last_length == metric.diameter() {
        Outcome::NoSolution
    } else {
        query.unsolved_within(last_length)
    };
    Ok(walk.meter.finish(outcome))
}

/// The rules that apply in the iteration of this length.
#[inline(always)]
fn chosen_rules(metric: Metric, query: &Query, length: u32) -> RuleSet {
    let is_shallow = query.is_quick && length < deep_from(metric);
    if is_shallow { query.rules.minus(rules::FOR_DEEP_SEARCHES) } else { query.rules }
}

/// The kinds of table that an iteration reads.
#[inline]
fn kinds_for(metric: Metric, query: &Query, length: u32) -> impl Iterator<Item = TableKind> {
    let on = chosen_rules(metric, query, length);
    let asked = rules::exact_rule(on, PerimeterTable::radius(metric, query), length).unwrap_or(on);
    asked.iter().filter_map(|rule| *TABLES.get(rule)?)
}

#[inline]
fn tables_for(metric: Metric, query: &Query, length: u32) -> Result<CubeTables> {
    let mut tables = CubeTables::default();
    for kind in kinds_for(metric, query, length) {
        tables.add(kind, metric, query)?;
    }
    Ok(tables)
}

/// Whether every table that an iteration reads has been set up.
pub fn is_prepared(metric: Metric, query: &Query, length: u32) -> bool {
    kinds_for(metric, query, length).all(|kind| kind.is_loaded(metric, query))
}

/// Loads the tables that the query needs for a cube of this depth.
pub fn prepare(metric: Metric, query: &Query, depth: u32) -> Result<()> {
    PerimeterTable::check_radius(metric, query)?;
    std::sync::LazyLock::force(&super::symmetry::SYMMETRIES);
    tables_for(metric, query, query.limit.map_or(depth, |limit| limit.min(depth)))?;
    Ok(())
}

/// The search tree of a cube, for callers that expand it one node at a time.
pub fn tree<'a>(
    metric: Metric,
    start: Cubies,
    user_rules: impl RuleList<Cube>,
    &query: &Query<'a>,
) -> Result<Box<dyn Tree + 'a>> {
    PerimeterTable::check_radius(metric, &query)?;
    dispatch!(|s| {
        let pruner = Pruner::new(s, metric, user_rules, &query);
        Ok(levels::of(tree::CubeExpander { pruner, start, query, tally: Tally::ZERO }))
    })
}
