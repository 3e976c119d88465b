//! The abstraction behind the sliding tiles' additive pattern databases.
//!
//! A *pattern* is a group of up to eight tiles. The abstraction keeps only the places of those
//! tiles, and counts only their moves. They divide the other places into connected *regions*. The
//! blank moves at no cost within a region, so building the table tracks only which region it is in.
//!
//! A table index combines two ranks: that of the order in which the tiles appear row by row, and
//! that of the set of places that they occupy. A sideways move keeps the order, so the child's
//! entry lies close to its parent's in memory.

use std::array::from_fn;
use std::sync::{Arc, OnceLock};

use super::shape::{MOST_PLACES, Shape};
use super::sliding::Sliding;
use crate::{AbstractGraph, Abstraction};

const MOST_TILES: usize = 8;
const FACTORIALS: [u32; MOST_TILES + 1] = [1, 1, 2, 6, 24, 120, 720, 5040, 40_320];
/// A board of 16 places has no more pairs of adjacent places, and six tiles have no more sides.
const MOST_MOVES: usize = 24;

/// A set of places, as bits.
type PlaceSet = u32;

/// The most tiles that a pattern can have on this board.
pub fn most_tiles(shape: &Shape) -> usize {
    if shape.places() <= 16 { MOST_TILES } else { MOST_MOVES / 4 }
}

/// The binomial coefficient.
const fn choose(from: usize, count: usize) -> usize {
    if count == 0 {
        1
    } else if from == 0 {
        0
    } else {
        choose(from - 1, count - 1) * from / count
    }
}

/// Entry `[i][n][byte]` is what byte `i` of a set of places adds to the set's rank, when the bytes
/// below it have `n` bits set.
static RANK_PARTS: [[[u32; 256]; MOST_TILES + 1]; 4] = {
    let mut parts = [[[0; 256]; MOST_TILES + 1]; 4];
    let mut row = 0;
    while row < 4 * (MOST_TILES + 1) {
        let position = row % 4;
        let below = row / 4;
        let parts = &mut parts[position][below];
        let mut byte = 1_usize;
        while byte < 256 {
            let top = byte.ilog2() as usize;
            let count = below + byte.count_ones() as usize;
            parts[byte] = parts[byte ^ 1 << top] + choose(8 * position + top, count) as u32;
            byte += 1;
        }
        row += 1;
    }
    parts
};

/// The position of a set among all sets of its size, in increasing numeric order. Its members must
/// be less than `places`.
#[inline(always)]
fn rank_of_set(set: PlaceSet, places: usize) -> usize {
    let part = |position: usize| {
        let below = (set & ((1 << (8 * position)) - 1)).count_ones() as usize;
        RANK_PARTS[position][below][usize::from(set.to_le_bytes()[position])]
    };
    let high = if places > 16 { part(2) + part(3) } else { 0 };
    (part(0) + part(1) + high) as usize
}

/// Entry `[a][b]` is the change in the order's rank when tile `a` moves forward past tile `b`, both
/// numbered within the pattern. Only the digit of the higher-numbered tile changes, by one.
static PASSING: [[i32; MOST_TILES]; MOST_TILES] = {
    let mut gains = [[0; MOST_TILES]; MOST_TILES];
    let mut entry = 0;
    while entry < MOST_TILES * MOST_TILES {
        let later = entry / MOST_TILES;
        let earlier = entry % MOST_TILES;
        if later > earlier {
            gains[later][earlier] = FACTORIALS[later] as i32;
            gains[earlier][later] = -gains[later][earlier];
        }
        entry += 1;
    }
    gains
};

/// The regions and the possible moves when the pattern's tiles occupy one particular set of places.
struct PatternLayout {
    /// Every move of a tile into a free place, grouped by the region of that place.
    moves: [PatternMove; MOST_MOVES],
    /// The moves into region `r` are `moves[starts[r]..starts[r + 1]]`.
    starts: [u8; 9],
    /// The region of each free place.
    region_of: [u8; MOST_PLACES],
}

