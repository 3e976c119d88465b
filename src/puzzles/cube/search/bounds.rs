//! Asking the rules about one position, for the audit.

use super::pruner::Pruner;
use super::{deep_from, tables_for};
use crate::puzzles::cube::Metric;
use crate::puzzles::cube::cubies::Cube;
use crate::puzzles::cube::moves::Moves;
use crate::puzzles::cube::rules;
use crate::search::Query;
use crate::simd::Simd;

/// The moves that a deep iteration would try from here, had no move come before.
#[inline(always)]
pub fn open_moves<S: Simd>(s: S, metric: Metric, cube: Cube, left: u32, query: &Query) -> Moves {
    let mut pruner = Pruner::new(s, metric, query.rules);
    pruner.equip(tables_for(metric, query, deep_from(metric)).0, true);
    let mut node = pruner.start(cube);
    if rules::skips_length(query.rules, metric, &cube, left).is_some()
        || pruner.examine(&mut node, left).is_some()
    {
        return Moves::NONE;
    }
    rules::open_moves(query.rules, metric, &node.end(left), |_, _| {})
}
