//! The fast model of a permutation puzzle, its rules and its tables.

mod commuting;
mod count;
mod derived;
mod engine;
mod layout;
mod model;
mod puzzle;
mod relabelings;
mod rules;
mod signs;
mod state;
mod symmetries;
mod tables;
#[cfg(test)]
mod tests;

use self::engine::TieredEngine;
use self::layout::{BLOCK, Layout, MOST_BLOCKS};
use self::model::PackedModel;
use self::puzzle::Packed;
use self::state::{Blocks, Colors, Wide};
use super::stickers::StickerPuzzle;
use crate::domain::Domain;
use crate::domain::general::{self, Walks, pack, unpack_checked};
use crate::search::Query;
use crate::search::rule_list::RuleList;

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Builds the puzzle's search, generators, audit cases, count and symmetry classes. Their states
/// hold the text that [`Positions::text`](super::stickers::Positions::text) writes.
pub fn domain(puzzle: &'static StickerPuzzle) -> Domain {
    let layout = leak(Layout::new(puzzle));
    match layout.size.div_ceil(BLOCK) {
        _ if layout.is_wide => domain_of::<Wide>(layout),
        ..=1 => domain_of::<Blocks<1>>(layout),
        2 => domain_of::<Blocks<2>>(layout),
        _ => domain_of::<Blocks<MOST_BLOCKS>>(layout),
    }
}

fn domain_of<C: Colors>(layout: &'static Layout) -> Domain {
    let rules = rules::all::<C>();
    let table_rules = (0..rules.count()).filter(|&index| rules.get(index).about().table.is_some());
    let puzzle = leak(Packed::new(PackedModel::<C>::new(layout), table_rules.collect()));
    let derived = &puzzle.tables.derived;
    let mut domain = general::domain(puzzle, rules);
    domain.has_user_code = false;
    domain.engine = leak(TieredEngine::new(
        domain.engine,
        leak(|query: &Query, length, kinds, sets_up| {
            puzzle.tables.are_ready(query, length, kinds, sets_up)
        }),
    ));
    if layout.puzzle.positions.has_random() {
        domain.generators = leak(Walks { puzzle, uniform: Some((random_position, |_, _| 0)) });
    }
    if layout.allowed.is_none() {
        domain.count = Some(leak(|deepest, memory, report: &mut dyn FnMut(u64)| {
            count::by_distance(derived, deepest, memory, report)
        }));
        domain.description.symmetry = Some("the relabelings that keep the moves and the goal");
        domain.canonical = leak(|state: &_| {
            pack(puzzle, &derived.symmetries().representative(&unpack_checked(puzzle, state)).0)
        });
    }
    if puzzle.has_inverses {
        domain.inverse = Some(leak(|state: &_| {
            let mut inverse = derived.model.goal;
            unpack_checked(puzzle, state).invert(layout.size, &mut inverse);
            pack(puzzle, &inverse)
        }));
    }
    domain
}

fn random_position<C: Colors>(puzzle: &Packed<C>, below: &mut dyn FnMut(usize) -> usize) -> C {
    let layout = puzzle.model().layout;
    let packed = layout.pack(&layout.puzzle.positions.random(below));
    C::new(&packed.expect("a position that can reach the goal"))
}
