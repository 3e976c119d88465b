//! The one cube search: IDA*, in move order, asking whichever rules are on.
//!
//! [`walk`] defines it, a node at a time. [`sweep`] gets through subtrees that hold no solution in
//! batches, with the same counts, and [`iteration`] reorders long iterations or spreads them over threads.

mod iteration;
mod opening;
mod pruner;
mod sweep;
mod walk;

use super::cubies::Cubies;
use super::metric::Metric;
use super::moves::Moves;
use super::puzzle::Cube;
use super::rules::{self, TABLES};
use super::tables::{Kind, Tables};
use crate::search::rule_list::RuleList;
use crate::search::{Answer, Meter, Outcome, Query};
use crate::simd::{Simd, dispatch};
use walk::Walk;

pub use pruner::Pruner;

/// Iterations of at least this length are deep: they read the large table. Shorter ones take
/// less time than loading it would.
pub const fn deep_from(metric: Metric) -> u32 {
    match metric {
        Metric::Qtm => 11,
        Metric::Htm => 10,
    }
}

pub fn solve(metric: Metric, cube: Cubies, outside: impl RuleList<Cube>, query: &Query) -> Answer {
    dispatch!(|s| solve_with(Pruner::new(s, metric, outside, query), cube, query, true))
}

/// Without `batches`, every node is walked, which is slower and counts the same.
#[inline(always)]
pub fn solve_with<S: Simd, L: RuleList<Cube>>(
    pruner: Pruner<S, L>,
    cube: Cubies,
    query: &Query,
    batches: bool,
) -> Answer {
    let metric = pruner.context.metric;
    let mut walk = Walk::new(pruner, Meter::new(query.limits), batches);
    let mut stage = None;
    for length in 0..=query.limit.unwrap_or(u32::MAX).min(metric.diameter()) {
        if let Some(rule) = walk.pruner.skips_length(&cube, length) {
            walk.meter.count_cuts(rule, 1);
            continue;
        }
        walk.meter.begin_iteration();
        if stage.replace(Stage::of(metric, query, length)) != stage {
            walk.pruner.equip(tables_for(metric, query, length), length >= deep_from(metric));
        }
        if let Some(on_length) = query.on_all_threads {
            on_length(length);
        }
        let on_all_threads = query.on_all_threads.is_some() && length >= deep_from(metric);
        if let Some(outcome) = walk.iterate(cube, length, on_all_threads) {
            return walk.meter.finish(outcome);
        }
    }
    walk.meter.finish(Outcome::NoSolution)
}

/// What an iteration's length means for the tables that it needs.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// One rule decides every position.
    Exact,
    Shallow,
    Deep,
}

impl Stage {
    #[inline(always)]
    fn of(metric: Metric, query: &Query, length: u32) -> Self {
        match rules::exact_rule(query.rules, metric, length) {
            Some(_) => Self::Exact,
            None if length < deep_from(metric) => Self::Shallow,
            None => Self::Deep,
        }
    }
}

/// The tables that an iteration reads.
#[inline]
fn tables_for(metric: Metric, query: &Query, length: u32) -> Tables {
    let asked = rules::exact_rule(query.rules, metric, length).unwrap_or(query.rules);
    let mut tables = Tables::default();
    for kind in asked.iter().filter_map(|rule| *TABLES.get(rule)?) {
        if kind != Kind::Coset || length >= deep_from(metric) {
            tables.add(kind, metric, query.memory);
        }
    }
    tables
}

/// Sets up what the query needs for a cube of this depth.
pub fn prepare(metric: Metric, query: &Query, depth: u32) {
    std::sync::LazyLock::force(&super::symmetry::SYMMETRIES);
    tables_for(metric, query, query.limit.map_or(depth, |limit| limit.min(depth)));
}

/// For the audit: the moves that a deep iteration would try from here, had no move come before.
#[inline(always)]
pub fn open_moves<S: Simd>(
    s: S,
    metric: Metric,
    (cube, left): (Cubies, u32),
    outside: impl RuleList<Cube>,
    query: &Query,
) -> Moves {
    let mut pruner = Pruner::new(s, metric, outside, query);
    pruner.equip(tables_for(metric, query, deep_from(metric)), true);
    let mut node = pruner.start(cube);
    match pruner.skips_length(&cube, left).or(pruner.examine(&mut node, left)) {
        Some(_) => Moves::NONE,
        None => pruner.open_moves(&node, left, |_, _| {}),
    }
}
