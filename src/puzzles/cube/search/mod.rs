//! The one cube search: IDA*, in move order, asking whichever rules are on.
//!
//! [`walk`] defines it, a node at a time. [`sweep`] gets through subtrees that hold no solution in
//! batches, with the same counts, and [`iteration`] reorders iterations or spreads them over threads.

mod activity;
mod batch;
mod iteration;
mod lookups;
mod openings;
mod pruner;
mod sweep;
mod tree;
mod verdicts;
mod walk;

use super::cubies::Cubies;
use super::metric::Metric;
use super::puzzle::Cube;
use super::rules::{self, TABLES};
use super::tables::{PerimeterTable, Tables};
use crate::search::rule_list::RuleList;
use crate::search::tree::{self as levels, Tree};
use crate::search::{Answer, Meter, Outcome, Query, RuleSet, Tally};
use crate::simd::{Simd, dispatch};
use walk::Walk;

pub use pruner::Pruner;

/// Iterations shorter than this take less time than loading the large table would, so a quick
/// query does without it there.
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
        let rules = chosen_rules(metric, query, length);
        if stage.replace((rules, length <= walk.pruner.context.radius)) != stage {
            walk.pruner.equip(rules, tables_for(metric, query, length));
        }
        if let Some(on_length) = query.on_all_threads {
            on_length(length);
        }
        if let Some(outcome) = walk.iterate(cube, length, query.on_all_threads.is_some()) {
            return walk.meter.finish(outcome);
        }
    }
    walk.meter.finish(Outcome::NoSolution)
}

#[inline(always)]
fn chosen_rules(metric: Metric, query: &Query, length: u32) -> RuleSet {
    let is_shallow = query.is_quick && length < deep_from(metric);
    if is_shallow { query.rules.minus(rules::FOR_DEEP_SEARCHES) } else { query.rules }
}

/// The tables that an iteration reads.
#[inline]
fn tables_for(metric: Metric, query: &Query, length: u32) -> Tables {
    let (on, radius) = (chosen_rules(metric, query, length), PerimeterTable::radius(metric, query));
    let (asked, mut tables) =
        (rules::exact_rule(on, radius, length).unwrap_or(on), Tables::default());
    for kind in asked.iter().filter_map(|rule| *TABLES.get(rule)?) {
        tables.add(kind, metric, query);
    }
    tables
}

/// Sets up what the query needs for a cube of this depth.
pub fn prepare(metric: Metric, query: &Query, depth: u32) {
    std::sync::LazyLock::force(&super::symmetry::SYMMETRIES);
    tables_for(metric, query, query.limit.map_or(depth, |limit| limit.min(depth)));
}

pub fn tree<'a>(
    metric: Metric,
    start: Cubies,
    outside: impl RuleList<Cube>,
    &query: &Query<'a>,
) -> Box<dyn Tree + 'a> {
    dispatch!(|s| {
        let pruner = Pruner::new(s, metric, outside, &query);
        levels::of(tree::Expander { pruner, start, query, tally: Tally::ZERO })
    })
}
