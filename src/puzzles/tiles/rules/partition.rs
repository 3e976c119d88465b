//! Partitions of the tiles into disjoint groups, each with its own pattern database. The memory
//! budget decides which partition a search uses.

use std::array::from_fn;

use super::manhattan;
use crate::puzzles::tiles::entry::{Address, Addressing};
use crate::puzzles::tiles::pattern::{self, Pattern};
use crate::puzzles::tiles::pattern_build;
use crate::puzzles::tiles::ranking::Ranking;
use crate::puzzles::tiles::shape::Shape;
use crate::puzzles::tiles::sliding::Sliding;
use crate::search::{ChildBatch, LEVEL_CAPACITY};
use crate::simd::{Simd, dispatch};
use crate::{Node, PatternDatabase, sorting};

/// A memo has a byte for each group's excess, and the Manhattan distance in its top byte.
const MANHATTAN_SHIFT: u32 = 56;
/// An upper limit on the groups, as a power of two.
const MOST_GROUPS: usize = 8;
/// The size of the groups in the smallest partition. It leaves at most six groups.
const FEWEST_TILES: usize = 4;
/// This many entries are prefetched before the first is read.
const LOOKUPS_AT_ONCE: usize = 64;

/// Its tables fit the default budget only if they are packed.
const PACKED_PARTITION: &[&[u8]] = &[&[1, 2, 3, 4, 5, 6, 7], &[8, 9, 10, 11, 13, 14, 15], &[12]];

/// The partitions of the 15-puzzle, from the smallest tables to the largest. Groups are compact
/// because neighboring tiles get in each other's way most, which gives higher bounds.
const PARTITIONS_OF_15: &[&[&[u8]]] = &[
    &[&[1, 2, 3, 6, 7], &[4, 5, 8, 9, 12], &[10, 11, 13, 14, 15]],
    &[&[1, 2, 3], &[4, 5, 8, 9, 12, 13], &[6, 7, 10, 11, 14, 15]],
    PACKED_PARTITION,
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
        let mut choices = choices(shape);
        if puzzle.is_small() {
            choices.truncate(1);
        }
        Self(choices.iter().map(|groups| Partition::new(shape, groups)).collect())
    }

    /// The largest partition that `memory` bytes allow, or the smallest if they allow none.
    #[inline(always)]
    pub fn within(&self, memory: u64) -> &Partition<P> {
        self.0.iter().rfind(|partition| partition.budget <= memory).unwrap_or(&self.0[0])
    }
}

fn database<P: Sliding>(pattern: Pattern) -> PatternDatabase<P, Pattern> {
    let build =
        |puzzle: &P, pattern: &_, name: &_| pattern_build::build(puzzle.shape(), pattern, name);
    PatternDatabase::with_format(pattern, build, Pattern::bound_in)
}

/// The board that is looked up.
#[derive(Clone, Copy)]
pub enum View {
    Direct,
    Mirrored,
}

/// The groups as one [`View`] shows them.
struct GroupsInView {
    /// The index of each tile's group.
    group_of: [u8; 32],
    /// Padded to a fixed length, which saves a bounds check.
    rankings: [Ranking; MOST_GROUPS],
}

pub struct Partition<P: Sliding> {
    /// The least `--memory` with which this partition is used.
    budget: u64,
    groups: Vec<PatternDatabase<P, Pattern>>,
    views: [GroupsInView; 2],
}

