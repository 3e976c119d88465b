//! A transposition table, which cuts boards that were already searched with as many moves left.
//!
//! An entry holds the whole board, so a hash collision can lose a cut but never a solution. Each
//! thread reuses its table's memory from one search to the next. An entry also holds a *stamp* that
//! numbers the search, so old entries never match and the table need not be cleared.

use std::cell::Cell;

use anyhow::Result;
use memmap2::MmapMut;

use crate::puzzles::mayan::hooks::{BoardView, MayanContext, MayanRule};
use crate::search::clock::note_wait;
use crate::search::{About, Query, Setting, memory};
use crate::simd::{Bytes, Simd};

pub struct Transposition;

const LAST_STAMP: u32 = (1 << 24) - 1;

thread_local! {
    /// The memory and the stamp of this thread's last search.
    static SPARE_MEMORY: Cell<Option<UsedMemory>> = const { Cell::new(None) };
}

struct UsedMemory {
    memory: MmapMut,
    /// The highest stamp that any entry in it can have.
    stamp: u32,
}

/// The part of the table that holds the boards with one particular number of moves left.
#[derive(Clone, Copy, Default)]
struct Region {
    /// The index of its first entry.
    start: u32,
    /// How far to shift a hash right to get an index within the region.
    shift: u32,
}

#[derive(Default)]
pub struct SeenBoards {
    memory: Option<MmapMut>,
    regions: [Region; 32],
    stamp: u32,
    /// The stamp, placed in the unused eighth row of the first three columns.
    stamp_bytes: Bytes,
}

impl Drop for SeenBoards {
    fn drop(&mut self) {
        if let Some(memory) = self.memory.take() {
            SPARE_MEMORY.set(Some(UsedMemory { memory, stamp: self.stamp }));
        }
    }
}

/// The base-2 logarithm of the number of entries in the region for `moves_left`. `bytes` is the
/// size that the user asked for, if any.
///
/// The result does not depend on how much memory the thread has kept, so node counts do not depend
/// on earlier searches.
fn index_bits(limit: u32, moves_left: u32, bytes: Option<u64>) -> u32 {
    // Few boards lie near the start, so those regions can be small.
    let capped = |bits: u32, moves_left: u32| bits.min(2 + 4 * (limit - moves_left));
    let Some(bytes) = bytes else {
        // Near the end a hit saves less time than a cache miss costs, so those are small too.
        let most_bits = if limit <= 12 { 20 } else { 18 };
        return capped((5 + 3 * moves_left).min(2 * limit + 1).min(most_bits), moves_left);
    };
    let table_bytes = |bits| -> u64 {
        (1..=limit).map(|moves_left| (size_of::<Bytes>() as u64) << capped(bits, moves_left)).sum()
    };
    let most_bits = (1..=26).rfind(|&bits| table_bytes(bits) <= bytes).unwrap_or(1);
    capped(most_bits, moves_left)
}

impl MayanRule for Transposition {
    const ABOUT: About = About::new(
        "transposition",
        "Cuts a board that was already searched with the same number of moves left.",
        "Any moves that solve the board now would also have solved it at the earlier visit. \
         That solution would be shorter, or come earlier in move order.",
    )
    .known_as("Transposition table (Reinefeld and Marsland, 1994)")
    .stateful();
    /// The byte offset of the board's entry in the table.
    type Memo = usize;
    type Store = SeenBoards;

    fn open_store(query: &Query, limit: u32) -> Result<SeenBoards> {
        let mut table = SeenBoards::default();
        let mut length = 0;
        for moves_left in 1..=limit {
            let bits =
                index_bits(limit, moves_left, query.settings.given_whole(&Setting::TRANSPOSITION));
            table.regions[moves_left as usize] = Region { start: length, shift: 64 - bits };
            length += 1 << bits;
        }
        let bytes = length.max(1) as usize * size_of::<Bytes>();
        let spare = SPARE_MEMORY
            .take()
            .filter(|used| used.memory.len() >= bytes && used.stamp < LAST_STAMP);
        let UsedMemory { memory, stamp } = match spare {
            Some(used) => used,
            None => {
                note_wait();
                UsedMemory { memory: memory::touched(bytes)?, stamp: 0 }
            }
        };
        table.memory = Some(memory);
        table.stamp = stamp + 1;
        let [a, b, c, _] = table.stamp.to_le_bytes().map(|byte| u64::from(byte) << 56);
        table.stamp_bytes = Bytes::from_words([a, b, c, 0]);
        Ok(table)
    }

    #[inline(always)]
    fn prefetch<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        offset: &mut usize,
        table: &SeenBoards,
    ) {
        let [a, b, c, d, e] = view.board.columns();
        let hash = (a | b << 4).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ c.wrapping_mul(0xc2b2_ae3d_27d4_eb4f)
            ^ (d | e << 4).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let Region { start, shift } = table.regions[view.moves_left as usize % 32];
        *offset = (start as usize + (hash >> shift) as usize) * size_of::<Bytes>();
        context.s.prefetch(&table.memory.as_ref().expect("an open table")[*offset]);
    }

    #[inline(always)]
    fn has_seen<S: Simd>(
        context: &MayanContext<S>,
        view: BoardView,
        &offset: &usize,
        table: &mut SeenBoards,
    ) -> bool {
        // Pack the board into one vector: column 4 goes into the high nibbles of column 3, and the
        // stamp into the unused eighth row.
        let s = context.s;
        let last_column = s.and(view.board.right_cells, Bytes::from_words([0, 0, 0, !0]));
        let key =
            s.or(s.or(view.board.left_cells, s.shift_left(last_column, [4; 4])), table.stamp_bytes);
        let memory = table.memory.as_mut().expect("an open table");
        let entry = bytemuck::from_bytes_mut(&mut memory[offset..offset + size_of::<Bytes>()]);
        s.equal(std::mem::replace(entry, key), key) == !0
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("transposition");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn using_an_open_table_causes_no_page_faults() {
        use super::*;
        use crate::search::{Goal, RuleSet};

        let page_faults = || {
            let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
            status.rsplit(") ").next().unwrap().split(' ').nth(7).unwrap().parse::<u64>().unwrap()
        };
        let mut table =
            Transposition::open_store(&Query::new(Goal::Exact, None, RuleSet::NONE), 30).unwrap();
        let before = page_faults();
        table.memory.as_mut().unwrap().fill(1);
        assert!(page_faults() - before < 20);
    }
}
