//! A* and beam search, against IDA* and against plain versions of themselves.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::dataset::generate;
use crate::domain::recipe::Recipe;
use crate::domain::variant::VariantRequest;
use crate::domain::{Domain, Instance, Registry, Replay, State};
use crate::search::hash::hash;
use crate::search::{Answer, Goal, Outcome, Query, Stop, space};
use crate::store::NEVER;
use crate::testing::{Hooks, SMALL_MEMORY, find, puzzle, query, standard};
use crate::tiles::{Board, Tiles};
use crate::{Lab, Move, Node, Puzzle};

fn instances(name: &str, depth: u32, count: u64) -> Vec<Instance> {
    let (name, metric) = name.split_once(' ').unwrap_or((name, ""));
    let recipe =
        Recipe { memory: SMALL_MEMORY, metric: metric.into(), ..Recipe::new(name, depth, count) };
    generate::in_memory(standard(), &recipe, &NEVER).unwrap()
}

fn asked(registry: &Registry, puzzle: &Domain, set: &str, limit: Option<u32>) -> Query<'static> {
    let (rules, tuning) = registry.parse_tuned(puzzle, Some(Goal::Shortest), set).unwrap();
    tuning.apply(query(Goal::Shortest, limit, rules))
}

fn solve(puzzle: &Domain, state: &State, set: &str, limit: Option<u32>) -> Answer {
    let answer = puzzle.solve(state, &asked(standard(), puzzle, set, limit)).unwrap();
    if let Some(moves) = answer.outcome.solution() {
        assert_eq!(puzzle.model.replay(state, moves), Replay::Solved, "{set}");
    }
    answer
}

fn length(answer: &Answer) -> Option<u32> {
    answer.outcome.solution().map(|moves| moves.len() as u32)
}

#[test]
fn a_large_search_that_takes_ties_together_expands_each_position_once() {
    let Instance { puzzle, state, .. } = &instances("tiles8", 25, 1)[0];
    let tiles = Tiles::<8>;
    let mut seen = HashSet::from([tiles.parse(&puzzle.model.state_text(state)).unwrap()]);
    let mut layer = Vec::from_iter(seen.iter().copied());
    for _ in 0..23 {
        let children = layer.iter().flat_map(|board| tiles.predecessors(board));
        layer = children.filter(|&child| seen.insert(child)).collect();
    }
    let exhausted = solve(puzzle, state, "undo@search=astar", Some(24));
    assert!(seen.len() > 1 << 16);
    assert_eq!(exhausted.outcome, Outcome::NoSolution);
    assert_eq!(exhausted.tally.expanded, seen.len() as u64);
    assert_eq!(length(&solve(puzzle, state, "undo@search=astar", None)), Some(25));
}

#[test]
fn each_rule_keeps_a_star_optimal_on_every_kind_of_puzzle() {
    for (name, depth) in [
        ("cube qtm", 4),
        ("cube htm", 3),
        ("mayan", 3),
        ("tiles8", 14),
        ("tiles24", 8),
        ("pyraminx", 4),
    ] {
        for Instance { puzzle, state, limit, .. } in instances(name, depth, 4) {
            let mut book = puzzle.rule_book(Some(Goal::Shortest));
            book.is_depth_first = false;
            let names = book.names(book.usable()).chain(["none", "all"]);
            // The tables of the 24-puzzle take too long to build.
            let is_slow =
                |set: &&str| name == "tiles24" && ["patterns", "reflection", "all"].contains(set);
            let spare = limit.map(|limit| limit + 2);
            for set in names.filter(|set| !is_slow(set)) {
                for batch in [1, 5] {
                    let set = &format!("{set}@search=astar@batch={batch}");
                    assert_eq!(
                        length(&solve(puzzle, &state, set, spare)),
                        Some(depth),
                        "{name} {set}"
                    );
                }
                for search in ["astar", "beam@width=1000000"] {
                    let set = &format!("{set}@search={search}");
                    assert_eq!(
                        length(&solve(puzzle, &state, set, Some(depth))),
                        Some(depth),
                        "{name} {set}"
                    );
                    let outcome = solve(puzzle, &state, set, Some(depth - 1)).outcome;
                    assert_eq!(outcome, Outcome::NoSolution, "{name} {set}");
                }
            }
        }
    }
}

