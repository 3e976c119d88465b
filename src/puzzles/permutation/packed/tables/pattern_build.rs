//! Fills a pattern database by breadth-first search, with no memory beside the table itself.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::super::model::PackedModel;
use super::super::state::Colors;
use super::filter::RunTasks;
use super::pattern::Pattern;
use crate::search::tables::cache::Stored;
use crate::search::{Move, Puzzle, memory};
use crate::simd::{Simd, dispatch};

/// The value of an entry that the search has not reached. If it never does, this is still a true
/// lower bound.
const UNSEEN: u8 = u8::MAX;
const ENTRIES_PER_TASK: usize = 1 << 16;
/// The neighbors whose entries are fetched together.
const BATCH: usize = 128;
/// A lookup pays if at least one entry in this many cuts.
const RAREST_CUT: u64 = 32;

/// Returns the table and the number of its entries at each distance. `facts.base` is set to the
/// fewest moves left with which a lookup does not pay.
pub fn build<C: Colors>(
    model: &PackedModel<C>,
    pattern: &Pattern,
    run_tasks: RunTasks,
) -> Result<(Stored, Vec<u64>)> {
    let size = pattern.size as usize;
    memory::check_room(size)?;
    let mut stored = Stored::new(size)?;
    stored.entries.fill(UNSEEN);
    match &model.layout.allowed {
        None => stored.entries[dispatch!(|s| pattern.index(s, &model.goal))] = 0,
        Some(allowed) => mark_goals(pattern, allowed, &mut stored.entries),
    }
    let mut counts = vec![stored.entries.iter().filter(|&&entry| entry == 0).count() as u64];
    let entries = memory::as_atomic(&mut stored.entries);
    for distance in 1..UNSEEN {
        // Near the end it is quicker to look for the unseen entries that have a seen neighbor.
        let unseen = pattern.size - counts.iter().sum::<u64>();
        let is_backward = unseen < 3 * counts[counts.len() - 1];
        let count = AtomicU64::new(0);
        run_tasks(size.div_ceil(ENTRIES_PER_TASK), &|task| {
            let level = LevelFill { model, pattern, entries, distance, is_backward };
            let first = task * ENTRIES_PER_TASK;
            let indices = first..size.min(first + ENTRIES_PER_TASK);
            count.fetch_add(dispatch!(|s| level.fill(s, indices)), Relaxed);
        });
        match count.into_inner() {
            0 => break,
            count => counts.push(count),
        }
    }
    let total: u64 = counts.iter().sum();
    let rarely_cuts = |&left: &usize| counts[left + 1..].iter().sum::<u64>() * RAREST_CUT < total;
    stored.facts.base = (0..counts.len()).find(rarely_cuts).unwrap_or(0) as u64;
    Ok((stored, counts))
}

/// Gives the distance 0 to every arrangement that a goal may have.
fn mark_goals(pattern: &Pattern, allowed: &[u64], entries: &mut [u8]) {
    for (index, entry) in entries.iter_mut().enumerate() {
        let mut is_allowed = true;
        pattern.stickers(index, |place, color| is_allowed &= allowed[place] >> color & 1 == 1);
        if is_allowed {
            *entry = 0;
        }
    }
}

/// The work of finding the entries at one distance.
struct LevelFill<'a, C> {
    model: &'a PackedModel<C>,
    pattern: &'a Pattern,
    entries: &'a [AtomicU8],
    distance: u8,
    is_backward: bool,
}

impl<C: Colors> LevelFill<'_, C> {
    /// Works from these entries, and returns how many it has filled.
    #[inline(always)]
    fn fill(&self, s: impl Simd, indices: std::ops::Range<usize>) -> u64 {
        let wanted = if self.is_backward { UNSEEN } else { self.distance - 1 };
        let mut indices = indices.filter(|&index| self.entries[index].load(Relaxed) == wanted);
        let mut open = Vec::<(usize, C)>::with_capacity(BATCH);
        let mut neighbors = [0; BATCH];
        let mut filled = 0;
        loop {
            open.clear();
            open.extend(
                indices.by_ref().take(BATCH).map(|index| (index, self.pattern.position(index))),
            );
            let Some(&(_, mut child)) = open.first() else { return filled };
            for played in 0..self.model.moves.len() as Move {
                for ((_, state), neighbor) in open.iter().zip(&mut neighbors) {
                    self.model.play_into(s, state, played, &mut child);
                    *neighbor = self.pattern.index(s, &child);
                    s.prefetch_far(self.entries.as_ptr().wrapping_add(*neighbor));
                }
                let mut neighbors = neighbors[..open.len()].iter().map(|&n| &self.entries[n]);
                if self.is_backward {
                    open.retain(|&(index, _)| {
                        let is_next =
                            neighbors.next().is_some_and(|n| n.load(Relaxed) == self.distance - 1);
                        filled += u64::from(is_next && self.reach(&self.entries[index]));
                        !is_next
                    });
                } else {
                    filled += neighbors.filter(|entry| self.reach(entry)).count() as u64;
                }
            }
        }
    }

    /// Gives an unseen entry this distance, and returns whether this call did.
    #[inline(always)]
    fn reach(&self, entry: &AtomicU8) -> bool {
        entry.load(Relaxed) == UNSEEN && entry.swap(self.distance, Relaxed) == UNSEEN
    }
}