/// A move of one of the pattern's tiles into a free place. It is small, since the largest board has
/// millions.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct PatternMove {
    /// The rank of the set of occupied places after the move, times 8, plus the blank's region
    /// then. That is the region of the place that the tile has left.
    set_and_region: u32,
    /// The tile's position in the row-by-row order of the pattern's tiles, before the move.
    from: u8,
    /// Its position in that order after the move.
    to: u8,
}

/// The layout of every set of places, indexed by the set's rank, for each size of set. They are built
/// on first use, and all patterns of a board share them.
pub struct PatternLayouts {
    shape: Shape,
    by_size: [OnceLock<Vec<PatternLayout>>; MOST_TILES + 1],
}

pub struct Pattern {
    pub ranking: Ranking,
    count: usize,
    layouts: Arc<PatternLayouts>,
}

/// What it takes to compute a pattern's table index.
#[derive(Clone, Copy)]
pub struct Ranking {
    /// The pattern's tiles, and then its first tile again, so that loops can have a fixed length.
    pub tiles: [u8; MOST_TILES],
    /// What each tile's digit is worth in the index. It is 0 for the repeats.
    weights: [u32; MOST_TILES],
    /// The number of sets of places that the tiles can occupy.
    sets: usize,
}

impl Ranking {
    /// Computes the table index from the place of each tile. The order is ranked in the factorial
    /// number system: a tile's digit counts the tiles that precede it both in the pattern and on
    /// the board.
    #[inline(always)]
    pub fn index<P: Sliding>(&self, place_of: impl Fn(usize) -> usize) -> usize {
        let mut set: PlaceSet = 0;
        let mut index = 0;
        for (&tile, weight) in self.tiles.iter().zip(&self.weights) {
            let place = place_of(tile.into());
            index += (set & ((1 << place) - 1)).count_ones() * weight;
            set |= 1 << place;
        }
        index as usize + rank_of_set(set, P::MOST_SIDE * P::MOST_SIDE)
    }
}

impl Pattern {
    pub fn new(members: &[u8], layouts: &Arc<PatternLayouts>) -> Self {
        let count = members.len();
        let sets = choose(layouts.shape.places(), count);
        let tiles = from_fn(|digit| *members.get(digit).unwrap_or(&members[0]));
        let weights =
            from_fn(|digit| if digit < count { FACTORIALS[digit] * sets as u32 } else { 0 });
        Self { ranking: Ranking { tiles, weights, sets }, count, layouts: layouts.clone() }
    }

    pub fn entries(&self) -> usize {
        self.ranking.sets * FACTORIALS[self.count] as usize
    }

    #[inline(always)]
    fn layouts(&self) -> &[PatternLayout] {
        self.layouts.by_size[self.count].get_or_init(|| self.layouts.build(self.count))
    }
}

fn members(mut set: PlaceSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}

impl PatternLayouts {
    pub fn new(shape: &Shape) -> Arc<Self> {
        Arc::new(Self { shape: shape.clone(), by_size: Default::default() })
    }

    /// The memory that the layouts for patterns of this size take.
    pub fn bytes(&self, size: usize) -> u64 {
        (choose(self.shape.places(), size) * size_of::<PatternLayout>()) as u64
    }

    fn build(&self, size: usize) -> Vec<PatternLayout> {
        let shape = &self.shape;
        let places = 0..shape.places();
        let adjacent = Vec::from_iter(places.clone().map(|place| {
            places
                .clone()
                .filter(|&other| shape.steps(place, other) == 1)
                .map(|other| 1 << other)
                .sum()
        }));
        // Gosper's way to find the next larger number with equally many bits.
        let next = |&set: &PlaceSet| {
            let carried = set + (1 << set.trailing_zeros());
            Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
        };
        let sets =
            std::iter::successors(Some((1 << size) - 1), next).take(choose(places.end, size));
        let regions = Vec::from_iter(sets.clone().map(|set| regions(set, &adjacent)));
        sets.map(|set| layout_of(set, &regions, &adjacent)).collect()
    }
}

