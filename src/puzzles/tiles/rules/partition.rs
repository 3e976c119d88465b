//! Partitions of the tiles into disjoint groups, each with its own pattern database. The memory
//! budget decides which partition a search uses.

use std::sync::Arc;

use crate::puzzles::tiles::pattern::{self, Pattern, PatternLayouts};
use crate::puzzles::tiles::shape::Shape;
use crate::puzzles::tiles::sliding::Sliding;
use crate::search::{ChildBatch, LEVEL_CAPACITY};
use crate::simd::{Portable, Simd};
use crate::{Node, PatternDatabase, sorting};

/// The shortest iteration for which a quick query reads the tables. Without them, a shorter one takes
/// well under a millisecond.
pub const TABLES_FROM: u32 = 32;

/// The size of the groups in the smallest partition. It leaves at most six groups, and a memo has
/// room for eight.
const FEWEST_TILES: usize = 4;

/// The partitions of the 15-puzzle, from the smallest tables to the largest. Groups are compact
/// because neighboring tiles get in each other's way most, which gives higher bounds.
const PARTITIONS_OF_15: &[&[&[u8]]] = &[
    &[&[1, 2, 3, 6, 7], &[4, 5, 8, 9, 12], &[10, 11, 13, 14, 15]],
    &[&[1, 2, 3], &[4, 5, 8, 9, 12, 13], &[6, 7, 10, 11, 14, 15]],
    &[&[1, 2, 3, 4, 5, 6, 7], &[8, 12], &[9, 10, 11, 13, 14, 15]],
    &[&[1, 2, 3, 4, 5, 6, 7], &[8, 9, 10, 11, 12, 13, 14, 15]],
];

/// The tiles of each group, for each partition from the smallest tables to the largest.
fn choices(shape: &Shape) -> Vec<Vec<Vec<u8>>> {
    if shape.places() <= 9 {
        return vec![vec![shape.tiles().map(|tile| tile as u8).collect()]];
    }
    if shape.is_like_usual_15() {
        // The exclusive or flips the board so that place 0 lands on the blank's corner.
        let group = |tiles: &&[u8]| tiles.iter().map(|tile| tile ^ shape.blank as u8).collect();
        return PARTITIONS_OF_15.iter().map(|groups| groups.iter().map(group).collect()).collect();
    }
    // Consecutive tiles of this order form compact groups. It runs along bands of two rows, in
    // alternating directions.
    let mut tiles = Vec::from_iter(shape.tiles().map(|tile| tile as u8));
    sorting::by_key(&mut tiles, |&tile| {
        let band = shape.row(tile.into()) / 2;
        let column = shape.column(tile.into());
        (band, if band.is_multiple_of(2) { column } else { shape.columns - column })
    });
    let sizes = FEWEST_TILES..=pattern::most_tiles(shape);
    sizes.map(|size| tiles.chunks(size).map(<[u8]>::to_vec).collect()).collect()
}

pub struct Partitions<P: Sliding>(Vec<Partition<P>>);

impl<P: Sliding> Partitions<P> {
    pub fn new(puzzle: &P) -> Self {
        let shape = puzzle.shape();
        let layouts = PatternLayouts::new(shape);
        let mut choices = choices(shape);
        if puzzle.is_small() {
            choices.truncate(1);
        }
        Self(choices.iter().map(|groups| Partition::new(shape, groups, &layouts)).collect())
    }

    /// The largest partition that `memory` bytes allow, or the smallest if they allow none.
    #[inline(always)]
    pub fn within(&self, memory: u64) -> &Partition<P> {
        self.0.iter().rfind(|partition| partition.budget <= memory).unwrap_or(&self.0[0])
    }
}

pub struct Partition<P: Sliding> {
    /// The least `--memory` with which this partition is used.
    budget: u64,
    /// A rule's memo has a byte for each group, which holds its table's entry.
    groups: Vec<PatternDatabase<P, Pattern>>,
    /// The index of each tile's group.
    group_of: [u8; 32],
}

