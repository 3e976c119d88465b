//! Counts a permutation puzzle's positions at each distance from the goal, by breadth-first search.
//!
//! It stores one position of each symmetry class, for three distances at a time. If that outgrows
//! the budget, or there are few symmetries, it keeps two bits for every arrangement of the pieces
//! instead, where those fit.

use anyhow::{Result, bail};
use bytemuck::cast_slice_mut;

use super::derived::Derived;
use super::layout::Component;
use super::state::Colors;
use super::symmetries::word_of;
use super::tables::Pattern;
use crate::domain::general::too_many;
use crate::progress::ProgressTracker;
use crate::search::hash::fold;
use crate::search::{Move, Puzzle, memory};
use crate::simd::{Portable, Simd, dispatch};

/// The positions whose children are looked up together.
const BATCH: usize = 16;
/// With no more symmetries than this, bits are quicker than classes.
const FEW_SYMMETRIES: usize = 4;

pub fn by_distance<C: Colors>(
    derived: &Derived<C>,
    deepest: Option<u32>,
    memory: u64,
    report: &mut dyn FnMut(u64),
) -> Result<()> {
    let deepest = deepest.unwrap_or(u32::MAX);
    report(1);
    let pattern = Pattern::complete(derived.model.layout, 4 * memory);
    let mut distance = 1;
    if pattern.is_none() || derived.symmetries().count() > FEW_SYMMETRIES {
        match by_classes(derived, deepest, memory as usize, report)? {
            Some(unfinished) => distance = unfinished,
            None => return Ok(()),
        }
    }
    match pattern {
        Some(pattern) => by_arrangements(derived, &pattern, distance..=deepest, report),
        None => bail!(too_many(distance, memory)),
    }
}

/// Writes positions as records of a few words, with the color on each piece's first sticker, which tells
/// the others. Colors are stored plus one, so that no record starts with 0.
struct RecordFormat {
    /// Each piece's component and first place.
    pieces: Vec<(Component, usize)>,
    bits_per_piece: usize,
    pieces_per_word: usize,
    words: usize,
}

impl RecordFormat {
    fn new(components: &[Component]) -> Self {
        let pieces_of = |&c: &Component| c.places().take(c.slots).map(move |first| (c, first));
        let pieces = Vec::from_iter(components.iter().flat_map(pieces_of));
        let largest = components.iter().map(Component::size).max().unwrap_or(1);
        let bits_per_piece = largest.ilog2() as usize + 1;
        let pieces_per_word = 64 / bits_per_piece;
        let words = pieces.len().div_ceil(pieces_per_word);
        Self { pieces, bits_per_piece, pieces_per_word, words }
    }

    fn write<C: Colors>(&self, state: &C, records: &mut Vec<u64>) {
        let mut rest = &self.pieces[..];
        while !rest.is_empty() {
            let pieces;
            (pieces, rest) = rest.split_at(self.pieces_per_word.min(rest.len()));
            records.push(pieces.iter().rev().fold(0, |word, &(component, first)| {
                let color = state.get(first) - component.first % C::BLOCK;
                word << self.bits_per_piece | (color as u64 + 1)
            }));
        }
    }

    fn read<C: Colors>(&self, record: &[u64], goal: &C) -> C {
        let mut state = *goal;
        for (pieces, &(mut word)) in self.pieces.chunks(self.pieces_per_word).zip(record) {
            for &(component, first) in pieces {
                let color = (word & !(u64::MAX << self.bits_per_piece)) as usize - 1;
                word >>= self.bits_per_piece;
                let (mut place, mut home) = (first, component.first + color);
                for _ in 0..component.twists {
                    state.set(place, goal.get(home));
                    (place, home) = (place + component.slots, component.next(home));
                }
            }
        }
        state
    }
}

/// A hash set of records, with open addressing. An empty slot starts with 0.
struct RecordSet<'a> {
    words: &'a mut [u64],
    stride: usize,
    slots: usize,
}

impl RecordSet<'_> {
    /// The slot at which the probes for a record start. It is prefetched.
    #[inline]
    fn home(&self, record: &[u64]) -> usize {
        let mix = |hash, &word| fold(hash ^ word, 0x9e37_79b9_7f4a_7c15);
        let slot = word_of(mix(record.iter().fold(0, mix), &0), self.slots);
        Portable.prefetch(&self.words[slot * self.stride]);
        slot
    }

    /// Returns whether the record is new.
    #[inline]
    fn insert(&mut self, record: &[u64], mut slot: usize) -> bool {
        loop {
            let stored = &mut self.words[slot * self.stride..][..self.stride];
            // Comparing the slices as a whole would call `memcmp`, which is slow for a few words.
            if stored.iter().zip(record).all(|(stored, word)| stored == word) {
                return false;
            }
            if stored[0] == 0 {
                stored.copy_from_slice(record);
                return true;
            }
            slot = if slot + 1 == self.slots { 0 } else { slot + 1 };
        }
    }
}

