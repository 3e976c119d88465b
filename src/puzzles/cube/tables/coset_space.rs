//! How moves act on the entries of a coset table, for building it.
//!
//! Given where the slice's edges lie, a move and a symmetry permute and toggle the flip bits. That
//! map is affine, so three small tables give it for every flip.

use rayon::prelude::*;

use super::breadth_first::{Frontier, Space};
use super::classes::{orders, preimage};
use super::coset_index::{Index, arranged, choices_of_four};
use super::layout::Corners;
use crate::puzzles::cube::cubies::{Cubies, TURNS, UNDOING_TURNS};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::MOVES;
use crate::puzzles::cube::symmetry::UPRIGHT;
use crate::search::Move;
use crate::simd::{Portable, dispatch};

/// For the columns of one placing of the slice: the column before a move and a symmetry.
struct ColumnMap {
    unflipped: u32,
    /// What each nibble of the flips toggles.
    toggles: [[u16; 16]; 3],
}

pub struct CosetSpace<'a> {
    metric: Metric,
    index: &'a Index,
    /// By move and symmetry, then by placing.
    maps: Vec<Vec<ColumnMap>>,
}

impl<'a> CosetSpace<'a> {
    pub fn new(metric: Metric, index: &'a Index) -> Self {
        let orders = Vec::from_iter(orders::<4>().take(index.layout.placings() / 495));
        let placings: Vec<(usize, [u8; 12])> = choices_of_four(12)
            .flat_map(|slice| {
                orders.iter().map(move |order| (slice, arranged(slice, order.map(|k| k + 8))))
            })
            .collect();
        let maps = (0..MOVES * UPRIGHT).into_par_iter().map(|case| {
            let (played, symmetry) = (case / UPRIGHT, case % UPRIGHT);
            let occurs = metric.moves().has(played as Move)
                && (symmetry == 0 || index.layout.corners != Corners::Nothing);
            let placings = if occurs { &placings[..] } else { &[] };
            placings
                .iter()
                .map(|&(slice, edges)| column_map(index, slice, edges, played, symmetry))
                .collect()
        });
        Self { metric, index, maps: maps.collect() }
    }
}

fn column_map(
    index: &Index,
    slice: usize,
    edges: [u8; 12],
    played: usize,
    symmetry: usize,
) -> ColumnMap {
    let before = |edges| {
        let cube = Cubies::from_pieces(edges, Cubies::SOLVED.corners());
        dispatch!(|s| index.column(s, preimage(s, cube, UNDOING_TURNS[played], symmetry))) as u32
    };
    let mut map = ColumnMap { unflipped: before(edges), toggles: [[0; 16]; 3] };
    let recorded = index.flip_slots(slice as u32);
    // Flips come in pairs, so each recorded one is paired with one that is not recorded.
    let partner = recorded.trailing_ones() as usize;
    for (bit, slot) in (0..12).filter(|slot| recorded >> slot & 1 == 1).enumerate() {
        let mut flipped = edges;
        flipped[slot] ^= 0x10;
        flipped[partner] ^= 0x10;
        let toggle = (before(flipped) ^ map.unflipped) as u16;
        for nibble in (0..16).filter(|nibble| nibble >> (bit % 4) & 1 == 1) {
            map.toggles[bit / 4][nibble] ^= toggle;
        }
    }
    map
}

impl Space for CosetSpace<'_> {
    fn rows(&self) -> usize {
        self.index.representatives.len()
    }

    fn columns(&self) -> usize {
        self.index.layout.columns()
    }

    fn solved(&self) -> usize {
        self.index.entry(Portable, Cubies::SOLVED)
    }

    fn pull(&self, row: usize, frontier: &Frontier, reached: &mut [u8]) {
        let Self { index, .. } = self;
        let flip_bits = index.layout.flips as usize;
        for played in self.metric.moves().map(usize::from) {
            let (source, symmetry) =
                dispatch!(|s| index.row(s, index.representatives[row].then(s, TURNS[played])));
            let maps = &self.maps[played * UPRIGHT + symmetry][..];
            // Toggles are zero for bits beyond the flips, so the column needs no masking.
            dispatch!(|_s| frontier.for_each_in(
                source,
                #[inline(always)]
                |column| {
                    let ColumnMap { unflipped, toggles: [low, middle, high] } =
                        &maps[column >> flip_bits];
                    let toggle =
                        low[column & 15] ^ middle[column >> 4 & 15] ^ high[column >> 8 & 15];
                    reached[(unflipped ^ u32::from(toggle)) as usize] = 1;
                }
            ));
        }
    }
}