/// Returns the region of each place that is not in `set`. Regions are numbered from 0. `adjacent` has
/// the neighbors of each place.
fn regions(set: PlaceSet, adjacent: &[PlaceSet]) -> [u8; MOST_PLACES] {
    let mut region_of = [0; MOST_PLACES];
    let mut unseen = !set & ((1 << adjacent.len()) - 1);
    let mut count = 0;
    while let Some(start) = members(unseen).next() {
        let mut open = 1 << start;
        while let Some(place) = members(open).next() {
            region_of[place] = count;
            unseen ^= 1 << place;
            open = (open | adjacent[place]) & unseen;
        }
        count += 1;
    }
    region_of
}

/// Lists the moves from one set of places. `regions` has the regions of every set, by its rank.
fn layout_of(set: PlaceSet, regions: &[[u8; MOST_PLACES]], adjacent: &[PlaceSet]) -> PatternLayout {
    let region_of = regions[rank_of_set(set, MOST_PLACES)];
    let position = |set: PlaceSet, place: usize| (set & ((1 << place) - 1)).count_ones() as u8;
    let mut layout = PatternLayout { moves: Default::default(), starts: [0; 9], region_of };
    let mut places_of_region = [0; 8];
    for place in members(!set & ((1 << adjacent.len()) - 1)) {
        places_of_region[usize::from(region_of[place])] |= 1 << place;
    }
    let mut count = 0;
    for (region, places) in places_of_region.into_iter().enumerate() {
        for to in members(places) {
            for from in members(adjacent[to] & set) {
                let after = set ^ 1 << from ^ 1 << to;
                let rank = rank_of_set(after, MOST_PLACES);
                layout.moves[count] = PatternMove {
                    set_and_region: 8 * rank as u32 + u32::from(regions[rank][from]),
                    from: position(set, from),
                    to: position(after, to),
                };
                count += 1;
            }
        }
        layout.starts[region + 1] = count as u8;
    }
    layout
}

impl<P: Sliding> Abstraction<P> for Pattern {
    fn name(&self) -> String {
        self.ranking.tiles[..self.count]
            .iter()
            .fold("pattern".to_owned(), |name, tile| format!("{name}-{tile}"))
    }

    fn size(&self) -> usize {
        self.entries()
    }

    #[inline(always)]
    fn index(&self, board: &P::State) -> usize {
        self.ranking.index::<P>(|tile| P::place_of(board, tile))
    }
}

impl<P: Sliding> AbstractGraph<P> for Pattern {
    fn variant(&self, board: &P::State) -> u8 {
        let set = Abstraction::<P>::index(self, board) % self.ranking.sets;
        self.layouts()[set].region_of[P::place_of_blank(board)]
    }

    #[inline(always)]
    fn neighbors(&self, index: usize, region: u8, mut visit: impl FnMut(usize, u8)) {
        let order = index as u32 / self.ranking.sets as u32;
        let set = index as u32 % self.ranking.sets as u32;
        // Decode the order into the tiles' numbers within the pattern, row by row, in four bits
        // each.
        let mut row_by_row = 0_u64;
        for (tile, weight) in FACTORIALS[..MOST_TILES].iter().enumerate() {
            let digit =
                if tile < self.count { order / weight % (tile as u32 + 1) } else { tile as u32 };
            let below = row_by_row & ((1 << (4 * digit)) - 1);
            row_by_row = (row_by_row ^ below) << 4 | (tile as u64) << (4 * digit) | below;
        }
        let tile_at = |position: i32| (row_by_row.wrapping_shr((4 * position) as u32) & 7) as usize;
        let PatternLayout { moves, starts, .. } = &self.layouts()[set as usize];
        let region = usize::from(region % 8);
        for tile_move in &moves[starts[region].into()..starts[region + 1].into()] {
            let from = i32::from(tile_move.from);
            let passed = i32::from(tile_move.to) - from;
            // The tile passes fewer others than a row has places. To avoid a branch, each step beyond
            // the last one yields the tile itself, whose entry in `PASSING` is 0.
            let other =
                |step| tile_at(from + passed.signum() * step * i32::from(step <= passed.abs()));
            let change: i32 =
                (1..P::MOST_SIDE as i32).map(|step| PASSING[tile_at(from)][other(step)]).sum();
            let order = order.wrapping_add_signed(passed.signum() * change);
            let after = tile_move.set_and_region;
            visit(order as usize * self.ranking.sets + after as usize / 8, after as u8 % 8);
        }
    }
}
