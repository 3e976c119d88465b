//! The abstraction behind the sliding tiles' additive pattern databases.
//!
//! A *pattern* is a group of up to eight tiles. The abstraction keeps only the places of those tiles, and
//! counts only their moves. The module `ranking` numbers the entries, `entry` says what they hold, and
//! `pattern_build` computes them.

use std::sync::OnceLock;

use super::entry::Addressing;
use super::ranking::{FACTORIALS, MOST_TILES, PlaceSet, Placement, Ranking, choose};
use super::regions::{Adjacency, sets_of};
use super::shape::Shape;
use super::sliding::Sliding;
use crate::Abstraction;

/// The most tiles that a pattern can have on this board. Its table's indices then fit into 32 bits, and
/// the tiles leave at most eight regions.
pub fn most_tiles(shape: &Shape) -> usize {
    if shape.places() <= 16 { MOST_TILES } else { 6 }
}

pub struct Pattern {
    pub ranking: Ranking,
    /// Whether two entries share a byte.
    pub is_packed: bool,
    /// The number of sets of places that the tiles can occupy.
    pub sets: usize,
    largest_regions: OnceLock<Vec<PlaceSet>>,
}

impl Pattern {
    pub fn new<P: Sliding>(shape: &Shape, tiles: &[u8], is_packed: bool) -> Self {
        let ranking = Ranking::new::<P>(shape, tiles, &|place| place);
        let sets = choose(shape.places(), tiles.len());
        Self { ranking, is_packed, sets, largest_regions: OnceLock::new() }
    }

    /// The number of orders in which the tiles can appear.
    pub fn orders(&self) -> usize {
        FACTORIALS[self.ranking.tiles().len()] as usize
    }

    pub fn entries(&self) -> usize {
        self.sets * self.orders()
    }

    pub fn bytes(&self) -> usize {
        self.entries().div_ceil(1 + usize::from(self.is_packed))
    }

    #[inline]
    pub fn addressing(&self, shape: &Shape) -> Addressing<'_> {
        let largest_regions = self.largest_regions.get_or_init(|| {
            let adjacency = Adjacency::new(shape);
            sets_of(shape, self.ranking.tiles().len())
                .map(|set| adjacency.regions(set)[0])
                .collect()
        });
        Addressing { largest_regions, is_packed: self.is_packed }
    }

    /// The moves that the pattern's tiles need, according to its table.
    pub fn bound_in<P: Sliding>(&self, puzzle: &P, table: &[u8], board: &P::State) -> u8 {
        let shape = puzzle.shape();
        let tiles = self.ranking.tiles().iter().map(|&tile| usize::from(tile));
        let manhattan: usize = tiles.map(|tile| shape.steps(tile, P::place_of(board, tile))).sum();
        let address = self.addressing(shape).of(self.ranking.placement::<P>(board));
        manhattan as u8 + address.excess_in(table[address.byte as usize])
    }
}

impl<P: Sliding> Abstraction<P> for Pattern {
    fn name(&self) -> String {
        let kind = if self.is_packed { "packed" } else { "pattern" };
        self.ranking.tiles().iter().fold(kind.to_owned(), |name, tile| format!("{name}-{tile}"))
    }

    fn size(&self) -> usize {
        self.entries()
    }

    fn index(&self, board: &P::State) -> usize {
        let Placement { order, set, .. } = self.ranking.placement::<P>(board);
        order * self.sets + set
    }
}