/// The lower bound: the sum of a memo's bytes. No board needs 256 moves.
#[inline(always)]
pub fn distance(memo: u64) -> u32 {
    (memo.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
}

#[inline(always)]
fn with_entry(memo: u64, group: u8, entry: u8) -> u64 {
    memo & !(0xff_u64.wrapping_shl(8 * u32::from(group)))
        | u64::from(entry).wrapping_shl(8 * u32::from(group))
}

/// A `view` maps places and tiles to those of the board that is looked up: the board itself or its
/// reflection.
impl<P: Sliding> Partition<P> {
    fn new(shape: &Shape, groups: &[Vec<u8>], layouts: &Arc<PatternLayouts>) -> Self {
        let mut partition = Self { budget: 0, groups: Vec::new(), group_of: [0; 32] };
        let mut largest = 0;
        for (index, tiles) in groups.iter().enumerate() {
            let pattern = Pattern::new(tiles, layouts);
            let size = pattern.entries() as u64;
            partition.groups.push(PatternDatabase::from_graph(pattern));
            partition.budget += size;
            largest = size.max(largest);
            for &tile in tiles {
                partition.group_of[usize::from(tile)] = index as u8;
            }
        }
        // A build takes two more bytes for each entry, and may exceed the budget by half. The usual
        // 15-puzzle's budgets count the tables alone, and its flipped forms get the same tables.
        if !shape.is_like_usual_15() {
            let peak = partition.budget + 2 * largest + layouts.bytes(groups[0].len());
            partition.budget = partition.budget.max(peak * 2 / 3);
        }
        partition
    }

    fn entry(&self, group: u8, node: &Node<P>, view: impl Fn(usize) -> usize) -> u8 {
        let table = &self.groups[usize::from(group)];
        let place_of = |tile| view(P::place_of(node.state, view(tile)));
        table.entry(node, table.abstraction().ranking.index::<P>(place_of)) as u8
    }

    pub fn memo(&self, node: &Node<P>, view: impl Fn(usize) -> usize + Copy) -> u64 {
        let groups = 0..self.groups.len() as u8;
        groups.fold(0, |memo, group| with_entry(memo, group, self.entry(group, node, view)))
    }

    /// A move changes the entry of only one group.
    pub fn memo_after(
        &self,
        parent: &Node<P>,
        child: &Node<P>,
        view: impl Fn(usize) -> usize,
    ) -> u64 {
        let group = self.group_of[view(P::moved_tile(parent.state, child.state)) % 32];
        with_entry(parent.memo, group, self.entry(group, child, view))
    }

    #[inline(always)]
    pub fn memos_after(
        &self,
        batch: &ChildBatch<P>,
        memos: &mut [u64; LEVEL_CAPACITY],
        view: impl Fn(usize) -> usize + Copy,
    ) {
        let mut tables = [&[][..]; 8];
        let mut rankings = [self.groups[0].abstraction().ranking; 8];
        for ((entries, ranking), table) in tables.iter_mut().zip(&mut rankings).zip(&self.groups) {
            *entries = table.entries(&batch.first);
            *ranking = table.abstraction().ranking;
            ranking.tiles = ranking.tiles.map(|tile| view(tile.into()) as u8);
        }
        // Until the second loop, a memo holds the index and the group to look up.
        for &child in batch.indices {
            let (before, board) = batch.states(child);
            let group = self.group_of[view(P::moved_tile(before, board)) % 32];
            let ranking = &rankings[usize::from(group % 8)];
            let index = ranking.index::<P>(|tile| view(P::place_of(board, tile)));
            Portable.prefetch_far(tables[usize::from(group % 8)].as_ptr().wrapping_add(index));
            memos[usize::from(child) % LEVEL_CAPACITY] = (index as u64) << 8 | u64::from(group);
        }
        for &child in batch.indices {
            let memo = &mut memos[usize::from(child) % LEVEL_CAPACITY];
            let group = *memo as u8 % 8;
            let entry = tables[usize::from(group)][(*memo >> 8) as usize];
            *memo = with_entry(batch.parent_memo(child), group, entry);
        }
    }
}
