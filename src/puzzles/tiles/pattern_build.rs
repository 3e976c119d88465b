//! Fills a pattern database of the sliding tiles by breadth-first search from the goal.
//!
//! A *situation* is a set of occupied places, together with the region that the blank is in. Which moves
//! are possible depends only on the situation, and not on the order of the tiles. So the search keeps a
//! bit set of orders for each situation. Most moves keep the order, and are played on a whole word at once.
//! The others take a tile past some tiles of the pattern, and permute the bits.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::entry;
use super::pattern::Pattern;
use super::ranking::{MOST_TILES, PlaceSet, Sequence, rank_of_order, rank_of_set, sequence_of};
use super::regions::{Adjacency, Regions, members, sets_of};
use super::shape::{MOST_PLACES, Shape};
use crate::progress::ProgressTracker;
use crate::search::memory;
use crate::search::tables::cache::Stored;

/// The last step reads the entries of this many orders at a time, which share a cache line.
const ORDERS_AT_ONCE: usize = 64;

/// A set of occupied places.
struct Occupancy {
    places: PlaceSet,
    regions: Regions,
    /// The numbers of its situations, one for each region.
    situations: Range<usize>,
}

impl Occupancy {
    fn situation_with_blank_at(&self, place: usize) -> usize {
        let region = self.regions.iter().position(|region| region >> place & 1 == 1);
        self.situations.start + region.expect("a free place")
    }

    /// How many of the tiles come before this place.
    fn position_of(&self, place: usize) -> usize {
        (self.places & ((1 << place) - 1)).count_ones() as usize
    }
}

struct PatternGraph {
    adjacency: Adjacency,
    /// By the rank of the set.
    occupancies: Vec<Occupancy>,
    /// Entry `[from][to][order]` is the order after the tile at one position has moved to another.
    reorderings: [[Vec<u16>; MOST_TILES]; MOST_TILES],
    /// The length of a bit set of orders.
    words: usize,
}

/// What the search changes for one set of occupied places. The bit sets are those of its situations.
struct OccupancyWork<'a> {
    occupancy: &'a Occupancy,
    reached: &'a mut [u64],
    seen: &'a mut [u64],
    /// An entry for each order.
    drafts: &'a mut [u8],
}

#[inline(always)]
fn for_each_bit(mut word: u64, first: usize, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(first + word.trailing_zeros() as usize);
        word &= word - 1;
    }
}

impl PatternGraph {
    fn new(shape: &Shape, size: usize, sequences: &[Sequence]) -> Self {
        let adjacency = Adjacency::new(shape);
        let mut occupancies = Vec::new();
        let mut situations = 0..0;
        for places in sets_of(shape, size) {
            let regions = adjacency.regions(places);
            let count = regions.iter().filter(|&&region| region != 0).count();
            situations = situations.end..situations.end + count;
            occupancies.push(Occupancy { places, regions, situations: situations.clone() });
        }
        let mut reorderings = <[[Vec<u16>; MOST_TILES]; MOST_TILES]>::default();
        for from in 0..size {
            // A tile passes fewer others than a row has places.
            for to in (0..size).filter(|to| (1..shape.columns).contains(&to.abs_diff(from))) {
                for &(mut sequence) in sequences {
                    match from < to {
                        true => sequence[from..=to].rotate_left(1),
                        false => sequence[to..=from].rotate_right(1),
                    }
                    reorderings[from][to].push(rank_of_order(&sequence[..size]) as u16);
                }
            }
        }
        Self { adjacency, occupancies, reorderings, words: sequences.len().div_ceil(64) }
    }

    /// Sets the orders that are one move from the `frontier` and lead into a situation. That move left the
    /// blank in `region`.
    fn pull(&self, after: &Occupancy, region: PlaceSet, frontier: &[u64], reached: &mut [u64]) {
        reached.fill(0);
        for from in members(region) {
            for to in members(self.adjacency.beside(1 << from) & after.places) {
                let before =
                    &self.occupancies[rank_of_set(after.places ^ 1 << from ^ 1 << to, MOST_PLACES)];
                let orders =
                    &frontier[before.situation_with_blank_at(to) * self.words..][..self.words];
                let reordering = &self.reorderings[before.position_of(from)][after.position_of(to)];
                if reordering.is_empty() {
                    reached.iter_mut().zip(orders).for_each(|(word, orders)| *word |= orders);
                    continue;
                }
                for (index, &word) in orders.iter().enumerate() {
                    for_each_bit(word, 64 * index, |order| {
                        let order = usize::from(reordering[order]);
                        reached[order / 64] |= 1 << (order % 64);
                    });
                }
            }
        }
    }

