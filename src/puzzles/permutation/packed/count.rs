//! Counts a permutation puzzle's positions at each distance from the goal, by breadth-first search.
//!
//! It stores one position of each symmetry class, for three distances at a time. If that outgrows
//! the budget, or there are few symmetries, it keeps two bits for every arrangement of the pieces
//! instead, where those fit.

use anyhow::{Result, bail};
use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::derived::Derived;
use super::layout::Component;
use super::state::Colors;
use super::symmetries::word_of;
use super::tables::Pattern;
use crate::domain::general::too_many;
use crate::progress::ProgressTracker;
use crate::search::hash::hash;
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

/// A hash set of records of one size, with open addressing. The first byte of a record is 1, and
/// that of an empty slot is 0.
struct Records {
    bytes: MmapMut,
    stride: usize,
    slots: usize,
    count: usize,
}

impl Records {
    fn new(stride: usize, slots: usize) -> Result<Self> {
        Ok(Self { bytes: memory::zeroed(stride * slots)?, stride, slots, count: 0 })
    }

    fn home(&self, record: &[u8]) -> usize {
        word_of(hash(&hash(&&record[1..])), self.slots)
    }

    /// Returns whether the record is new.
    fn insert(&mut self, record: &[u8], mut slot: usize) -> bool {
        loop {
            let stored = &mut self.bytes[slot * self.stride..][..self.stride];
            if stored[0] == 0 {
                stored.copy_from_slice(record);
                self.count += 1;
                return true;
            }
            if stored[1] == record[1] && stored[1..] == record[1..] {
                return false;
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
    let model = &derived.model;
    let symmetries = derived.symmetries();
    // A record has the color on each piece's first sticker, which tells the others.
    let pieces = model
        .layout
        .components
        .iter()
        .flat_map(|&c| c.places().take(c.slots).map(move |first| (c, first)));
    let pieces: Vec<(Component, usize)> = pieces.collect();
    let width = if model.layout.components.iter().any(|c| c.size() > 256) { 2 } else { 1 };
    let stride = 1 + width * pieces.len().max(1);
    let write = |state: &C, record: &mut [u8]| {
        record[0] = 1;
        for (&(component, first), bytes) in pieces.iter().zip(record[1..].chunks_exact_mut(width)) {
            let color = state.get(first) - component.first % C::BLOCK;
            bytes[width - 1] = (color >> 8) as u8;
            bytes[0] = color as u8;
        }
    };
    let read = |record: &[u8]| {
        let mut state = model.goal;
        for (&(component, first), bytes) in pieces.iter().zip(record[1..].chunks_exact(width)) {
            let color = bytes.iter().rev().fold(0, |color, &byte| color << 8 | usize::from(byte));
            let (mut place, mut home) = (first, component.first + color);
            for _ in 0..component.twists {
                state.set(place, model.goal.get(home));
                (place, home) = (place + component.slots, component.next(home));
            }
        }
        state
    };

    // The last two distances, as lists of records.
    let mut layers = [Vec::new(), vec![0; stride]];
    write(&model.goal, &mut layers[1]);
    for distance in 1..=deepest {
        let listed = (layers[0].len() + layers[1].len()) / stride;
        let wanted = 2 * (listed + layers[1].len() / stride * model.moves.len());
        // The lists hold no more records than the set, so both together stay within the budget.
        let slots = wanted.min(memory / 16 * 7 / stride);
        let most = slots * 7 / 8;
        if listed >= most {
            return Ok(Some(distance));
        }
        let mut set = Records::new(stride, slots)?;
        for record in layers.iter().flat_map(|layer| layer.chunks(stride)) {
            set.insert(record, set.home(record));
        }
        let parents = std::mem::take(&mut layers[1]);
        layers[0] = Vec::new();

        let tracker =
            ProgressTracker::new(format_args!("distance {distance}"), parents.len() as u64);
        let mut next = Vec::new();
        let mut positions = 0;
        let mut children = vec![0; BATCH * model.moves.len() * stride];
        let mut found = Vec::new();
        for batch in parents.chunks(BATCH * stride) {
            let mut records = children.chunks_mut(stride);
            for parent in batch.chunks(stride).map(read) {
                for (played, record) in (0..model.moves.len() as Move).zip(records.by_ref()) {
                    let (class, size) = symmetries.representative(&model.play(&parent, played));
                    write(&class, record);
                    let home = set.home(record);
                    Portable.prefetch(&set.bytes[home * stride]);
                    found.push((home, size));
                }
            }
            for ((home, size), record) in found.drain(..).zip(children.chunks(stride)) {
                if set.count == most {
                    return Ok(Some(distance));
                }
                if set.insert(record, home) {
                    positions += size as u64;
                    next.extend_from_slice(if distance < deepest { record } else { &[] });
                }
            }
            tracker.advance(batch.len() as u64);
        }
        if positions == 0 {
            break;
        }
        report(positions);
        layers = [parents, next];
    }
    Ok(None)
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