#[test]
fn deep_instances_are_solved_optimally_or_within_the_weight() {
    for (name, depth) in
        [("cube qtm", 10), ("cube htm", 8), ("mayan", 5), ("tiles15", 34), ("cube2", 8)]
    {
        let mut nodes = [0, 0];
        for Instance { puzzle, state, limit, .. } in instances(name, depth, 4) {
            let limit = limit.map(|limit| 2 * limit);
            let optimal = solve(puzzle, &state, "all@search=astar", limit);
            assert_eq!(length(&optimal), Some(depth), "{name}");
            assert!(
                optimal.tally.expanded <= optimal.stored
                    && optimal.stored <= optimal.tally.nodes + 1
            );
            let mut weighted =
                vec!["all@search=astar@weight=1.25", "all@search=astar@weight=1.25@batch=9"];
            weighted.extend(name.starts_with("tiles").then_some("all@weight=1.25"));
            for set in weighted {
                let found = length(&solve(puzzle, &state, set, limit)).unwrap();
                assert!(4 * found <= 5 * depth, "{name} {set}: {found}");
            }
            nodes[0] += optimal.tally.nodes;
            nodes[1] += solve(puzzle, &state, "all@search=astar@weight=2", limit).tally.nodes;
        }
        assert!(name != "tiles15" || nodes[1] < nodes[0], "{nodes:?}");
    }
}

#[test]
fn a_goal_with_several_positions_is_reached_by_a_shortest_path() {
    let target = Some("cross");
    let cross = standard().open("cube", "htm", VariantRequest { moves: None, target }).unwrap();
    let state = cross.notation.scrambled("R U F D' L2").unwrap();
    let shortest = length(&solve(cross, &state, "all", None));
    assert_eq!(length(&solve(cross, &state, "all@search=astar", None)), shortest);
}

fn manhattan(board: &Board) -> u32 {
    let steps = |tile: usize| {
        let place = board.place_of(tile);
        (tile / 3).abs_diff(place / 3) + (tile % 3).abs_diff(place % 3)
    };
    (1..=8).map(steps).sum::<usize>() as u32
}

/// An admissible heuristic whose values for neighbors differ wildly.
fn inconsistent(board: &Board) -> u32 {
    if hash(board).is_multiple_of(3) { 0 } else { manhattan(board) }
}

/// A textbook A*. Returns the length of its solution, its nodes and its expansions.
fn plain_a_star(start: Board, bound: fn(&Board) -> u32, reopens: bool) -> [u64; 3] {
    let mut boards = vec![start];
    let mut depths = HashMap::from([(start, 0)]);
    let mut closed = HashSet::new();
    let mut open = BinaryHeap::from([(Reverse(0), 0, 0)]);
    let [mut nodes, mut expanded] = [0, 0];
    loop {
        let (_, depth, entry) = open.pop().unwrap();
        let board = boards[entry];
        if depths[&board] != depth || !closed.insert(board) && !reopens {
            continue;
        }
        expanded += 1;
        for (_, child) in space::successors(&Tiles::<8>, board) {
            nodes += 1;
            if child == Tiles::<8>.solved() {
                return [u64::from(depth) + 1, nodes, expanded];
            }
            if depths.get(&child).is_none_or(|&known| known > depth + 1) {
                depths.insert(child, depth + 1);
                open.push((Reverse(depth + 1 + bound(&child).max(1)), depth + 1, boards.len()));
                boards.push(child);
            }
        }
    }
}

