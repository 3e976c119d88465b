//! A position of the 8-puzzle or the 15-puzzle, packed into two 64-bit words.

use crate::simd::{Bytes, Simd};

/// A position of the sliding tiles.
///
/// A *place* is a cell of the board, numbered row by row from 0. The blank is tile 0. In the goal,
/// each tile is in the place with its own number, which is its *home*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The tile at each place, in four bits each.
    tiles: u64,
    /// The place of each tile, in four bits each.
    places: u64,
}

#[inline(always)]
fn nibble(word: u64, index: usize) -> usize {
    (word >> (4 * index % 64) & 15) as usize
}

/// Puts each nibble of a word into a byte of its own, in both halves of a vector.
#[inline(always)]
fn spread(s: impl Simd, word: u64) -> Bytes {
    const FIRST: u64 = 0x0b03_0a02_0901_0800;
    const SECOND: u64 = 0x0f07_0e06_0d05_0c04;
    let even_then_odd =
        s.and(s.shift_right(Bytes::from_words([word; 4]), [0, 4, 0, 4]), s.splat(15));
    s.shuffle(even_then_odd, Bytes::from_words([FIRST, SECOND, FIRST, SECOND]))
}

impl Board {
    /// Builds a board from the tile at each place, in order.
    pub(super) fn new(tiles: &[u8]) -> Self {
        let mut board = Self { tiles: 0, places: 0 };
        for (place, &tile) in tiles.iter().enumerate() {
            board.tiles |= u64::from(tile) << (4 * place);
            board.places |= (place as u64) << (4 * tile);
        }
        board
    }

    /// Builds a board of this many places from its [`word`](Self::word).
    #[inline(always)]
    pub(super) fn of_word(tiles: u64, count: usize) -> Self {
        let place_at_tile = |place| (place as u64) << (4 * nibble(tiles, place));
        Self { tiles, places: (0..count).map(place_at_tile).sum() }
    }

    /// The tile at each place, in four bits each.
    #[inline(always)]
    pub(super) fn word(&self) -> u64 {
        self.tiles
    }

    #[inline(always)]
    pub(super) fn vectors(&self, s: impl Simd) -> (Bytes, Bytes) {
        (spread(s, self.tiles), spread(s, self.places))
    }

    /// The tile at this place.
    #[inline(always)]
    pub fn tile_at(&self, place: usize) -> usize {
        nibble(self.tiles, place)
    }

    /// The place where this tile is.
    #[inline(always)]
    pub fn place_of(&self, tile: usize) -> usize {
        nibble(self.places, tile)
    }

    /// The board after the blank is exchanged with the tile whose place is `step` higher.
    #[inline(always)]
    pub(super) fn with_blank_moved(&self, step: i64) -> Self {
        // These are bit offsets into `tiles`. The other tiles' places need not be masked off,
        // because a wrapping shift uses only the low six bits of its count.
        let from = self.places << 2;
        let to = self.places.wrapping_add_signed(step) << 2;
        let tile = self.tiles.wrapping_shr(to as u32) & 15;
        Self {
            tiles: self.tiles ^ tile.wrapping_shl(from as u32) ^ tile.wrapping_shl(to as u32),
            places: self.places.wrapping_add_signed(step.wrapping_sub(step << (4 * tile))),
        }
    }
}
