//! Chooses by trial the pieces that the pattern databases track, and the symmetries under which
//! they are read.

use anyhow::Result;

use super::super::derived::Derived;
use super::super::layout::Layout;
use super::super::state::Colors;
use super::filter::on_this_thread;
use super::growth::Growth;
use super::pattern::{Pattern, PieceKind};
use super::pattern_build;
use crate::search::{Move, Moves};
use crate::sorting;

/// The moves that the build of one trial table may play.
const TRIAL_MOVES: u64 = 1 << 18;
/// The trials start from at most this many components.
const MOST_STARTS: usize = 3;
/// Each further image cuts fewer nodes, and costs as much as the first.
const MOST_IMAGES: usize = 8;
/// About the factors by which symmetric and inverse lookups speed a search up.
const IMAGE_GAIN: f64 = 2.0;
const INVERSE_GAIN: f64 = 4.0;

pub struct PatternChoice {
    /// The kinds of pieces, in the order in which larger and larger patterns take them.
    pub order: Vec<PieceKind>,
    /// The factor by which the trial table shrinks a deep search, divided by its size.
    pub gain_per_entry: f64,
}

impl PatternChoice {
    /// From each start, tries pieces that the same moves displace, pieces that different moves do,
    /// and pieces in the order of the definition.
    pub fn by_trial(derived: &Derived<impl Colors>, growth: &Growth) -> Result<Self> {
        let layout = derived.model.layout;
        let kinds = PieceKind::all_of(layout);
        let mut starts = kinds.clone();
        starts.dedup_by_key(|kind| (kind.component.slots, kind.component.twists));
        let mut orders = Vec::new();
        for &start in starts.iter().take(MOST_STARTS) {
            for closeness in [0, 1, -1] {
                let order = order_from(layout, &kinds, start, closeness);
                if !orders.contains(&order) {
                    orders.push(order);
                }
            }
        }
        let image_gain = if derived.symmetries().count() > 1 { IMAGE_GAIN } else { 1.0 };
        let lookup_gain = image_gain * if layout.has_inverses() { INVERSE_GAIN } else { 1.0 };
        let mut best = Self { order: kinds, gain_per_entry: 0.0 };
        let mut best_score = 0.0;
        for order in orders {
            let pattern = Pattern::within(layout, &order, TRIAL_MOVES / layout.moves.len() as u64);
            let counts = pattern_build::build(&derived.model, &pattern, &on_this_thread)?.1;
            let gain = lookup_gain * gain(&counts, growth);
            let size = pattern.size as f64;
            // The trial tables differ in size, and the gain grows a little slower than that.
            let score = gain / size * size.sqrt().sqrt().sqrt();
            if pattern.size > 1 && score > best_score {
                best_score = score;
                best = Self { order, gain_per_entry: gain / size };
            }
        }
        Ok(best)
    }
}

/// Korf, Reid and Edelkamp's formula: with some moves left, a node survives as often as a random
/// entry is within that distance.
fn gain(counts: &[u64], growth: &Growth) -> f64 {
    let total = counts.iter().sum::<u64>() as f64;
    let mut within = 0.0;
    let mut survivors = 0.0;
    for (&count, sequences) in counts.iter().zip(&growth.sequences) {
        within += count as f64;
        survivors += within / total / sequences;
    }
    1.0 / survivors
}

/// Orders the kinds from `start` on. Those of its component come first. Next is always the kind
/// that shares the most moves with the earlier ones, or the fewest if `closeness` is negative.
fn order_from(
    layout: &Layout,
    kinds: &[PieceKind],
    start: PieceKind,
    closeness: i32,
) -> Vec<PieceKind> {
    let displacing = |kind: &PieceKind| -> Moves {
        let displaces = |&played: &Move| {
            usize::from(layout.moves[usize::from(played)][kind.color]) != kind.color
        };
        Moves::first(layout.moves.len()).filter(displaces).collect()
    };
    let mut rest = Vec::from_iter(kinds.iter().map(|kind| (*kind, displacing(kind), 0)));
    let mut order = Vec::new();
    let mut next = kinds.iter().position(|kind| *kind == start);
    while let Some(index) = next {
        let (kind, moves, _) = rest.remove(index);
        order.push(kind);
        for (_, other_moves, shared) in &mut rest {
            *shared += closeness * (moves & *other_moves).len() as i32;
        }
        next = (0..rest.len()).min_by_key(|&i| (rest[i].0.component != kind.component, -rest[i].2));
    }
    order
}

/// Chooses symmetries under which a pattern tracks other pieces, those with the fewest pieces in
/// common first.
pub fn images(derived: &Derived<impl Colors>, pattern: &Pattern) -> Vec<usize> {
    let symmetries = derived.symmetries();
    let Layout { components, goal, moves, .. } = derived.model.layout;
    // An image shows the pattern those pieces whose colors the symmetry turns into tracked ones.
    let pieces_under = |symmetry: usize| -> Vec<usize> {
        let is_tracked = |place: usize| {
            let image = symmetries.color_image(symmetry, goal[place].into());
            pattern.kinds().any(|kind| kind.color == image)
        };
        let slots = components.iter().flat_map(|component| {
            let places = component.places().filter(|&place| is_tracked(place));
            places.map(|place| component.first + (place - component.first) % component.slots)
        });
        let mut slots = Vec::from_iter(slots);
        sorting::by_key(&mut slots, |&slot| slot);
        slots
    };
    let mut rest = Vec::from_iter((0..symmetries.count()).map(|s| (s, pieces_under(s), 0)));
    let mut images = Vec::new();
    while images.len() <= MOST_IMAGES.min(moves.len())
        && let Some(index) = (0..rest.len()).min_by_key(|&index| rest[index].2)
    {
        let (symmetry, pieces, _) = rest.remove(index);
        images.push(symmetry);
        rest.retain(|(_, other, _)| *other != pieces);
        for (_, other, overlap) in &mut rest {
            *overlap += other.iter().filter(|piece| pieces.contains(piece)).count().pow(2);
        }
    }
    // The first is the identity.
    images.split_off(1)
}
