//! Tests the pattern databases of the sliding tiles against a search over whole boards.

use std::collections::{HashSet, VecDeque};

use rand::RngExt;
use rand::seq::SliceRandom;

use super::any_tiles::AnyTiles;
use super::pattern::{Pattern, most_tiles};
use super::pattern_build::build;
use super::puzzle::Tiles;
use super::ranking::Ranking;
use super::regions::{Adjacency, sets_of};
use super::sliding::Sliding;
use super::target::{Target, blank_first};
use crate::random::stream;
use crate::search::space::{random_walk, successors};
use crate::simd::{InstructionSet, dispatch};
use crate::{Abstraction, Moves};

fn any_tiles(rows: usize, columns: usize) -> AnyTiles {
    AnyTiles::new(Target::new(rows, columns, blank_first(rows, columns)), Moves::first(4))
}

/// Checks the bound of every placement of the tiles and the blank. Returns how many bounds a mark has
/// raised, and how many packing has lowered.
fn check_table<P: Sliding>(puzzle: &P, tiles: &[u8], is_packed: bool) -> (usize, usize) {
    let shape = puzzle.shape();
    let pattern = Pattern::new::<P>(shape, tiles, is_packed);
    let table = build(shape, &pattern, "test").unwrap().entries;
    assert_eq!(table.len(), pattern.bytes());
    let index_of = |board: &P::State| Abstraction::<P>::index(&pattern, board);

    let mut seen = HashSet::new();
    let mut least = vec![u8::MAX; pattern.entries()];
    let mut raised = 0;
    let mut lowered = 0;
    let mut open = VecDeque::from([(puzzle.solved(), 0)]);
    while let Some((board, distance)) = open.pop_front() {
        let index = index_of(&board);
        let blank = P::place_of_blank(&board);
        if !seen.insert((index, blank)) {
            continue;
        }
        least[index] = distance.min(least[index]);
        let steps = |&tile: &u8| shape.steps(tile.into(), P::place_of(&board, tile.into())) as u8;
        let most = if is_packed { tiles.iter().map(steps).sum::<u8>() + 10 } else { u8::MAX };
        let bound = pattern.bound_in(puzzle, &table, &board);
        assert!((least[index].min(most)..=distance).contains(&bound), "{}", puzzle.text(&board));
        // The largest region has a mark of its own.
        if pattern.addressing(shape).largest_regions[index % pattern.sets] >> blank & 1 == 1 {
            assert_eq!(bound, distance.min(least[index] + 2).min(most));
        }
        raised += usize::from(bound > least[index]);
        lowered += usize::from(bound < least[index]);
        for (_, child) in successors(puzzle, board) {
            match index_of(&child) == index {
                true => open.push_front((child, distance)),
                false => open.push_back((child, distance + 1)),
            }
        }
    }
    (raised, lowered)
}

#[test]
fn a_table_holds_the_fewest_moves_of_its_own_tiles() {
    let (raised, lowered) = check_table(&Tiles::<8>, &[1, 3, 4, 6, 8], false);
    assert!(raised > 0 && lowered == 0);
    check_table(&Tiles::<15>, &[12], true);
    check_table(&Tiles::<15>, &[5, 1, 4], true);
    check_table(&any_tiles(5, 5), &[1, 5, 24], false);
    check_table(&any_tiles(5, 2), &[1, 2, 3, 8], false);
    check_table(&any_tiles(1, 4), &[1, 2, 3], false);
}

#[test]
fn packing_lowers_only_the_highest_entries() {
    let (_, lowered) = check_table(&any_tiles(2, 4), &[1, 2, 3, 4, 5], true);
    assert!(lowered > 0);
}

#[test]
fn the_regions_of_the_largest_patterns_cover_the_free_places() {
    for (rows, columns) in [(5, 5), (4, 5), (4, 4), (3, 5), (5, 2)] {
        let puzzle = any_tiles(rows, columns);
        let shape = puzzle.shape();
        let adjacency = Adjacency::new(shape);
        for set in sets_of(shape, most_tiles(shape)) {
            let regions = adjacency.regions(set);
            assert_eq!(regions.iter().sum::<u32>() + set, (1 << shape.places()) - 1);
            assert!(regions.iter().all(|&region| adjacency.beside(region) & !region & !set == 0));
        }
    }
}

#[test]
fn every_path_ranks_a_group_alike() {
    fn check<P: Sliding>(puzzle: &P) {
        let shape = puzzle.shape();
        let mut random = stream("ranking", 1, 0, 0);
        for board in random_walk(puzzle, &mut random, 500) {
            let mut group = Vec::from_iter(shape.tiles().map(|tile| tile as u8));
            group.shuffle(&mut random);
            group.truncate(random.random_range(1..=most_tiles(shape)));
            for view in [&|place| place, &|place| shape.mirrored(place)] as [&dyn Fn(_) -> _; 2] {
                let ranking = Ranking::new::<P>(shape, &group, view);
                for path in InstructionSet::all() {
                    let placement = dispatch!(path, |s| ranking.placement_on::<P, _>(s, &board));
                    assert_eq!(placement, ranking.placement::<P>(&board));
                }
            }
        }
    }
    check(&Tiles::<8>);
    check(&Tiles::<15>);
    for (rows, columns) in [(2, 5), (4, 4), (5, 5)] {
        check(&any_tiles(rows, columns));
    }
}