/// The lower bound: the sum of a memo's bytes. No board needs 256 moves.
#[inline(always)]
pub fn distance(memo: u64) -> u32 {
    (memo.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
}

#[inline(always)]
fn with_excess(memo: u64, group: u8, excess: u8) -> u64 {
    memo & !(0xff_u64.wrapping_shl(8 * u32::from(group)))
        | u64::from(excess).wrapping_shl(8 * u32::from(group))
}

impl GroupsInView {
    fn new<P: Sliding>(shape: &Shape, groups: &[Vec<u8>], view: &dyn Fn(usize) -> usize) -> Self {
        let rankings =
            from_fn(|index| Ranking::new::<P>(shape, groups.get(index).map_or(&[], |g| g), view));
        let mut group_of = [0; 32];
        for (index, ranking) in (0..).zip(&rankings) {
            ranking.tiles().iter().for_each(|&tile| group_of[usize::from(tile)] = index);
        }
        Self { group_of, rankings }
    }

    /// The one group whose excess a move can change.
    #[inline(always)]
    fn moved_group<P: Sliding>(&self, parent: &P::State, child: &P::State) -> u8 {
        self.group_of[P::moved_tile(parent, child) % 32] % MOST_GROUPS as u8
    }
}

impl<P: Sliding> Partition<P> {
    fn new(shape: &Shape, groups: &[Vec<u8>]) -> Self {
        let views = [
            GroupsInView::new::<P>(shape, groups, &|place| place),
            GroupsInView::new::<P>(shape, groups, &|place| shape.mirrored(place)),
        ];
        let mut partition = Self { budget: 0, groups: Vec::new(), views };
        let mut largest = 0;
        let sizes = PACKED_PARTITION.iter().map(|tiles| tiles.len());
        let is_packed = shape.is_like_usual_15() && groups.iter().map(Vec::len).eq(sizes);
        for tiles in groups {
            let pattern = Pattern::new::<P>(shape, tiles, is_packed);
            let size = pattern.bytes() as u64;
            partition.groups.push(database(pattern));
            partition.budget += size;
            largest = size.max(largest);
        }
        // A build takes up to two more bytes for each entry, and may exceed the budget by half. The usual
        // 15-puzzle's budgets count the tables alone, and its flipped forms get the same tables.
        if !shape.is_like_usual_15() {
            let peak = partition.budget + 2 * largest;
            partition.budget = partition.budget.max(peak * 2 / 3);
        }
        partition
    }

    fn excess(&self, group: u8, node: &Node<P>, view: View) -> u8 {
        let table = &self.groups[usize::from(group)];
        let ranking = &self.views[view as usize].rankings[usize::from(group)];
        let address = table
            .abstraction()
            .addressing(node.puzzle.shape())
            .of(ranking.placement::<P>(node.state));
        address.excess_in(table.entry(node, address.byte as usize) as u8)
    }

    pub fn memo(&self, node: &Node<P>, view: View) -> u64 {
        let groups = 0..self.groups.len() as u8;
        let memo = manhattan::distance(node) << MANHATTAN_SHIFT;
        groups.fold(memo, |memo, group| with_excess(memo, group, self.excess(group, node, view)))
    }

    pub fn memo_after(&self, parent: &Node<P>, child: &Node<P>, view: View) -> u64 {
        let group = self.views[view as usize].moved_group::<P>(parent.state, child.state);
        let change = manhattan::change(child.puzzle, parent.state, child.state);
        with_excess(
            parent.memo.wrapping_add(change << MANHATTAN_SHIFT),
            group,
            self.excess(group, child, view),
        )
    }

    #[inline(never)]
    pub fn memos_after(
        &self,
        batch: &ChildBatch<P>,
        memos: &mut [u64; LEVEL_CAPACITY],
        view: View,
    ) {
        let mut tables = [(&[][..], Addressing::default()); MOST_GROUPS];
        for (slices, table) in tables.iter_mut().zip(&self.groups) {
            *slices = (
                table.entries(&batch.first),
                table.abstraction().addressing(batch.first.puzzle.shape()),
            );
        }
        let groups = &self.views[view as usize];
        let mut lookups = [(Address::default(), 0, 0); LOOKUPS_AT_ONCE];
        dispatch!(|s| for children in batch.indices.chunks(LOOKUPS_AT_ONCE) {
            for (&child, lookup) in children.iter().zip(&mut lookups) {
                let (before, board) = batch.states(child);
                let group = groups.moved_group::<P>(before, board);
                let (entries, addressing) = tables[usize::from(group)];
                let placement = groups.rankings[usize::from(group)].placement_on::<P, _>(s, board);
                let address = addressing.of(placement);
                s.prefetch_far(entries.as_ptr().wrapping_add(address.byte as usize));
                *lookup =
                    (address, group, manhattan::change(batch.first.puzzle, before, board) as u8);
            }
            for (&child, &(address, group, change)) in children.iter().zip(&lookups) {
                let byte = tables[usize::from(group) % MOST_GROUPS].0[address.byte as usize];
                let memo =
                    batch.parent_memo(child).wrapping_add(u64::from(change) << MANHATTAN_SHIFT);
                memos[usize::from(child) % LEVEL_CAPACITY] =
                    with_excess(memo, group, address.excess_in(byte));
            }
        })
    }
}
