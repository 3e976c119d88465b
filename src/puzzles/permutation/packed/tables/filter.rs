//! Builds a Bloom filter of the symmetry classes within a radius of the goal. All bits of a class
//! are in one word, so a lookup reads one cache line.
//!
//! The build needs no list of the classes. It searches depth first from the few that [`Growth`]
//! lists. That reaches every class: if a path is the first shortest one to its class, so is each of
//! its prefixes, and move pruning passes it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::super::derived::Derived;
use super::super::state::Colors;
use super::super::symmetries::word_of;
use super::growth::{Growth, MovePruning};
use crate::search::tables::cache::Stored;
use crate::search::{Move, Puzzle, memory};
use crate::simd::{Simd, dispatch};

/// The positions whose words are fetched together.
const BATCH: usize = 256;
/// The build is split into about this many tasks.
const TASKS: usize = 256;

/// Runs each task below a number, on one thread or on all.
pub type RunTasks<'a> = &'a dyn Fn(usize, &(dyn Fn(usize) + Sync));

pub fn on_this_thread(tasks: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..tasks).for_each(work);
}

/// Three bits suit the 3 to 16 bits of filter that a class gets.
#[inline(always)]
pub fn bits_of(key: u64) -> u64 {
    1 << (key % 64) | 1 << (key / 64 % 64) | 1 << (key / 4096 % 64)
}

pub fn build<C: Colors>(
    derived: &Derived<C>,
    growth: &Growth,
    radius: usize,
    bytes: usize,
    run_tasks: RunTasks,
) -> Result<Stored> {
    memory::check_room(bytes)?;
    let mut stored = Stored::new(bytes)?;
    let words = memory::as_atomic(&mut stored.entries);
    let listed = Vec::from_iter(growth.paths.iter().take(radius + 1).flatten());
    let tasks = Vec::from_iter(listed.chunks(listed.len().div_ceil(TASKS)));
    run_tasks(tasks.len(), &|task| {
        let mut writer = FilterWriter {
            derived,
            words,
            waiting: vec![derived.model.goal; BATCH],
            count: 0,
            keys: Vec::new(),
        };
        for path in tasks[task] {
            let is_outermost = path.len() + 1 == growth.paths.len();
            let radius = if is_outermost { radius } else { path.len() };
            dispatch!(|s| writer.add_subtree(s, path, radius));
        }
        writer.add_waiting();
        writer.set_bits();
    });
    Ok(stored)
}

struct FilterWriter<'a, C> {
    derived: &'a Derived<C>,
    words: &'a [AtomicU64],
    /// Its first `count` positions are yet to be hashed.
    waiting: Vec<C>,
    count: usize,
    /// The keys whose words are being fetched.
    keys: Vec<u64>,
}

impl<C: Colors> FilterWriter<'_, C> {
    /// Adds the end of a path, and of each extension of it up to `radius` moves.
    #[inline(always)]
    fn add_subtree(&mut self, s: impl Simd, root: &[Move], radius: usize) {
        let model = &self.derived.model;
        let pruning = MovePruning::new(self.derived);
        let mut path = root.to_vec();
        let mut state = model.after(root);
        *self.next_slot() = state;
        if root.len() == radius {
            return;
        }
        let mut automaton_state = pruning.state_after(root);
        let mut stack = Vec::new();
        loop {
            let open = pruning.open_moves(&path, automaton_state);
            for played in open {
                model.play_into(s, &state, played, self.next_slot());
            }
            if path.len() + 1 < radius {
                stack.push((state, automaton_state, open));
            }
            // Go on to the next node that has children within the radius.
            let (parent, parent_state, played) = loop {
                let Some((parent, parent_state, open)) = stack.last_mut() else { return };
                match open.next() {
                    Some(played) => break (*parent, *parent_state, played),
                    None => stack.pop(),
                };
            };
            path.truncate(root.len() + stack.len() - 1);
            path.push(played);
            model.play_into(s, &parent, played, &mut state);
            automaton_state = pruning.automaton.after(parent_state, played);
        }
    }

    #[inline(always)]
    fn next_slot(&mut self) -> &mut C {
        if self.count == BATCH {
            self.add_waiting();
        }
        self.count += 1;
        &mut self.waiting[self.count - 1]
    }

    /// Starts to fetch the words of the waiting positions. Their bits are set a batch later.
    #[inline(never)]
    fn add_waiting(&mut self) {
        let mut keys = vec![0; std::mem::take(&mut self.count)];
        let indices: [u16; BATCH] = std::array::from_fn(|index| index as u16);
        let words = std::ptr::from_ref(self.words) as *const [u64];
        self.derived.symmetries().class_keys(
            &self.waiting,
            &indices[..keys.len()],
            words,
            &mut keys,
        );
        self.set_bits();
        self.keys = keys;
    }

    fn set_bits(&self) {
        for &key in &self.keys {
            self.words[word_of(key, self.words.len())].fetch_or(bits_of(key), Relaxed);
        }
    }
}
