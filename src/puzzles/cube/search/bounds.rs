//! The cube's built-in rules as a heuristic, for A*, beam search and users' solvers.
//!
//! The rules only say whether a cube is too far for the moves left. So its bound is the fewest moves left
//! with which none of them cuts it.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::pruner::Pruner;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Readings, SolutionEnd};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{History, TurnSet};
use crate::puzzles::cube::rules;
use crate::puzzles::cube::tables::PerimeterTable;
use crate::search::heuristic::{Bound, TunedRules};
use crate::search::tree::OnCuts;
use crate::search::{MAX_LENGTH, Move, Moves, Query, deferred};
use crate::simd::{Simd, dispatch};

/// This many cubes are prefetched before any is read, so that their cache misses overlap.
const PREFETCH_GROUP: usize = 16;

struct CubeBounds<S> {
    s: S,
    metric: Metric,
    query: Query<'static>,
    /// The tables are loaded when the first bound is asked for.
    pruner: OnceLock<Pruner<S, ()>>,
}

pub fn tuned_rules(metric: Metric, query: &Query) -> Box<dyn TunedRules<Cubies>> {
    let query = query.detached();
    dispatch!(|s| Box::new(CubeBounds { s, metric, query, pruner: OnceLock::new() }) as Box<_>)
}

impl<S: Simd> CubeBounds<S> {
    fn pruner(&self) -> anyhow::Result<&Pruner<S, ()>> {
        if let Some(pruner) = self.pruner.get() {
            return Ok(pruner);
        }
        let Self { s, metric, ref query, .. } = *self;
        PerimeterTable::check_radius(metric, query)?;
        let mut pruner = Pruner::new(s, metric, (), query);
        pruner.configure(query.rules, super::tables_for(metric, query, MAX_LENGTH)?);
        Ok(self.pruner.get_or_init(|| pruner))
    }

    #[inline(always)]
    fn bound_group(pruner: &Pruner<S, ()>, cubes: &[Cubies], bounds: &mut [Bound]) {
        let mut nodes = SmallVec::<[_; PREFETCH_GROUP]>::new();
        for &cube in cubes {
            let node = pruner.start(cube);
            nodes.push((node, pruner.prefetch(&node, pruner.needs.reads)));
        }
        for ((node, entries), bound) in nodes.iter_mut().zip(bounds) {
            for moves_left in 1..=pruner.context.metric.diameter() {
                let Some(rule) = pruner.examine_at(node, Some(entries), moves_left) else { break };
                bound.raise((moves_left + 1) as f32, rule);
            }
            if bound.rule.is_none() && node.cube() != Cubies::SOLVED {
                bound.moves = 1.0;
            }
        }
    }
}

impl<S: Simd> TunedRules<Cubies> for CubeBounds<S> {
    fn skips_length(&self, start: &Cubies, length: u32) -> Option<usize> {
        rules::skips_length(self.query.rules, self.metric, start, length)
    }

    fn write_bounds(&self, cubes: &[Cubies], bounds: &mut [Bound]) {
        let pruner = match self.pruner() {
            Ok(pruner) => pruner,
            Err(error) => return deferred::report(error),
        };
        for (cubes, bounds) in cubes.chunks(PREFETCH_GROUP).zip(bounds.chunks_mut(PREFETCH_GROUP)) {
            self.s.enter(
                #[inline(always)]
                || Self::bound_group(pruner, cubes, bounds),
            );
        }
    }

    fn open_moves(&self, _: &Cubies, last: Option<Move>, left: u32, on_cuts: OnCuts) -> Moves {
        let history = last.map_or(History::EMPTY, |last| History::EMPTY.then(last));
        let end = SolutionEnd { history, readings: Readings::NONE, moves_left: left };
        let to_public = |moves: TurnSet| Moves::from_bits(moves.0.into());
        let report = |rule, pruned| on_cuts(rule, to_public(pruned));
        to_public(rules::open_moves(self.query.rules, self.metric, &end, report))
    }
}
