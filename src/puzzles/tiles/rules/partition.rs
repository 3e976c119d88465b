//! Partitions of the tiles into disjoint groups, each with its own pattern database. The memory
//! budget decides which partition a search uses.

use std::sync::Arc;

use crate::puzzles::tiles::pattern::{self, Pattern, PatternLayouts};
use crate::puzzles::tiles::shape::Shape;
use crate::puzzles::tiles::sliding::Sliding;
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
    groups: Vec<TileGroup<P>>,
    /// The index of each tile's group.
    group_of: [u8; 32],
}

/// One group's pattern database. A rule's memo has a field for each group, and this group's is
/// `memo >> shift & mask`.
struct TileGroup<P: Sliding> {
    table: PatternDatabase<P, Pattern>,
    shift: u32,
    mask: u64,
}

impl<P: Sliding> Partition<P> {
    /// Whether a memo's fields are table indices. That leaves the lookups to a short loop, in which
    /// they overlap. The indices of a larger board do not fit, so its fields are the tables' entries.
    const HOLDS_INDICES: bool = P::MOST_SIDE <= 4;

    fn new(shape: &Shape, groups: &[Vec<u8>], layouts: &Arc<PatternLayouts>) -> Self {
        let mut partition = Self { budget: 0, groups: Vec::new(), group_of: [0; 32] };
        let mut shift = 0;
        let mut largest = 0;
        for (index, tiles) in groups.iter().enumerate() {
            let pattern = Pattern::new(tiles, layouts);
            let size = pattern.entries() as u64;
            let values = if Self::HOLDS_INDICES { size.next_power_of_two() } else { 256 };
            let table = PatternDatabase::from_graph(pattern);
            partition.groups.push(TileGroup { table, shift, mask: values - 1 });
            partition.budget += size;
            largest = size.max(largest);
            shift += values.ilog2();
            for &tile in tiles {
                partition.group_of[usize::from(tile)] = index as u8;
            }
        }
        assert!(shift <= u64::BITS, "the fields must fit into a memo");
        // A build takes two more bytes for each entry, and may exceed the budget by half. The usual
        // 15-puzzle's budgets count the tables alone, and its flipped forms get the same tables.
        if !shape.is_like_usual_15() {
            let peak = partition.budget + 2 * largest + layouts.bytes(groups[0].len());
            partition.budget = partition.budget.max(peak * 2 / 3);
        }
        partition
    }

    /// The memo of the board whose tiles are at these places.
    pub fn memo(&self, node: &Node<P>, place_of: impl Fn(usize) -> usize) -> u64 {
        self.groups.iter().map(|group| Self::field(group, node, &place_of)).sum()
    }

    /// Updates a memo after a move of this tile. Only the field of its group changes.
    #[inline(always)]
    pub fn memo_after(
        &self,
        before: u64,
        tile: usize,
        node: &Node<P>,
        place_of: impl Fn(usize) -> usize,
    ) -> u64 {
        let group = &self.groups[usize::from(self.group_of[tile % 32])];
        before & !(group.mask << group.shift) | Self::field(group, node, place_of)
    }

    #[inline(always)]
    fn field(group: &TileGroup<P>, node: &Node<P>, place_of: impl Fn(usize) -> usize) -> u64 {
        let index = group.table.abstraction().rank::<P>(place_of);
        let value =
            if Self::HOLDS_INDICES { index as u64 } else { group.table.entry(node, index).into() };
        value << group.shift
    }

    /// The lower bound: the sum of the table entries that the node's memo stands for.
    #[inline(always)]
    pub fn distance(&self, node: &Node<P>) -> u32 {
        if !Self::HOLDS_INDICES {
            return node.memo.to_le_bytes().into_iter().map(u32::from).sum();
        }
        let mut sum = 0;
        for TileGroup { table, shift, mask } in &self.groups {
            sum += table.entry(node, (node.memo >> shift & mask) as usize);
        }
        sum
    }
}