/// Returns the distance at which the budget ran out, if it did.
fn by_classes<C: Colors>(
    derived: &Derived<C>,
    deepest: u32,
    memory: usize,
    report: &mut dyn FnMut(u64),
) -> Result<Option<u32>> {
    let format = RecordFormat::new(&derived.model.layout.components);
    if format.pieces.is_empty() {
        return Ok(None);
    }
    // The lists hold no more records than the set, so both together stay within the budget.
    let most_slots = memory / 16 * 7 / (8 * format.words);
    // The last two distances, as lists of records.
    let mut layers = [Vec::new(), Vec::new()];
    format.write(&derived.model.goal, &mut layers[1]);
    for distance in 1..=deepest {
        // A small set stays in the processor's cache. Its first size assumes that growth does not speed up.
        let [before, last] = layers.each_ref().map(|layer| layer.len() / format.words);
        let expected = last * last.div_ceil(before.max(1));
        let mut slots = (3 * (before + last + expected)).min(most_slots);
        let (next, positions) = loop {
            match next_layer(derived, &format, &layers, slots, distance)? {
                Some(found) => break found,
                None if slots == most_slots => return Ok(Some(distance)),
                None => slots = (4 * slots).min(most_slots),
            }
        };
        if positions == 0 {
            break;
        }
        report(positions);
        layers = [std::mem::take(&mut layers[1]), next];
    }
    Ok(None)
}

/// The classes at the distance after `layers`, and the number of positions in them. Returns `None` if
/// a set of so many slots is too small.
fn next_layer<C: Colors>(
    derived: &Derived<C>,
    format: &RecordFormat,
    layers: &[Vec<u64>; 2],
    slots: usize,
    distance: u32,
) -> Result<Option<(Vec<u64>, u64)>> {
    let model = &derived.model;
    let symmetries = derived.symmetries();
    let stride = format.words;
    let Some(most_words) = (slots * 7 / 8 * stride).checked_sub(layers[0].len() + layers[1].len())
    else {
        return Ok(None);
    };
    let mut bytes = memory::zeroed(8 * stride * slots)?;
    let mut set = RecordSet { words: cast_slice_mut(&mut bytes), stride, slots };
    for record in layers.iter().flat_map(|layer| layer.chunks(stride)) {
        set.insert(record, set.home(record));
    }

    let tracker = ProgressTracker::new(format_args!("distance {distance}"), layers[1].len() as u64);
    let mut next = Vec::new();
    let mut positions = 0;
    let mut children = Vec::new();
    let mut found = Vec::new();
    for batch in layers[1].chunks(BATCH * stride) {
        children.clear();
        for parent in batch.chunks(stride).map(|record| format.read(record, &model.goal)) {
            for played in 0..model.moves.len() as Move {
                let (class, size) = symmetries.representative(&model.play(&parent, played));
                format.write(&class, &mut children);
                found.push((set.home(&children[children.len() - stride..]), size));
            }
        }
        for ((home, size), record) in found.drain(..).zip(children.chunks(stride)) {
            if next.len() == most_words {
                return Ok(None);
            }
            if set.insert(record, home) {
                positions += size as u64;
                next.extend_from_slice(record);
            }
        }
        tracker.advance(batch.len() as u64);
    }
    Ok(Some((next, positions)))
}

/// Reports the counts of the given distances.
fn by_arrangements<C: Colors>(
    derived: &Derived<C>,
    pattern: &Pattern,
    distances: std::ops::RangeInclusive<u32>,
    report: &mut dyn FnMut(u64),
) -> Result<()> {
    let model = &derived.model;
    // Reaching an arrangement sets its bit in the word of its distance modulo 2, and expanding it
    // sets the bit in the other word.
    let mut bytes = memory::zeroed(16 * (pattern.size as usize).div_ceil(64))?;
    let words: &mut [[u64; 2]] = cast_slice_mut(&mut bytes);
    let goal = dispatch!(|s| pattern.index(s, &model.goal));
    words[goal / 64][0] = 1 << (goal % 64);
    let mut neighbors = Vec::new();
    for distance in 1..=*distances.end() {
        let tracker = ProgressTracker::new(format_args!("distance {distance}"), words.len() as u64);
        let next = distance as usize % 2;
        let mut positions = 0;
        for word in 0..words.len() {
            let mut open = words[word][1 - next] & !words[word][next];
            words[word][next] |= open;
            dispatch!(|s| while open != 0 {
                let parent: C = pattern.position(64 * word + open.trailing_zeros() as usize);
                let mut child = parent;
                open &= open - 1;
                for played in 0..model.moves.len() as Move {
                    model.play_into(s, &parent, played, &mut child);
                    let index = pattern.index(s, &child);
                    s.prefetch(&words[index / 64]);
                    neighbors.push(index);
                }
            });
            for index in neighbors.drain(..) {
                let pair = &mut words[index / 64];
                let new = !(pair[0] | pair[1]) & 1 << (index % 64);
                pair[next] |= new;
                positions += u64::from(new != 0);
            }
            if word % 4096 == 0 {
                tracker.set(word as u64, words.len() as u64);
            }
        }
        if positions == 0 {
            break;
        }
        if distances.contains(&distance) {
            report(positions);
        }
    }
    Ok(())
}
