//! The nodes of a best-first search: a list in the order of their discovery, and a hash table that finds
//! a position in it. A node takes 16 bytes in the list, and 5 to 11 in a large hash table.

use anyhow::Result;

use crate::search::hash::hash;
use crate::search::memory::{self, Reservation};
use crate::search::moves::Move;
use crate::simd::{Portable, Simd};

/// A node's index in the list. The start is 0.
pub type NodeId = u32;

const FEWEST_SLOTS: usize = 1 << 8;
/// A hash table below this size is kept emptier, which saves probes and costs little memory.
const FEW_SLOTS: usize = 1 << 21;
/// A slot must have room for a [`NodeId`].
const MOST_SLOTS: usize = 1 << 31;
/// While the hash table is rebuilt, slots are prefetched this many nodes ahead.
const PREFETCH_DISTANCE: usize = 16;

#[derive(Clone, Copy)]
pub struct Record {
    /// The position itself if it fits, and otherwise its hash.
    pub key: u64,
    pub parent: NodeId,
    /// The fewest moves in which the position has been reached.
    pub depth: u8,
    pub played: Move,
    /// The rule that is credited with this node, for as long as it is not expanded.
    pub cut_by: Option<u8>,
}

pub struct NodeTable {
    pub records: Vec<Record>,
    /// Open addressing with linear probing. An empty slot is 0. Another holds a node's id plus one in
    /// its low bits, and bits of the node's hash in the rest, which saves most reads of the list.
    slots: Vec<u32>,
    budget: u64,
    /// The bytes of a node in the list, with those of its position if that is stored elsewhere.
    bytes_per_node: u64,
    /// What the search itself holds, such as its open list. It counts toward the budget.
    pub other_bytes: u64,
    reservation: Reservation,
}

impl NodeTable {
    pub fn new(budget: u64, bytes_per_position: usize) -> Self {
        Self {
            records: Vec::new(),
            slots: vec![0; FEWEST_SLOTS],
            budget,
            bytes_per_node: (size_of::<Record>() + bytes_per_position) as u64,
            other_bytes: 0,
            reservation: Reservation::default(),
        }
    }

    /// No more nodes than this can fit into the budget.
    pub fn most_nodes(&self) -> usize {
        (self.budget / self.bytes_per_node) as usize
    }

    /// Makes room for `more` nodes, or returns false if they would exceed the budget. It is an error if
    /// the machine has no room.
    #[inline]
    pub fn make_room(&mut self, more: usize) -> Result<bool> {
        let count = self.records.len() + more;
        // At most three quarters of the slots are in use.
        let needed = count + count.div_ceil(3);
        let wanted = (4 * count).min(FEW_SLOTS).min(self.budget as usize / 64);
        let slots = self.slots.len().max(needed.max(wanted).next_power_of_two());
        let bytes = count as u64 * self.bytes_per_node + 4 * slots as u64 + self.other_bytes;
        if bytes > self.budget || slots > MOST_SLOTS {
            return Ok(false);
        }
        self.reservation.raise_to(bytes)?;
        let most = self.most_nodes();
        memory::reserve(&mut self.records, more, most)?;
        if slots > self.slots.len() {
            self.rebuild(slots)?;
        }
        Ok(true)
    }

    /// The old slots are freed first, since the list holds all that the new ones need.
    #[cold]
    fn rebuild(&mut self, slots: usize) -> Result<()> {
        self.slots = Vec::new();
        self.slots = bytemuck::try_zeroed_vec(slots).map_err(|()| memory::no_room_to_search())?;
        memory::prefer_huge_pages(&mut self.slots);
        for id in 0..self.records.len() {
            if let Some(later) = self.records.get(id + PREFETCH_DISTANCE) {
                self.prefetch(later.key);
            }
            let (slot, tag) = self.probe(self.records[id].key, |_| false);
            self.slots[slot] = tag | (id as u32 + 1);
        }
        Ok(())
    }

    /// The slot at which the probes for a key start, and the high bits of that key's slot.
    #[inline(always)]
    fn home_and_tag(&self, key: u64) -> (usize, u32) {
        let hash = hash(&key);
        let mask = self.slots.len() - 1;
        (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32))
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        Portable.prefetch(&self.slots[self.home_and_tag(key).0]);
    }

    /// Prefetches the record that probably has this key, if there is one.
    #[inline(always)]
    pub fn prefetch_record(&self, key: u64) {
        let (slot, tag) = self.home_and_tag(key);
        let id = (self.slots[slot] ^ tag).wrapping_sub(1) as usize;
        Portable.prefetch_far(self.records.as_ptr().wrapping_add(id.min(self.records.len())));
    }

    /// Returns the slot of the node that `is_wanted` accepts, or else the empty slot where the key
    /// belongs. The second value is the key's tag.
    #[inline(always)]
    fn probe(&self, key: u64, is_wanted: impl Fn(NodeId) -> bool) -> (usize, u32) {
        let (mut slot, tag) = self.home_and_tag(key);
        let mask = self.slots.len() - 1;
        loop {
            let entry = self.slots[slot];
            if entry == 0 || entry & !(mask as u32) == tag && is_wanted((entry ^ tag) - 1) {
                return (slot, tag);
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Returns the node with this record's position, or else adds the record and returns `None`.
    /// `is_same` tells positions with the same key apart. There must be [room](Self::make_room).
    #[inline(always)]
    pub fn find_or_add(
        &mut self,
        record: Record,
        is_same: impl Fn(NodeId) -> bool,
    ) -> Option<NodeId> {
        let key = record.key;
        let (slot, tag) = self.probe(key, |id| self.records[id as usize].key == key && is_same(id));
        if self.slots[slot] != 0 {
            return Some((self.slots[slot] ^ tag) - 1);
        }
        self.records.push(record);
        self.slots[slot] = tag | self.records.len() as u32;
        None
    }

    /// Removes the nodes from `first` on, except those in `kept`, which are numbered anew from `first`.
    /// None of them may be the parent of another.
    pub fn keep_only(&mut self, first: NodeId, kept: &[NodeId]) {
        let kept = Vec::from_iter(kept.iter().map(|&id| self.records[id as usize]));
        // Emptying slots in the reverse of the order in which they were filled leaves no gap in the
        // probes of the other nodes.
        for id in (first..self.records.len() as NodeId).rev() {
            let (slot, _) = self.probe(self.records[id as usize].key, |found| found == id);
            self.slots[slot] = 0;
        }
        self.records.truncate(first as usize);
        for record in kept {
            self.find_or_add(record, |_| false);
        }
    }

    /// The moves from the start to a node.
    pub fn path_to(&self, mut id: NodeId) -> Vec<Move> {
        let mut moves = Vec::new();
        while id != 0 {
            let Record { parent, played, .. } = self.records[id as usize];
            moves.push(played);
            id = parent;
        }
        moves.reverse();
        moves
    }
}