    /// Keeps only the reached orders that are new, and writes the entries of those that no region had
    /// before. Returns whether any is new, and the number of those entries.
    fn record(&self, work: &mut OccupancyWork, distance: u8) -> (bool, u64) {
        let mut is_any_new = false;
        let mut filled = 0;
        for index in 0..self.words {
            let mut seen_before = 0;
            let mut in_others = 0;
            for word in (index..work.seen.len()).step_by(self.words) {
                seen_before |= work.seen[word];
                work.reached[word] &= !work.seen[word];
                work.seen[word] |= work.reached[word];
                in_others |= if word == index { 0 } else { work.reached[word] };
            }
            let in_largest = work.reached[index];
            is_any_new |= in_largest | in_others != 0;
            let first_seen = (in_largest | in_others) & !seen_before;
            filled += u64::from(first_seen.count_ones());
            for_each_bit(first_seen, 64 * index, |order| {
                let has = |orders: u64| orders >> (order % 64) & 1 == 1;
                work.drafts[order] = entry::draft(distance, has(in_largest), has(in_others));
            });
        }
        (is_any_new, filled)
    }

    /// Fills in the drafts, which are sorted by set and then by order. `goal` is a situation and an order.
    fn search(&self, goal: (usize, usize), drafts: &mut [u8], name: &str) -> Result<()> {
        let situations = self.occupancies.last().map_or(0, |last| last.situations.end);
        let length = situations * self.words;
        let mut bits = memory::touched(3 * length * size_of::<u64>())?;
        let (all_seen, levels) = bytemuck::cast_slice_mut(&mut bits).split_at_mut(length);
        let (mut frontier, mut next) = levels.split_at_mut(length);
        next[goal.0 * self.words + goal.1 / 64] = 1 << (goal.1 % 64);
        let orders = drafts.len() / self.occupancies.len();
        let tracker = ProgressTracker::new(format_args!("building {name}"), drafts.len() as u64);
        for distance in 0..u8::MAX {
            let mut reached = &mut *next;
            let mut seen = &mut *all_seen;
            let mut works = Vec::new();
            for (occupancy, drafts) in self.occupancies.iter().zip(drafts.chunks_mut(orders)) {
                let own = ..occupancy.situations.len() * self.words;
                let reached = reached.split_off_mut(own).expect("words for each situation");
                let seen = seen.split_off_mut(own).expect("words for each situation");
                works.push(OccupancyWork { occupancy, reached, seen, drafts });
            }
            let advance = |work: &mut OccupancyWork| {
                let situations = work.reached.chunks_mut(self.words).zip(work.occupancy.regions);
                for (reached, region) in situations.filter(|_| distance > 0) {
                    self.pull(work.occupancy, region, frontier, reached);
                }
                self.record(work, distance)
            };
            let (is_any_new, filled) = works
                .par_iter_mut()
                .map(advance)
                .reduce(|| (false, 0), |a, b| (a.0 | b.0, a.1 + b.1));
            tracker.advance(filled);
            if !is_any_new {
                break;
            }
            std::mem::swap(&mut frontier, &mut next);
        }
        Ok(())
    }
}

/// Entries that the search does not reach give the Manhattan distance.
pub fn build(shape: &Shape, pattern: &Pattern, name: &str) -> Result<Stored> {
    let tiles = pattern.ranking.tiles();
    let size = tiles.len();
    let orders = pattern.orders();
    memory::check_room(2 * pattern.entries())?;
    let sequences = Vec::from_iter((0..orders).map(|order| sequence_of(order, size)));
    let graph = PatternGraph::new(shape, size, &sequences);

    let homes = tiles.iter().map(|&tile| 1 << tile).sum();
    let number_of = |home| tiles.iter().position(|&tile| usize::from(tile) == home);
    let sequence = Vec::from_iter(members(homes).filter_map(number_of).map(|number| number as u8));
    let situation =
        graph.occupancies[rank_of_set(homes, MOST_PLACES)].situation_with_blank_at(shape.blank);
    let mut drafts = memory::zeroed(pattern.entries())?;
    graph.search((situation, rank_of_order(&sequence)), &mut drafts, name)?;

    // The table is sorted by order and then by set.
    let mut table = Stored::new(pattern.entries())?;
    let parts = table.entries.par_chunks_mut(ORDERS_AT_ONCE * pattern.sets).enumerate();
    parts.for_each(|(part, codes)| {
        let first = part * ORDERS_AT_ONCE;
        for (set, occupancy) in graph.occupancies.iter().enumerate() {
            // The steps that each tile would need from each position.
            let mut steps = [[0; MOST_TILES]; MOST_TILES];
            for (steps, place) in steps.iter_mut().zip(members(occupancy.places)) {
                for (steps, &tile) in steps.iter_mut().zip(tiles) {
                    *steps = shape.steps(tile.into(), place) as u8;
                }
            }
            for (order, codes) in (first..).zip(codes.chunks_mut(pattern.sets)) {
                let of_tile =
                    |(steps, number): (&[u8; MOST_TILES], u8)| steps[usize::from(number % 8)];
                let manhattan = steps.iter().zip(sequences[order]).map(of_tile).sum();
                codes[set] = entry::code(drafts[set * orders + order], manhattan);
            }
        }
    });
    drop(drafts);
    if !pattern.is_packed {
        return Ok(table);
    }
    let mut packed = Stored::new(pattern.bytes())?;
    entry::pack(&table.entries, &mut packed.entries);
    Ok(packed)
}
