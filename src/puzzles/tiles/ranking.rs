//! Numbers the ways in which a group of up to eight tiles can lie on a board, for the index of a pattern
//! database.
//!
//! The index combines two ranks: that of the order in which the tiles appear row by row, and that of the
//! set of places that they occupy. A sideways move keeps the order, so the child's entry lies close to its
//! parent's in memory.

use std::array::from_fn;

use super::shape::Shape;
use super::sliding::Sliding;
use crate::simd::{Bytes, Simd};

pub const MOST_TILES: usize = 8;
pub const FACTORIALS: [u32; MOST_TILES + 1] = [1, 1, 2, 6, 24, 120, 720, 5040, 40_320];

/// A set of places, as bits.
pub type PlaceSet = u32;

/// The binomial coefficient.
pub const fn choose(from: usize, count: usize) -> usize {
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
pub fn rank_of_set(set: PlaceSet, places: usize) -> usize {
    let part = |position: usize| {
        let below = (set & ((1 << (8 * position)) - 1)).count_ones() as usize;
        RANK_PARTS[position][below][usize::from(set.to_le_bytes()[position])]
    };
    let high = if places > 16 { part(2) + part(3) } else { 0 };
    (part(0) + part(1) + high) as usize
}

/// A group's tiles, by their numbers within the group, in the order in which they appear row by row.
pub type Sequence = [u8; MOST_TILES];

/// The rank of an order, in the factorial number system: a tile's digit counts the tiles that precede it
/// both in the group and on the board.
pub fn rank_of_order(sequence: &[u8]) -> usize {
    let mut seen = 0_u32;
    let mut rank = 0;
    for &number in sequence {
        rank += (seen & ((1 << number) - 1)).count_ones() * FACTORIALS[usize::from(number)];
        seen |= 1 << number;
    }
    rank as usize
}

/// The inverse of [`rank_of_order`], for a group of `size` tiles.
pub fn sequence_of(order: usize, size: usize) -> Sequence {
    let mut sequence = [0; MOST_TILES];
    for number in 0..size {
        sequence[number] = number as u8;
        let digit = order / FACTORIALS[number] as usize % (number + 1);
        sequence[digit..=number].rotate_right(1);
    }
    sequence
}

/// Every pair of a group's tiles, by their numbers within the group: the higher one, and the lower.
/// The last four entries are padding, and pair a tile with itself.
const PAIRS: [(usize, usize); 32] = {
    let mut pairs = [(0, 0); 32];
    let mut index = 1;
    pairs[0] = (1, 0);
    while index < choose(MOST_TILES, 2) {
        let (higher, lower) = pairs[index - 1];
        pairs[index] = if lower + 1 < higher { (higher, lower + 1) } else { (higher + 1, 0) };
        index += 1;
    }
    pairs
};

/// Entry `[i][byte]` is what byte `i` of a mask of [`PAIRS`] adds to the rank of the order.
static ORDER_PARTS: [[u16; 256]; 4] = {
    let mut parts = [[0; 256]; 4];
    let mut entry = 0_usize;
    while entry < 4 * 256 {
        let position = entry / 256;
        let byte = entry % 256;
        if let Some(top) = byte.checked_ilog2() {
            let weight = FACTORIALS[PAIRS[8 * position + top as usize].0] as u16;
            parts[position][byte] = parts[position][byte ^ 1 << top] + weight;
        }
        entry += 1;
    }
    parts
};

/// How a group's tiles lie on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// See [`rank_of_order`].
    pub order: usize,
    /// The rank of the set of their places.
    pub set: usize,
    pub place_of_blank: usize,
}

/// Finds the [`Placement`] of one group in a *view* of a board: the board itself, or its reflection.
#[derive(Clone, Copy)]
pub struct Ranking {
    /// The board's tiles that the view shows as those of the group.
    tiles: [u8; MOST_TILES],
    count: usize,
    all_places: PlaceSet,
    /// Maps each place or tile to its counterpart in the view, and back.
    view: Bytes,
    /// 1 for each of `tiles`, and 0 for the others.
    is_member: Bytes,
    /// The two tiles of each of [`PAIRS`].
    higher: Bytes,
    lower: Bytes,
}

/// A table for [`look_up`]. One of 16 entries is repeated, so that a single shuffle can read it.
fn table<P: Sliding>(entry: impl Fn(usize) -> usize) -> Bytes {
    Bytes::new(from_fn(|index| entry(if P::MOST_SIDE <= 4 { index % 16 } else { index }) as u8))
}

#[inline(always)]
fn look_up<P: Sliding>(s: impl Simd, table: Bytes, indices: Bytes) -> Bytes {
    if P::MOST_SIDE <= 4 { s.shuffle(table, indices) } else { s.lookup_32(&table, indices) }
}

impl Ranking {
    pub fn new<P: Sliding>(shape: &Shape, group: &[u8], view: &dyn Fn(usize) -> usize) -> Self {
        let count = group.len();
        let tiles = from_fn(|number| group.get(number).map_or(0, |&t| view(t.into()) as u8));
        let pairs = PAIRS.map(|pair| if pair.0 < count { pair } else { (0, 0) });
        Self {
            tiles,
            count,
            all_places: (1 << shape.places()) - 1,
            view: table::<P>(view),
            is_member: table::<P>(|tile| tiles[..count].contains(&(tile as u8)).into()),
            higher: Bytes::new(pairs.map(|(higher, _)| tiles[higher])),
            lower: Bytes::new(pairs.map(|(_, lower)| tiles[lower])),
        }
    }

    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.count]
    }

    #[inline(always)]
    pub fn in_view(&self, place: usize) -> usize {
        self.view.bytes()[place % 32].into()
    }

    #[inline(always)]
    pub fn placement<P: Sliding>(&self, board: &P::State) -> Placement {
        let mut set: PlaceSet = 0;
        let mut order = 0;
        for (&tile, weight) in self.tiles().iter().zip(FACTORIALS) {
            let place = self.in_view(P::place_of(board, tile.into()));
            order += (set & ((1 << place) - 1)).count_ones() * weight;
            set |= 1 << place;
        }
        self.complete::<P>(order as usize, set, board)
    }

    /// The same as [`placement`](Self::placement), but compares all pairs of tiles at once.
    #[inline(always)]
    pub fn placement_on<P: Sliding, S: Simd>(&self, s: S, board: &P::State) -> Placement {
        if !S::HAS_SHUFFLE {
            return self.placement::<P>(board);
        }
        let (tiles, places) = P::vectors(s, board);
        let places = look_up::<P>(s, self.view, places);
        let in_order =
            s.greater(look_up::<P>(s, places, self.higher), look_up::<P>(s, places, self.lower));
        let parts = in_order.to_le_bytes().into_iter().zip(&ORDER_PARTS);
        let order = parts.map(|(byte, parts)| usize::from(parts[usize::from(byte)])).sum();
        let is_occupied = look_up::<P>(s, self.is_member, look_up::<P>(s, tiles, self.view));
        self.complete::<P>(order, s.greater(is_occupied, Bytes::ZERO) & self.all_places, board)
    }

    #[inline(always)]
    fn complete<P: Sliding>(&self, order: usize, set: PlaceSet, board: &P::State) -> Placement {
        Placement {
            order,
            set: rank_of_set(set, P::MOST_SIDE * P::MOST_SIDE),
            place_of_blank: self.in_view(P::place_of_blank(board)),
        }
    }
}
