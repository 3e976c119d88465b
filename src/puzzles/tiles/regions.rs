//! Divides the free places of a board into *regions*, within which the blank can move without shifting any
//! tile of a pattern.

use super::ranking::{PlaceSet, choose};
use super::shape::Shape;

/// The places of each region, the largest first. Unused entries are empty.
pub type Regions = [PlaceSet; 8];

pub fn members(mut set: PlaceSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(place)
    })
}

/// The sets of `size` places, in the order of their ranks.
pub fn sets_of(shape: &Shape, size: usize) -> impl Iterator<Item = PlaceSet> {
    // Gosper's way to find the next larger number with equally many bits.
    let next = |&set: &PlaceSet| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << size) - 1), next).take(choose(shape.places(), size))
}

/// Which places of a board are next to each other.
pub struct Adjacency {
    all: PlaceSet,
    first_column: PlaceSet,
    columns: usize,
}

impl Adjacency {
    pub fn new(shape: &Shape) -> Self {
        let first_column = (0..shape.rows).map(|row| 1 << (row * shape.columns)).sum();
        Self { all: (1 << shape.places()) - 1, first_column, columns: shape.columns }
    }

    /// The places next to any of these.
    pub fn beside(&self, places: PlaceSet) -> PlaceSet {
        let sideways = places << 1 & !self.first_column | (places & !self.first_column) >> 1;
        (sideways | places << self.columns | places >> self.columns) & self.all
    }

    /// The regions that are left when a pattern's tiles occupy these places.
    pub fn regions(&self, occupied: PlaceSet) -> Regions {
        let mut regions = Regions::default();
        let mut unseen = self.all & !occupied;
        let mut count = 0;
        while let Some(start) = members(unseen).next() {
            let mut reached = 1 << start;
            while reached != 0 {
                regions[count] |= reached;
                unseen ^= reached;
                reached = self.beside(reached) & unseen;
            }
            if regions[count].count_ones() > regions[0].count_ones() {
                regions.swap(0, count);
            }
            count += 1;
        }
        regions
    }
}
