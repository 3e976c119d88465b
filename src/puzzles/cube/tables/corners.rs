//! The pattern database of the corners: the exact number of moves that solving them takes.
//!
//! The table has a row for each permutation of the corners, up to the 16 symmetries that keep the
//! U-D axis upright, and a column for each twist.

use anyhow::Result;

use super::breadth_first::{
    self, EntryGroup, Frontier, TableSpace, entries_with_value, stride, value,
};
use super::classes::{ClassMember, permutations, preimage, sort_into_classes};
use super::table::CachedTable;
use crate::parallel;
use crate::puzzles::cube::cubies::{Cubies, TURNS, TWISTS, UNDOING_TURNS};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::MOVES;
use crate::puzzles::cube::symmetry::{SYMMETRIES, Symmetries, UPRIGHT};
use crate::search::tables::cache::Stored;
use crate::simd::{Portable, Simd, dispatch};

const PERMUTATIONS: usize = 40_320;

/// Finds the entry of a cube in the corner table.
pub struct CornerIndex {
    /// A permutation's rank is the sum of two lookups: one for its first four corners and one for
    /// the rest.
    rank_parts: Box<[[u16; 4096]; 2]>,
    /// The symmetry class of each permutation, indexed by rank.
    members: Vec<ClassMember>,
    representatives: Vec<Cubies>,
    symmetries: &'static Symmetries,
}

/// The table is not read where it would take more lookups than this to cut one cube.
const LOOKUPS_PER_CUT: u64 = 200;

/// The first four and the last four corner pieces, as 12 bits each.
#[inline(always)]
fn halves(cube: Cubies) -> [usize; 2] {
    let pieces = cube.corner_word() & 0x0707_0707_0707_0707;
    let pairs = (pieces | pieces >> 5) & 0x003f_003f_003f_003f;
    let fours = pairs | pairs >> 10;
    [fours as usize & 4095, (fours >> 32) as usize & 4095]
}

impl CornerIndex {
    pub fn new() -> Self {
        let edges = Cubies::SOLVED.edges();
        let cubes =
            || permutations::<8>().map(|permutation| Cubies::from_pieces(edges, permutation));
        let mut rank_parts = Box::new([[0; 4096]; 2]);
        for (rank, cube) in (0..PERMUTATIONS as u16).zip(cubes()) {
            let [first, rest] = halves(cube);
            rank_parts[0][first] = rank - rank % 24;
            rank_parts[1][rest] = rank % 24;
        }
        let mut index =
            Self { rank_parts, members: vec![], representatives: vec![], symmetries: &SYMMETRIES };
        let mut members = vec![ClassMember::UNSORTED; PERMUTATIONS];
        let mut representatives = Vec::new();
        let rank = |cube| index.rank(cube);
        sort_into_classes(
            cubes(),
            rank,
            &Vec::from_iter(0..UPRIGHT),
            &mut members,
            &mut representatives,
        );
        index.members = members;
        index.representatives = representatives;
        index
    }

    #[inline(always)]
    fn rank(&self, cube: Cubies) -> usize {
        let [first, rest] = halves(cube);
        usize::from(self.rank_parts[0][first] + self.rank_parts[1][rest])
    }

    #[inline(always)]
    fn entry<S: Simd>(&self, s: S, cube: Cubies) -> usize {
        let member = self.members[self.rank(cube)];
        member.class() * const { stride(TWISTS) }
            + self.symmetries.all[member.symmetry()].apply(s, cube).twist()
    }
}

pub struct CornerTable {
    index: CornerIndex,
    pub(super) stored: Stored,
    /// With this many moves left or more, too few cubes are cut to pay for the lookups.
    pub reach: u32,
    /// The greatest distance in each group of 64 entries. Unlike the entries, this fits the
    /// processor's cache.
    group_maxima: Vec<u8>,
}

impl CornerTable {
    /// Whether the distance may be above `moves`. If so, this prefetches the cube's entry.
    #[inline(always)]
    pub fn may_exceed<S: Simd>(&self, s: S, cube: Cubies, moves: u32) -> bool {
        let group = self.index.entry(s, cube) / 64;
        let may_exceed = u32::from(self.group_maxima[group]) > moves;
        s.prefetch(
            &self.stored.entries[group * usize::from(may_exceed) * size_of::<EntryGroup<4>>()],
        );
        may_exceed
    }

    #[inline(always)]
    pub fn distance<S: Simd>(&self, s: S, cube: Cubies) -> u32 {
        let entry = self.index.entry(s, cube);
        value(&bytemuck::cast_slice::<_, EntryGroup<4>>(&self.stored.entries)[entry / 64], entry)
    }
}

impl CachedTable for CornerTable {
    type Index = CornerIndex;

    fn build(metric: Metric, index: &CornerIndex, name: &str) -> Result<Stored> {
        let twisted: Vec<_> = (0..TWISTS).map(|twist| Cubies::SOLVED.with_twist(twist)).collect();
        let map = |case: usize| {
            let undoing = UNDOING_TURNS[case / UPRIGHT];
            let symmetry = case % UPRIGHT;
            let before =
                |&cube: &Cubies| dispatch!(|s| preimage(s, cube, undoing, symmetry).twist() as u16);
            twisted.iter().map(before).collect()
        };
        let twists_before = parallel::map(&Vec::from_iter(0..MOVES * UPRIGHT), |&case| map(case));
        breadth_first::build::<4>(&CornerSpace { metric, index, twists_before }, name)
    }

    fn new(index: CornerIndex, stored: Stored) -> Self {
        let deepest = stored.facts.reach();
        let beyond = |moves: u32| stored.facts.histogram[moves as usize..].iter().sum::<u64>();
        let is_common = |&distance: &u32| LOOKUPS_PER_CUT * beyond(distance) >= beyond(0);
        let reach = (0..=deepest).rfind(is_common).unwrap_or(0);
        let groups = bytemuck::cast_slice(&stored.entries);
        let maximum = |group: &EntryGroup<4>| {
            (0..=deepest).rfind(|&distance| entries_with_value(group, distance) != 0)
        };
        let group_maxima = groups.iter().map(|group| maximum(group).unwrap_or(0) as u8).collect();
        Self { index, reach, group_maxima, stored }
    }

    fn lower_bound(&self, cube: Cubies) -> u32 {
        self.distance(Portable, cube)
    }
}

struct CornerSpace<'a> {
    metric: Metric,
    index: &'a CornerIndex,
    /// For each move and symmetry, a map from the twist after both to the twist before.
    twists_before: Vec<Vec<u16>>,
}

impl TableSpace for CornerSpace<'_> {
    fn rows(&self) -> usize {
        self.index.representatives.len()
    }

    fn columns(&self) -> usize {
        TWISTS
    }

    fn solved(&self) -> usize {
        self.index.entry(Portable, Cubies::SOLVED)
    }

    fn pull(&self, row: usize, frontier: &Frontier, reached: &mut [u8]) {
        let Self { index, .. } = self;
        for played in self.metric.moves().map(usize::from) {
            let rank = dispatch!(|s| index.rank(index.representatives[row].then(s, TURNS[played])));
            let member = index.members[rank];
            let before = &self.twists_before[played * UPRIGHT + member.symmetry()];
            let reach = |twist: usize| reached[usize::from(before[twist])] = 1;
            frontier.for_each_within(member.class(), 0..TWISTS, reach);
        }
    }
}
