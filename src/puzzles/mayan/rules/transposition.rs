//! A board that has been searched need not be searched again.
//!
//! Entries hold the whole board, so a hash collision can cost a cut but never an answer. Each
//! thread keeps its table between searches, and a stamp makes old entries stale for free.

use std::cell::Cell;

use super::{Context, MayanRule, View};
use crate::search::{Meter, Rule};
use crate::simd::{Bytes, Simd};

pub struct Transposition;

const LAST_STAMP: u32 = (1 << 24) - 1;

thread_local! {
    /// The entries and the stamp of this thread's last search.
    static SPARE: Cell<(Vec<Bytes>, u32)> = const { Cell::new((Vec::new(), 0)) };
}

#[derive(Default)]
pub struct Table {
    entries: Vec<Bytes>,
    shift: u32,
    stamp: u32,
    stamp_bytes: Bytes,
}

impl Drop for Table {
    fn drop(&mut self) {
        if !self.entries.is_empty() {
            SPARE.set((std::mem::take(&mut self.entries), self.stamp));
        }
    }
}

/// From 32 KiB for three moves to 128 MiB. A search uses only its own share of a larger table,
/// so that its node count does not depend on what the thread solved before.
fn index_bits(limit: u32) -> u32 {
    (2 * limit + 3).clamp(10, 22)
}

impl MayanRule for Transposition {
    const RULE: Rule = Rule::new(
        "transposition",
        "A board already searched with as many moves left.",
        "If a solution went on from here, the same moves would finish the earlier visit too, \
         and that solution would be shorter or come first in move order.",
    );
    type Memo = ();
    type Store = Table;

    fn open_store(limit: u32, meter: &mut Meter) -> Table {
        let (mut entries, mut stamp) = SPARE.take();
        let bits = index_bits(limit);
        if entries.len() < 1 << bits || stamp == LAST_STAMP {
            let length = entries.len().max(1 << bits);
            drop(entries);
            (entries, stamp) = (vec![Bytes::ZERO; length], 0);
            meter.note_table_set_up();
        }
        stamp += 1;
        let [a, b, c, _] = stamp.to_le_bytes().map(|byte| u64::from(byte) << 56);
        Table { entries, shift: 64 - bits, stamp, stamp_bytes: Bytes::from_words([a, b, c, 0]) }
    }

    #[inline(always)]
    fn has_seen<S: Simd>(context: &Context<S>, view: View, table: &mut Table) -> bool {
        // Column 4 goes into the high nibbles of column 3; the unused eighth row takes the rest.
        let s = context.s;
        let last_column = s.and(view.board.far, Bytes::from_words([0, 0, 0, !0]));
        let left = s.and(s.splat(view.left as u8), Bytes::from_words([0, 0, 0, 0xff << 56]));
        let key = s.or(s.or(view.board.near, left), s.shift_left(last_column, [4; 4]));
        let [a, b, c, d] = key.words();
        let hash = (a | b << 4).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ c.wrapping_mul(0xc2b2_ae3d_27d4_eb4f)
            ^ d.wrapping_mul(0xd6e8_feb8_6659_fd93);
        let stamped = s.or(key, table.stamp_bytes);
        let old = std::mem::replace(&mut table.entries[(hash >> table.shift) as usize], stamped);
        s.equal(old, stamped) == !0
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("transposition");
    }
}
