//! The abstraction behind the sliding tiles' additive pattern databases.
//!
//! A *pattern* is a group of up to eight tiles. The abstraction keeps only the places of those
//! tiles, and counts only their moves. They divide the other places into connected *regions*. The
//! blank moves at no cost within a region, so building the table tracks only which region it is in.
//!
//! An entry stands for all regions, and holds the least of their distances. Its two top bits mark the
//! regions that are farther: the largest region, or all the others. Since each counted move changes the
//! color of one tile's place on a checkerboard, they are farther by at least two. That saves nearly as
//! many nodes as an entry for each region would (Clausecker and Reinefeld, 2019), in less than half the
//! memory.

use std::sync::{Arc, OnceLock};

use super::ranking::{FACTORIALS, MOST_TILES, PlaceSet, Placement, Ranking, choose, rank_of_set};
use super::shape::{MOST_PLACES, Shape};
use super::sliding::Sliding;
use crate::{AbstractGraph, Abstraction};

/// The bits of an entry that hold its distance.
const DISTANCE: u8 = 0x3f;
const LARGEST_IS_FARTHER: u8 = 0x40;
const OTHERS_ARE_FARTHER: u8 = 0x80;
/// A board of 16 places has no more pairs of adjacent places, and six tiles have no more sides.
const MOST_MOVES: usize = 24;

/// The most tiles that a pattern can have on this board.
pub fn most_tiles(shape: &Shape) -> usize {
    if shape.places() <= 16 { MOST_TILES } else { MOST_MOVES / 4 }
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
    /// The region of each free place. Region 0 is the largest.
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

/// What is known of each set of places of one size, indexed by the set's rank.
struct SetTables {
    layouts: Vec<PatternLayout>,
    /// The search reads only these, so they are stored close together.
    largest_regions: Vec<PlaceSet>,
}

/// The [`SetTables`] for each size of set. They are built on first use, and all patterns of a board share
/// them.
pub struct PatternLayouts {
    shape: Shape,
    by_size: [OnceLock<SetTables>; MOST_TILES + 1],
}

pub struct Pattern {
    ranking: Ranking,
    count: usize,
    /// The number of sets of places that the tiles can occupy.
    sets: usize,
    layouts: Arc<PatternLayouts>,
}

/// Where a board's bound is in a table.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub index: u32,
    /// The bit of the entry that raises this board's bound.
    farther: u8,
}

impl Address {
    /// `largest_regions` are those of the [`Pattern`].
    #[inline(always)]
    pub fn of(placement: Placement, largest_regions: &[PlaceSet]) -> Self {
        let Placement { order, set, place_of_blank } = placement;
        let is_in_largest = (largest_regions[set] >> place_of_blank) as u8 & 1;
        Self {
            index: (order * largest_regions.len() + set) as u32,
            farther: OTHERS_ARE_FARTHER >> is_in_largest,
        }
    }

    #[inline(always)]
    pub fn bound_in(self, entry: u8) -> u8 {
        (entry & DISTANCE) + 2 * u8::from(entry & self.farther != 0)
    }
}

impl Pattern {
    pub fn new<P: Sliding>(members: &[u8], layouts: &Arc<PatternLayouts>) -> Self {
        let shape = &layouts.shape;
        let count = members.len();
        let ranking = Ranking::new::<P>(shape, members, &|place| place);
        Self { ranking, count, sets: choose(shape.places(), count), layouts: layouts.clone() }
    }

    pub fn entries(&self) -> usize {
        self.sets * FACTORIALS[self.count] as usize
    }

    /// The largest region for each set of occupied places, by the set's rank.
    #[inline(always)]
    pub fn largest_regions(&self) -> &[PlaceSet] {
        &self.set_tables().largest_regions
    }

    #[inline(always)]
    fn set_tables(&self) -> &SetTables {
        self.layouts.by_size[self.count].get_or_init(|| self.layouts.build(self.count))
    }

    fn address<P: Sliding>(&self, board: &P::State) -> Address {
        Address::of(self.ranking.placement::<P>(board), self.largest_regions())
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
        (choose(self.shape.places(), size) * size_of::<(PatternLayout, PlaceSet)>()) as u64
    }

    fn build(&self, size: usize) -> SetTables {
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
        let (regions, largest_regions): (Vec<_>, _) =
            sets.clone().map(|set| regions(set, &adjacent)).unzip();
        let layouts = sets.map(|set| layout_of(set, &regions, &adjacent)).collect();
        SetTables { layouts, largest_regions }
    }
}

/// Returns the region of each place that is not in `set`, and the places of the largest region. That one
/// has the number 0. `adjacent` has the neighbors of each place.
fn regions(set: PlaceSet, adjacent: &[PlaceSet]) -> ([u8; MOST_PLACES], PlaceSet) {
    let mut regions: [PlaceSet; 8] = [0; 8];
    let mut unseen = !set & ((1 << adjacent.len()) - 1);
    let mut count = 0;
    while let Some(start) = members(unseen).next() {
        let mut open = 1 << start;
        while let Some(place) = members(open).next() {
            regions[count] |= 1 << place;
            unseen ^= 1 << place;
            open = (open | adjacent[place]) & unseen;
        }
        if regions[count].count_ones() > regions[0].count_ones() {
            regions.swap(0, count);
        }
        count += 1;
    }
    let mut region_of = [0; MOST_PLACES];
    for (region, places) in (0..).zip(regions) {
        members(places).for_each(|place| region_of[place] = region);
    }
    (region_of, regions[0])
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
        self.ranking
            .tiles()
            .iter()
            .fold("pattern".to_owned(), |name, tile| format!("{name}-{tile}"))
    }

    fn size(&self) -> usize {
        self.entries()
    }

    #[inline(always)]
    fn index(&self, board: &P::State) -> usize {
        self.address::<P>(board).index as usize
    }
}

impl<P: Sliding> AbstractGraph<P> for Pattern {
    fn variant(&self, board: &P::State) -> u8 {
        let Placement { set, place_of_blank, .. } = self.ranking.placement::<P>(board);
        self.set_tables().layouts[set].region_of[place_of_blank]
    }

    #[inline(always)]
    fn encode(&self, distance: u8, nearest_regions: u8) -> u8 {
        let largest = if nearest_regions & 1 == 0 { LARGEST_IS_FARTHER } else { 0 };
        let others = if nearest_regions >> 1 == 0 { OTHERS_ARE_FARTHER } else { 0 };
        distance.min(DISTANCE) | largest | others
    }

    fn decode(&self, entry: u8, board: &P::State) -> u8 {
        self.address::<P>(board).bound_in(entry)
    }

    #[inline(always)]
    fn neighbors(&self, index: usize, region: u8, mut visit: impl FnMut(usize, u8)) {
        let order = index as u32 / self.sets as u32;
        let set = index as u32 % self.sets as u32;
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
        let PatternLayout { moves, starts, .. } = &self.set_tables().layouts[set as usize];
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
            visit(order as usize * self.sets + after as usize / 8, after as u8 % 8);
        }
    }
}