#[test]
fn a_star_counts_as_a_plain_one_does_and_reopens_nodes() {
    let rule =
        Hooks { bound: |node: &Node<Tiles<8>>| inconsistent(node.state), ..Hooks::idle("jumpy") };
    let registry = Lab::standard().rule(Tiles::<8>, rule).into_registry().unwrap();
    let tiles = find(registry, "tiles8");
    let mut needed_reopening = 0;
    for Instance { state, .. } in instances("tiles8", 20, 30) {
        let board = Tiles::<8>.parse(&tiles.model.state_text(&state)).unwrap();
        for (rule, bound) in
            [("manhattan", manhattan as fn(&Board) -> u32), ("jumpy", inconsistent)]
        {
            let set = format!("{rule}@search=astar");
            let answer = tiles.solve(&state, &asked(registry, tiles, &set, None)).unwrap();
            let counts =
                [length(&answer).unwrap().into(), answer.tally.nodes, answer.tally.expanded];
            assert_eq!(counts, plain_a_star(board, bound, true), "{rule}");
            assert_eq!(counts[0], 20);
        }
        needed_reopening += u32::from(plain_a_star(board, inconsistent, false)[0] > 20);
    }
    assert!(needed_reopening > 0);
}

/// Returns the solution and the nodes.
fn plain_beam(start: Board, width: usize) -> (Option<Vec<Move>>, u64) {
    let mut kept = HashSet::from([start]);
    let mut beam = vec![(start, Vec::new())];
    let mut nodes = 0;
    for left in (0..255).rev() {
        let mut children = Vec::<(Board, Vec<Move>)>::new();
        for (board, path) in beam {
            for (played, child) in space::successors(&Tiles::<8>, board) {
                nodes += 1;
                let path = [&path[..], &[played]].concat();
                if child == Tiles::<8>.solved() {
                    return (Some(path), nodes);
                }
                if !kept.contains(&child) && children.iter().all(|(other, _)| *other != child) {
                    children.push((child, path));
                }
            }
        }
        children.retain(|(board, _)| manhattan(board) <= left);
        children.sort_by_key(|(board, _)| manhattan(board));
        children.truncate(width);
        kept.extend(children.iter().map(|(board, _)| *board));
        beam = children;
    }
    (None, nodes)
}

#[test]
fn a_beam_finds_what_a_plain_one_does_or_says_that_it_was_too_narrow() {
    let mut lost = 0;
    for Instance { puzzle, state, .. } in instances("tiles8", 24, 12) {
        let board = Tiles::<8>.parse(&puzzle.model.state_text(&state)).unwrap();
        for width in [1, 3, 60] {
            let answer =
                solve(puzzle, &state, &format!("manhattan@search=beam@width={width}"), None);
            let (solution, nodes) = plain_beam(board, width);
            lost += u32::from(solution.is_none());
            let outcome = solution.map_or(Outcome::Stopped(Stop::WidthLimit), Outcome::Solved);
            assert_eq!((answer.outcome, answer.tally.nodes), (outcome, nodes));
        }
    }
    assert!(lost > 0);
}

#[test]
fn a_search_stops_at_its_memory_and_at_its_node_limit() {
    let tiles = puzzle("tiles15");
    let state = tiles.model.parse_state("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3").unwrap();
    for set in [
        "manhattan@search=astar",
        "manhattan@search=astar@weight=1.01",
        "none@search=beam@width=99999",
    ] {
        let answer = solve(tiles, &state, set, None);
        assert_eq!(answer.outcome, Outcome::Stopped(Stop::MemoryLimit));
        let bytes_per_position = SMALL_MEMORY / answer.stored;
        assert!((20..40).contains(&bytes_per_position), "{set}: {bytes_per_position}");

        let mut limited = asked(standard(), tiles, set, None);
        limited.limits.nodes = Some(1234);
        let answer = tiles.solve(&state, &limited).unwrap();
        assert_eq!((answer.outcome, answer.tally.nodes), (Outcome::Stopped(Stop::NodeLimit), 1234));
    }
}

#[test]
fn a_bound_is_credited_with_the_positions_that_are_never_expanded() {
    let Instance { puzzle, state, .. } = instances("tiles15", 30, 1).remove(0);
    let answer = solve(puzzle, &state, "manhattan@search=astar", None);
    assert_eq!(answer.tally.cuts.iter().sum::<u64>(), answer.stored - answer.tally.expanded);
}
