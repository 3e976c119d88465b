//! Fills a pattern database by parallel breadth-first search from the solved position.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use anyhow::Result;
use rayon::prelude::*;

use super::abstraction::{AbstractGraph, Abstraction};
use super::cache::Stored;
use crate::progress::ProgressTracker;
use crate::search::memory;
use crate::search::puzzle::Puzzle;
use crate::search::space::successors;
use crate::simd::dispatch;

/// The value of an entry that the search has not reached. If it never does, this is still a true
/// lower bound.
const UNSEEN: u8 = u8::MAX;
const BATCH: usize = 1 << 16;

fn unfilled(size: usize, scratch_bytes: usize) -> Result<Stored> {
    memory::check_room(size.saturating_add(scratch_bytes))?;
    let mut stored = Stored::new(size)?;
    stored.entries.par_chunks_mut(BATCH).for_each(|entries| entries.fill(UNSEEN));
    Ok(stored)
}

/// Builds a table by playing moves on whole positions. The frontier holds one position for each
/// entry at the current distance.
pub fn from_positions<P: Puzzle>(
    puzzle: &P,
    pattern: &impl Abstraction<P>,
    name: &str,
) -> Result<Stored> {
    let mut stored = unfilled(pattern.size(), 0)?;
    let tracker = ProgressTracker::new(format_args!("building {name}"), pattern.size() as u64);
    let entries = &mut stored.entries[..];
    let mut frontier = vec![puzzle.solved()];
    entries[pattern.index(&frontier[0])] = 0;
    for distance in 1..UNSEEN {
        for batch in std::mem::take(&mut frontier).chunks(BATCH) {
            let children = batch.par_iter().flat_map_iter(|&state| successors(puzzle, state));
            let indexed = children.map(|(_, child)| (pattern.index(&child), child));
            let new: Vec<_> = indexed.filter(|&(index, _)| entries[index] == UNSEEN).collect();
            for (index, child) in new {
                if std::mem::replace(&mut entries[index], distance) == UNSEEN {
                    frontier.push(child);
                }
            }
            tracker.advance(batch.len() as u64);
        }
    }
    Ok(stored)
}

/// Builds a table from the abstraction's own moves.
///
/// In place of a frontier, each entry has a *mark* of two bytes, and each of its variants has one
/// bit in both. Reaching a variant sets its bit in the low byte if the distance is even, and in the
/// high byte if it is odd. Expanding it sets the other bit.
pub fn from_graph<P: Puzzle>(
    puzzle: &P,
    graph: &impl AbstractGraph<P>,
    name: &str,
) -> Result<Stored> {
    let size = graph.size();
    let solved = puzzle.solved();
    let mut stored = unfilled(size, size.saturating_mul(size_of::<AtomicU16>()))?;
    let mut scratch = memory::zeroed(size * size_of::<AtomicU16>())?;
    let marks: &[AtomicU16] = memory::as_atomic(&mut scratch);
    marks[graph.index(&solved)].store(1 << graph.variant(&solved), Relaxed);
    let tracker = ProgressTracker::new(format_args!("building {name}"), size as u64);
    for distance in 0..UNSEEN {
        let batches = stored.entries.par_chunks_mut(BATCH).enumerate();
        let expanded = batches.map(|(batch, entries)| {
            let (filled, is_active) =
                dispatch!(|_s| expand(graph, marks, BATCH * batch, entries, distance));
            tracker.advance(filled);
            is_active
        });
        if !expanded.reduce(|| false, |one, other| one | other) {
            break;
        }
    }
    Ok(stored)
}

/// Expands the variants at this distance among the entries from `first` on. Returns how many
/// entries got their value, and whether there were any such variants.
#[inline(always)]
fn expand<P: Puzzle>(
    graph: &impl AbstractGraph<P>,
    marks: &[AtomicU16],
    first: usize,
    entries: &mut [u8],
    distance: u8,
) -> (u64, bool) {
    let (now, next) = if distance.is_multiple_of(2) { (0, 8) } else { (8, 0) };
    let mut filled = 0;
    let mut is_active = false;
    for ((index, entry), mark) in (first..).zip(entries).zip(&marks[first..]) {
        let bits = mark.load(Relaxed);
        let mut open = (bits >> now & !(bits >> next)) as u8;
        if open == 0 {
            continue;
        }
        mark.fetch_or(u16::from(open) << next, Relaxed);
        filled += u64::from(*entry == UNSEEN);
        is_active = true;
        *entry = distance.min(*entry);
        while open != 0 {
            graph.neighbors(
                index,
                open.trailing_zeros() as u8,
                #[inline(always)]
                |neighbor, variant| {
                    if marks[neighbor].load(Relaxed) & 0x101 << variant == 0 {
                        marks[neighbor].fetch_or(1 << variant << next, Relaxed);
                    }
                },
            );
            open &= open - 1;
        }
    }
    (filled, is_active)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dial;

    /// Puts four neighboring positions of the dial into one entry.
    struct Fours(Dial);

    impl Abstraction<Dial> for Fours {
        fn name(&self) -> String {
            "fours".into()
        }

        fn size(&self) -> usize {
            25
        }

        fn index(&self, &position: &u8) -> usize {
            usize::from(position / 4)
        }
    }

    impl AbstractGraph<Dial> for Fours {
        fn variant(&self, position: &u8) -> u8 {
            position % 4
        }

        fn neighbors(&self, index: usize, variant: u8, mut visit: impl FnMut(usize, u8)) {
            for (_, next) in successors(&self.0, 4 * index as u8 + variant) {
                visit(self.index(&next), self.variant(&next));
            }
        }
    }

    #[test]
    fn an_entry_of_a_graph_holds_the_least_distance_of_its_variants() {
        let dial = Dial(&[7, 93]);
        let table = from_graph(&dial, &Fours(dial), "fours").unwrap();
        let mut least = [UNSEEN; 25];
        for turns in 0..100 {
            let entry = &mut least[7 * turns % 100 / 4];
            *entry = (turns.min(100 - turns) as u8).min(*entry);
        }
        assert_eq!(table.entries[..], least);
    }
}
