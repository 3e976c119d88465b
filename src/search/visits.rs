//! The storage of a transposition table, which remembers positions that a search has visited.
//!
//! The storage is reused from search to search. Each entry carries the number of the search that
//! wrote it, so older entries can be ignored without clearing the memory.

use std::hash::Hash;

use super::clock::note_wait;
use super::hash::hash;
use super::puzzle::Puzzle;
use crate::simd::{Portable, Simd};

/// This many entries fit in the processor's cache. A cache miss costs more time than most hits in
/// the table save.
const DEFAULT_ENTRIES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Visit<State> {
    pub state: State,
    /// The most moves left with which the position was reached, or 0 if the entry is empty.
    pub left: u32,
    /// The number of the search that wrote this entry.
    generation: u32,
}

pub struct Visits<State> {
    entries: Vec<Visit<State>>,
    /// The number of entries in use, minus one. That number is a power of two, and may be less than
    /// an earlier search allocated.
    mask: usize,
    generation: u32,
}

impl<State: Copy + Hash> Visits<State> {
    pub(crate) fn new() -> Self {
        Self { entries: Vec::new(), mask: 0, generation: 0 }
    }

    /// Forgets every visit, and limits the table to `bytes` from now on.
    pub(crate) fn clear(&mut self, puzzle: &impl Puzzle<State = State>, bytes: Option<u64>) {
        let entries = bytes.map_or(puzzle.scaled(DEFAULT_ENTRIES), |bytes| {
            bytes as usize / size_of::<Visit<State>>()
        });
        self.mask = (1 << entries.max(1).ilog2()) - 1;
        if self.entries.len() <= self.mask || self.generation == u32::MAX {
            let empty = Visit { state: puzzle.solved(), left: 0, generation: 0 };
            self.entries = vec![empty; self.mask + 1];
            self.generation = 0;
            note_wait();
        }
        self.generation += 1;
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, state: &State) {
        Portable.prefetch(&self.entries[hash(state) as usize & self.mask].left);
    }

    /// Returns the entry that the position hashes to, which may hold a different position.
    #[inline(always)]
    pub(crate) fn entry(&mut self, state: &State) -> &mut Visit<State> {
        let entry = &mut self.entries[hash(state) as usize & self.mask];
        // Empty an entry of an earlier search, without a branch.
        entry.left *=
            u32::from(std::mem::replace(&mut entry.generation, self.generation) == self.generation);
        entry
    }
}
