//! The one cube search: iterative deepening, in move order, asking whichever rules are on.
//!
//! [`walk`] defines it, a node at a time. [`sweep`] gets through subtrees that hold no solution in
//! batches, with the same counts, and [`openings`] reorders long iterations or spreads them over threads.

pub mod bounds;
mod openings;
mod pruner;
mod sweep;
mod walk;

use super::Metric;
use super::cubies::Cube;
use super::rules::{self, TABLES};
use super::tables::{Kind, Tables};
use crate::search::{Answer, Meter, Outcome, Query};
use crate::simd::Simd;
use pruner::Pruner;
use walk::Walk;

/// Iterations of at least this length are deep: they read the large table. Shorter ones take
/// less time than loading it would.
pub const fn deep_from(metric: Metric) -> u32 {
    match metric {
        Metric::Qtm => 11,
        Metric::Htm => 10,
    }
}

#[inline(always)]
pub fn solve<S: Simd>(s: S, metric: Metric, cube: Cube, query: &Query) -> Answer {
    solve_with(s, metric, cube, query, true)
}

/// Without `batches`, every node is walked, which is slower and counts the same.
#[inline(always)]
pub fn solve_with<S: Simd>(
    s: S,
    metric: Metric,
    cube: Cube,
    query: &Query,
    batches: bool,
) -> Answer {
    let mut walk =
        Walk::new(Pruner::new(s, metric, query.rules), Meter::new(query.limits), batches);
    let mut stage = None;
    for length in 0..=query.limit.unwrap_or(u32::MAX).min(metric.diameter()) {
        if let Some(rule) = rules::skips_length(query.rules, metric, &cube, length) {
            walk.meter.count_cuts(rule, 1);
            continue;
        }
        walk.meter.begin_iteration();
        if stage.replace(Stage::of(metric, query, length)) != stage {
            let (tables, waited) = tables_for(metric, query, length);
            walk.pruner.equip(tables, length >= deep_from(metric));
            if waited {
                walk.meter.note_table_set_up();
            }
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

/// The tables that an iteration reads, and whether it had to wait for one.
#[inline]
fn tables_for(metric: Metric, query: &Query, length: u32) -> (Tables, bool) {
    let asked = rules::exact_rule(query.rules, metric, length).unwrap_or(query.rules);
    let (mut tables, mut waited) = (Tables::default(), false);
    for kind in asked.iter().filter_map(|rule| TABLES[rule]) {
        if kind != Kind::Coset || length >= deep_from(metric) {
            waited |= tables.add(kind, metric, query.memory);
        }
    }
    (tables, waited)
}

/// Sets up what iterations up to this length need.
pub fn prepare(metric: Metric, query: &Query, length: u32) {
    std::sync::LazyLock::force(&super::symmetry::SYMMETRIES);
    tables_for(metric, query, length);
}
