//! Partitions of the tiles into disjoint groups, each with its own pattern database. The memory
//! budget decides which partition a search uses.

use std::array::from_fn;
use std::sync::Arc;

use crate::puzzles::tiles::pattern::{self, Address, Pattern, PatternLayouts};
use crate::puzzles::tiles::ranking::Ranking;
use crate::puzzles::tiles::shape::Shape;
use crate::puzzles::tiles::sliding::Sliding;
use crate::search::{ChildBatch, LEVEL_CAPACITY};
use crate::simd::{Simd, dispatch};
use crate::{Node, PatternDatabase, sorting};

/// A memo has a byte for each group.
const MOST_GROUPS: usize = 8;
/// The size of the groups in the smallest partition. It leaves at most six groups.
const FEWEST_TILES: usize = 4;
/// This many entries are prefetched before the first is read.
const LOOKUPS_AT_ONCE: usize = 64;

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
    /// A rule's memo has a byte for each group, which holds the bound from its table.
    groups: Vec<PatternDatabase<P, Pattern>>,
    views: [GroupsInView; 2],
}

/// The lower bound: the sum of a memo's bytes. No board needs 256 moves.
#[inline(always)]
pub fn distance(memo: u64) -> u32 {
    (memo.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
}

#[inline(always)]
fn with_bound(memo: u64, group: u8, bound: u8) -> u64 {
    memo & !(0xff_u64.wrapping_shl(8 * u32::from(group)))
        | u64::from(bound).wrapping_shl(8 * u32::from(group))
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

    /// The one group whose bound a move can change.
    #[inline(always)]
    fn moved_group<P: Sliding>(&self, parent: &P::State, child: &P::State) -> u8 {
        self.group_of[P::moved_tile(parent, child) % 32] % MOST_GROUPS as u8
    }
}

impl<P: Sliding> Partition<P> {
    fn new(shape: &Shape, groups: &[Vec<u8>], layouts: &Arc<PatternLayouts>) -> Self {
        let views = [
            GroupsInView::new::<P>(shape, groups, &|place| place),
            GroupsInView::new::<P>(shape, groups, &|place| shape.mirrored(place)),
        ];
        let mut partition = Self { budget: 0, groups: Vec::new(), views };
        let mut largest = 0;
        for tiles in groups {
            let pattern = Pattern::new::<P>(tiles, layouts);
            let size = pattern.entries() as u64;
            partition.groups.push(PatternDatabase::from_graph(pattern));
            partition.budget += size;
            largest = size.max(largest);
        }
        // A build takes two more bytes for each entry, and may exceed the budget by half. The usual
        // 15-puzzle's budgets count the tables alone, and its flipped forms get the same tables.
        if !shape.is_like_usual_15() {
            let peak = partition.budget + 2 * largest + layouts.bytes(groups[0].len());
            partition.budget = partition.budget.max(peak * 2 / 3);
        }
        partition
    }

    fn bound(&self, group: u8, node: &Node<P>, view: View) -> u8 {
        let table = &self.groups[usize::from(group)];
        let ranking = &self.views[view as usize].rankings[usize::from(group)];
        let address =
            Address::of(ranking.placement::<P>(node.state), table.abstraction().largest_regions());
        address.bound_in(table.entry(node, address.index as usize) as u8)
    }

    pub fn memo(&self, node: &Node<P>, view: View) -> u64 {
        let groups = 0..self.groups.len() as u8;
        groups.fold(0, |memo, group| with_bound(memo, group, self.bound(group, node, view)))
    }

    pub fn memo_after(&self, parent: &Node<P>, child: &Node<P>, view: View) -> u64 {
        let group = self.views[view as usize].moved_group::<P>(parent.state, child.state);
        with_bound(parent.memo, group, self.bound(group, child, view))
    }

    #[inline(never)]
    pub fn memos_after(
        &self,
        batch: &ChildBatch<P>,
        memos: &mut [u64; LEVEL_CAPACITY],
        view: View,
    ) {
        let mut tables = [(&[][..], &[][..]); MOST_GROUPS];
        for (slices, table) in tables.iter_mut().zip(&self.groups) {
            *slices = (table.entries(&batch.first), table.abstraction().largest_regions());
        }
        let groups = &self.views[view as usize];
        let mut lookups = [(Address::default(), 0); LOOKUPS_AT_ONCE];
        dispatch!(|s| for children in batch.indices.chunks(LOOKUPS_AT_ONCE) {
            for (&child, lookup) in children.iter().zip(&mut lookups) {
                let (before, board) = batch.states(child);
                let group = groups.moved_group::<P>(before, board);
                let (entries, largest_regions) = tables[usize::from(group)];
                let placement = groups.rankings[usize::from(group)].placement_on::<P, _>(s, board);
                let address = Address::of(placement, largest_regions);
                s.prefetch_far(entries.as_ptr().wrapping_add(address.index as usize));
                *lookup = (address, group);
            }
            for (&child, &(address, group)) in children.iter().zip(&lookups) {
                let entry = tables[usize::from(group) % MOST_GROUPS].0[address.index as usize];
                memos[usize::from(child) % LEVEL_CAPACITY] =
                    with_bound(batch.parent_memo(child), group, address.bound_in(entry));
            }
        })
    }
}
