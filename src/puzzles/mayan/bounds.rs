//! Mayan's built-in rules as a heuristic, for A*, beam search and users' solvers.
//!
//! The rules prune moves that cannot succeed in the moves left. So a board's bound is the fewest moves
//! left with which they allow some move.

use super::active_rules::{ActiveRules, BoardOnPath};
use super::incremental::IncrementalState;
use super::moves::{SlotMove, SlotMoveSet};
use super::reference::{Grid, MAX_LIMIT};
use crate::search::heuristic::{Bound, TunedRules};
use crate::search::tree::OnCuts;
use crate::search::{Move, Moves, Query, deferred};
use crate::simd::{Simd, dispatch};

pub struct MayanBounds(pub Query<'static>);

/// Returns the rules for a board, or `None` if their tables could not be set up.
#[inline(always)]
fn rules_for<S: Simd>(s: S, grid: &Grid, query: &Query) -> Option<ActiveRules<S, ()>> {
    ActiveRules::new(s, grid, (), query).map_err(deferred::report).ok()
}

/// It is a function of its own, so that the rules are compiled once for its two callers.
#[inline(never)]
fn open_moves<S: Simd>(
    rules: &ActiveRules<S, ()>,
    state: &IncrementalState,
    moves_left: u32,
    on_cuts: &mut dyn FnMut(usize, SlotMoveSet),
) -> SlotMoveSet {
    let open = rules.context.s.enter(
        #[inline(always)]
        || rules.open_moves(BoardOnPath { state, path: &[], moves_left }, on_cuts),
    );
    open.unwrap_or(SlotMoveSet::NONE)
}

#[inline(always)]
fn bound<S: Simd>(rules: &ActiveRules<S, ()>) -> Bound {
    let state = match rules.start_state() {
        _ if rules.starts_empty() => return Bound::default(),
        Ok(state) => state,
        Err(rule) => return Bound { moves: (MAX_LIMIT + 1) as f32, rule: Some(rule as u8) },
    };
    let mut bound = Bound { moves: 1.0, rule: None };
    for moves_left in 1..=MAX_LIMIT {
        let mut last_to_prune = None;
        let note_rule = &mut |rule: usize, pruned: SlotMoveSet| {
            last_to_prune = if pruned.is_empty() { last_to_prune } else { Some(rule as u8) };
        };
        if !open_moves(rules, &state, moves_left, note_rule).is_empty() {
            break;
        }
        bound = Bound { moves: (moves_left + 1) as f32, rule: last_to_prune };
    }
    bound
}

impl TunedRules<Grid> for MayanBounds {
    fn skips_length(&self, _: &Grid, _: u32) -> Option<usize> {
        None
    }

    fn write_bounds(&self, grids: &[Grid], bounds: &mut [Bound]) {
        for (grid, slot) in grids.iter().zip(bounds) {
            *slot = dispatch!(|s| match rules_for(s, grid, &self.0) {
                Some(rules) => bound(&rules),
                None => Bound::default(),
            });
        }
    }

    fn open_moves(&self, grid: &Grid, _: Option<Move>, left: u32, on_cuts: OnCuts) -> Moves {
        let to_codes = |moves: SlotMoveSet| moves.map(SlotMove::code).collect();
        let report = &mut |rule, pruned| on_cuts(rule, to_codes(pruned));
        let open = dispatch!(|s| rules_for(s, grid, &self.0).and_then(|rules| {
            Some(open_moves(&rules, &rules.start_state().ok()?, left.min(MAX_LIMIT), report))
        }));
        open.map_or(Moves::NONE, to_codes)
    }
}
