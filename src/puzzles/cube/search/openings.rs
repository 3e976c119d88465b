//! Lists and ranks the *openings* of an iteration: all paths of a fixed, small number of moves that
//! no rule prunes.
//!
//! There can be very many, so an opening is stored as its *stem*, the node before its last move,
//! and that move. Openings that differ only in the last move share a stem.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};

use super::activity::{self, Activity};
use super::pruner::{CubeNode, Pruner};
use super::walk::PathStep;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Opening, Readings, SolutionEnd};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::search::rule_list::RuleList;
use crate::search::{Meter, Move};
use crate::simd::Simd;

/// The length of an opening, unless a rule asks for another.
const DEFAULT_OPENING_MOVES: u32 = 4;
const MAX_OPENING_MOVES: usize = 6;

/// The node before the last move of an opening.
pub struct Stem {
    pub node: CubeNode,
    /// The path to the node, last step first.
    pub steps: [PathStep; MAX_OPENING_MOVES - 1],
}

/// Identifies an opening. These sort in the order in which a plain walk would reach them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpeningId {
    /// An index into the list of stems.
    pub stem: u32,
    pub played: Move,
}

/// How one iteration forms its openings.
#[derive(Clone, Copy)]
pub struct OpeningPlan {
    /// The length of each opening.
    pub moves: u32,
    /// The rule, if any, that needs every opening looked up in the coset table before the first is
    /// searched.
    pub lookahead_rule: Option<usize>,
}

impl OpeningPlan {
    #[inline(always)]
    pub fn of<S: Simd, L: RuleList<Cube>>(pruner: &Pruner<S, L>, length: u32) -> Self {
        let Pruner { context, on, .. } = pruner;
        let wanted = (context.tables.coset)
            .and_then(|table| rules::opening_moves(*on, context.metric, table.base(), length));
        match wanted {
            Some((rule, moves)) => Self { moves, lookahead_rule: Some(rule) },
            None => Self { moves: DEFAULT_OPENING_MOVES, lookahead_rule: None },
        }
    }
}

/// Lists the stems, and the openings after which `moves_left` moves remain, by breadth-first
/// search. Breaks if the meter stops the search.
#[inline(always)]
pub fn list<S: Simd, L: RuleList<Cube>>(
    pruner: &Pruner<S, L>,
    cube: Cubies,
    mut length: u32,
    moves_left: u32,
    meter: &mut Meter,
) -> ControlFlow<(), (Vec<Stem>, Vec<OpeningId>)> {
    let mut stems = vec![Stem { node: pruner.start(cube), steps: Default::default() }];
    loop {
        let mut entries = Vec::with_capacity(PREFETCH_GROUP);
        let mut cuts = Vec::with_capacity(PREFETCH_GROUP);
        let mut open = Vec::new();
        for (first, stems) in (0..).step_by(PREFETCH_GROUP).zip(stems.chunks_mut(PREFETCH_GROUP)) {
            entries.clear();
            for Stem { node, .. } in &*stems {
                entries.push(pruner.prefetch(node, pruner.needs.reads));
            }
            cuts.clear();
            for (Stem { node, .. }, entries) in stems.iter_mut().zip(&entries) {
                cuts.push(pruner.examine_at(node, Some(entries), length));
            }
            let passed = stems.iter().zip(&cuts).filter(|(_, cut)| cut.is_none());
            let mut batched =
                pruner.cuts_in_batch(passed.map(|(stem, _)| &stem.node), length).into_iter();
            for (index, (Stem { node, .. }, cut)) in (first..).zip(stems.iter_mut().zip(&cuts)) {
                if let Some(rule) = cut.or_else(|| batched.next()?) {
                    meter.count_cuts(rule, 1);
                    continue;
                }
                meter.count_expanded();
                let moves = pruner.branch(node, length, &mut meter.tally.cuts);
                open.extend(moves.map(|played| OpeningId { stem: index, played }));
            }
        }
        length -= 1;
        if length == moves_left {
            return Continue((stems, open));
        }
        if !meter.count_nodes(open.len() as u64) {
            return Break(());
        }
        let mut children = Vec::with_capacity(open.len());
        for OpeningId { stem, played } in open {
            let Stem { node: parent, steps: [a, b, c, d, _] } = &stems[stem as usize];
            let step = PathStep { played, reversed: parent.reversed };
            children
                .push(Stem { node: pruner.child(parent, played), steps: [step, *a, *b, *c, *d] });
        }
        stems = children;
    }
}

/// This many positions are prefetched before any is read, so that their cache misses overlap.
const PREFETCH_GROUP: usize = 64;

/// Sorts openings by descending priority, keeping move order among equals. Those about which
/// nothing is known come last.
#[inline(always)]
pub fn rank<S: Simd, L: RuleList<Cube>>(
    pruner: &Pruner<S, L>,
    stems: &[Stem],
    ids: Vec<OpeningId>,
    moves_left: u32,
    plan: OpeningPlan,
    previous: &Activity,
) -> Vec<OpeningId> {
    let table = pruner.context.tables.coset.filter(|_| plan.lookahead_rule.is_some());
    let table = table.map(|table| table.reader());
    let expanded = previous.by_key();
    let mut ranks = Vec::new();
    let mut unranked = Vec::new();
    let mut pending = Vec::with_capacity(PREFETCH_GROUP);
    for ids in ids.chunks(PREFETCH_GROUP) {
        for &id in ids {
            let node = pruner.child(&stems[id.stem as usize].node, id.played);
            let expanded = expanded.get(&activity::key(&node)).copied().unwrap_or(0);
            if expanded == 0 && table.is_none() {
                unranked.push(id);
                continue;
            }
            let end = SolutionEnd { readings: Readings::NONE, ..node.end(moves_left) };
            let next_moves = rules::open_moves(pruner.on, pruner.context.metric, &end, |_, _| {});
            let opening = Opening { expanded, next_moves, bands: [[0; 3]; 2] };
            pending.push((id, opening, pruner.prefetch(&node, [table.is_some(); 2])));
        }
        for (id, mut opening, entries) in pending.drain(..) {
            if let Some(table) = table {
                for (band, (_, entry)) in
                    opening.bands.as_flattened_mut().iter_mut().zip(entries.as_flattened())
                {
                    *band = table.band(*entry) as u8;
                }
            }
            ranks.push((Reverse(rules::priority(pruner.on, &opening)), id));
        }
    }
    ranks.sort_by_key(|&(priority, _)| priority);
    ranks.into_iter().map(|(_, id)| id).chain(unranked).collect()
}
