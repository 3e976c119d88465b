//! Tests Mayan's fast board, search and generator against the reference model and known answers. It
//! also has the helpers that each rule's own tests call.

use std::sync::LazyLock;

use rand::RngExt;

use super::active_rules::{ActiveRules, BoardOnPath};
use super::board::PackedBoard;
use super::clearing::may_clear;
use super::generator::{BoardGenerator, BoardOptions};
use super::incremental::IncrementalState;
use super::moves::SlotMoveSet;
use super::reference::{COLORS, COLUMNS, Grid, ROWS};
use super::{notation, search};
use crate::domain::generator::{Candidate, Generator};
use crate::domain::{Domain, Replay, State};
use crate::random::{Random, stream};
use crate::records::dataset::Claim;
use crate::search::{Goal, Outcome, RuleSet, Stop, Tally};
use crate::simd::{InstructionSet, Portable, dispatch};
use crate::testing::{assert_guarantee, assert_rule_pays, puzzle, query, rules};

fn mayan() -> &'static Domain {
    puzzle("mayan")
}

fn boards(depth: u32, count: usize, options: BoardOptions) -> Vec<Candidate> {
    let generator = BoardGenerator::new(depth, options).unwrap();
    (0..).filter_map(|index| generator.candidate(index).ok()).take(count).collect()
}

/// Boards small enough to search without rules. Some need all their moves, some have spare moves,
/// and some are unsolvable.
static CASES: LazyLock<Vec<(State, Option<u32>)>> = LazyLock::new(|| {
    let mut cases = Vec::new();
    for (depth, blocks, colors, slack) in
        [(1, 3, 1, 3), (2, 6, 2, 2), (2, 14, 3, 1), (3, 7, 2, 1), (3, 20, 4, 0), (4, 9, 3, 0)]
    {
        let options = BoardOptions {
            blocks: Some(blocks),
            colors: Some(colors),
            slack,
            ..Default::default()
        };
        let mut found = boards(depth, 12, options);
        if depth > 2 {
            found.extend(boards(depth, 6, BoardOptions { unsolvable: true, slack: 0, ..options }));
        }
        cases.extend(found.iter().map(|board| (board.state.clone(), board.limit)));
    }
    cases
});

/// Asserts that a rule alone keeps its guarantee and saves nodes, under each goal.
pub fn assert_pays(rule: &str) {
    for &goal in mayan().goals {
        assert_rule_pays(mayan(), goal, "none", rule, &CASES);
    }
}

/// Boards with tall columns and few colors, with and without spare moves.
static TALL_CASES: LazyLock<Vec<(State, Option<u32>)>> = LazyLock::new(|| {
    let sizes = [(3, 18, 2, 2), (4, 30, 3, 0), (4, 28, 4, 1), (5, 30, 4, 0), (6, 30, 5, 0)];
    let of_size = |(depth, blocks, colors, slack)| {
        let blocks = Some(blocks);
        let colors = Some(colors);
        boards(depth, 30, BoardOptions { blocks, colors, slack, ..Default::default() })
    };
    sizes.into_iter().flat_map(of_size).map(|board| (board.state, board.limit)).collect()
});

/// Asserts that a rule keeps its guarantee and saves nodes on top of all other rules, under each
/// goal.
pub fn assert_pays_on_tall_boards(rule: &str) {
    for &goal in mayan().goals {
        assert_rule_pays(mayan(), goal, "all", rule, &TALL_CASES);
    }
}

pub fn answer(board: &str, limit: u32, goal: Goal, set: &str) -> Option<String> {
    let asked = query(goal, Some(limit), rules(mayan(), goal, set));
    let answer = mayan().solve(&mayan().model.parse_state(board).unwrap(), &asked).unwrap();
    answer.outcome.solution().map(|moves| mayan().model.moves_text(moves))
}

fn random_grid(random: &mut Random) -> Grid {
    let colors = random.random_range(2..=COLORS as u8).min(random.random_range(2..=COLORS as u8));
    let mut grid = Grid::default();
    for x in 0..COLUMNS {
        for y in 0..random.random_range(0..=ROWS as u32) as usize {
            grid.0[x][y] = random.random_range(1..=colors);
            if !grid.runs().is_empty() {
                grid.0[x][y] = 0;
                break;
            }
        }
    }
    grid
}

#[test]
fn tuned_moves_equal_the_reference_model_on_both_paths() {
    let mut random = stream("moves", 1, 0, 0);
    for _ in 0..3000 {
        let grid = random_grid(&mut random);
        let legal: Vec<_> = (0..80).filter(|&code| { grid }.play(code.into()).is_some()).collect();
        for path in InstructionSet::all() {
            let board = dispatch!(path, |s| PackedBoard::new(s, &grid));
            assert_eq!(board.legal_moves().map(|played| played.code()).collect::<Vec<_>>(), legal);
            let may_clear = dispatch!(path, |s| may_clear(s, &board));
            for played in board.legal_moves() {
                let mut expected = grid;
                let clears = !expected.play(played.code().into()).unwrap().is_empty();
                let mut child = dispatch!(path, |s| board.moved(s, played));
                assert_eq!(dispatch!(path, |s| child.settle(s)), clears);
                assert_eq!(child.grid(), expected);
                assert_eq!(child.filled.count_ones() as usize, expected.blocks());
                let foreseen = !(may_clear & SlotMoveSet::only(played)).is_empty();
                assert!(foreseen || !clears, "{grid:?} {played:?}");
            }
        }
    }
}

#[test]
fn the_known_cases_hold() {
    for row in include_str!("../../../tests/cases/mayan.csv").lines().skip(1) {
        let [limit, board, exact, shortest, nodes, ..] = row.split(',').collect::<Vec<_>>()[..]
        else {
            panic!("short row {row}");
        };
        let limit = limit.parse().unwrap();
        let state = mayan().model.parse_state(board).unwrap();
        let plain = mayan().solve(&state, &query(Goal::Exact, Some(limit), RuleSet::NONE)).unwrap();
        assert_eq!(plain.tally.nodes.to_string(), nodes, "{row}");
        assert_eq!(
            mayan().model.moves_text(plain.outcome.solution().unwrap_or(&[])),
            exact,
            "{row}"
        );
        assert_eq!(answer(board, limit, Goal::Exact, "all").unwrap_or_default(), exact, "{row}");
        let length =
            answer(board, limit, Goal::Shortest, "all").map(|text| text.split_whitespace().count());
        assert_eq!(length, shortest.parse().ok(), "{row}");
    }
}

#[test]
fn random_subsets_keep_their_guarantees_and_count_alike_on_both_paths() {
    let mut random = stream("subsets", 1, 0, 0);
    for &goal in mayan().goals {
        let all = mayan().rule_book(Some(goal)).all();
        for (state, limit) in CASES.iter() {
            let baseline = mayan().solve(state, &query(goal, *limit, RuleSet::NONE)).unwrap();
            for round in 0..6 {
                let asked = query(
                    goal,
                    *limit,
                    all.iter().filter(|_| round == 0 || random.random()).collect(),
                );
                let answer = mayan().solve(state, &asked).unwrap();
                assert_guarantee(mayan(), state, &asked, &answer, &baseline);
                let portable = dispatch!(InstructionSet::Portable, |s| search::solve_on(
                    s,
                    &state.into(),
                    (),
                    &asked
                ))
                .unwrap();
                assert_eq!((portable.outcome, portable.tally), (answer.outcome, answer.tally));
            }
        }
    }
}

#[test]
fn further_rules_keep_the_answers_of_the_core_rules_on_deep_boards() {
    for (depth, slack, colors) in [(5, 0, 3), (5, 2, 6), (6, 0, 5), (7, 0, 7)] {
        let options = BoardOptions { slack, colors: Some(colors), ..Default::default() };
        for board in boards(depth, 12, options) {
            let solve = |set| {
                mayan()
                    .solve(
                        &board.state,
                        &query(Goal::Exact, board.limit, rules(mayan(), Goal::Exact, set)),
                    )
                    .unwrap()
            };
            assert_eq!(solve("all").outcome, solve("left_swap+transposition+spread").outcome);
        }
    }
}

#[test]
fn a_node_limit_stops_at_that_very_node() {
    let state = mayan().model.parse_state("a/ba/bcd/ca/bdcd").unwrap();
    let mut asked = query(Goal::Exact, Some(3), RuleSet::NONE);
    asked.limits.nodes = Some(2841);
    let stopped = mayan().solve(&state, &asked).unwrap();
    assert_eq!((stopped.outcome, stopped.tally.nodes), (Outcome::Stopped(Stop::NodeLimit), 2841));
    asked.limits.nodes = Some(2842);
    assert!(mayan().solve(&state, &asked).unwrap().outcome.solution().is_some());
}

/// A plain depth-first search that tries one move at a time. Returns whether it has stopped, at a
/// solution or at the node limit.
fn search_move_by_move(
    rules: &ActiveRules<Portable, ()>,
    mut state: IncrementalState,
    moves_left: u32,
    limit: u64,
    tally: &mut Tally,
) -> bool {
    let mut cuts = Vec::new();
    let open = rules
        .open_moves(BoardOnPath { state: &state, path: &[], moves_left }, |rule, pruned| {
            cuts.push((rule, pruned))
        });
    state.before_expanding(&rules.context);
    tally.expanded += u64::from(!open.unwrap().is_empty());
    let mut stopped_at = None;
    for played in open.unwrap() {
        if tally.nodes == limit {
            stopped_at = Some(played);
            break;
        }
        tally.nodes += 1;
        let has_stopped = if moves_left == 1 {
            let mut board = state.board.moved(Portable, played);
            board.settle(Portable);
            board.filled == 0
        } else {
            match state.child(&rules.context, played, moves_left - 1) {
                Ok(child) => search_move_by_move(rules, child, moves_left - 1, limit, tally),
                Err(rule) => {
                    tally.cuts[rule] += 1;
                    false
                }
            }
        };
        if has_stopped {
            stopped_at = Some(played);
            break;
        }
    }
    for (rule, pruned) in cuts {
        tally.cuts[rule] +=
            u64::from((pruned & stopped_at.map_or(!SlotMoveSet::NONE, SlotMoveSet::before)).len());
    }
    stopped_at.is_some()
}

#[test]
fn batches_count_like_one_move_at_a_time_wherever_they_stop() {
    for set in ["all-transposition", "left_swap+independent+traffic"] {
        for (state, moves) in TALL_CASES.iter().step_by(3) {
            for limit in [0, 1, 17, 100, 1000, 20_000] {
                let mut asked = query(Goal::Exact, *moves, rules(mayan(), Goal::Exact, set));
                asked.limits.nodes = Some(limit);
                let rules = ActiveRules::new(Portable, &state.into(), (), &asked).unwrap();
                let mut tally = Tally::ZERO;
                search_move_by_move(
                    &rules,
                    rules.start_state().unwrap(),
                    moves.unwrap(),
                    limit,
                    &mut tally,
                );
                assert_eq!(
                    mayan().solve(state, &asked).unwrap().tally,
                    tally,
                    "{set} within {limit}"
                );
            }
        }
    }
}

#[test]
fn cuts_after_the_solution_are_not_counted() {
    // Left swaps come before the solution, 32R, and after it.
    let state = mayan().model.parse_state("//baa/bab/ababaab").unwrap();
    let set = rules(mayan(), Goal::Exact, "left_swap");
    let answer = mayan().solve(&state, &query(Goal::Exact, Some(1), set)).unwrap();
    let plain = mayan().solve(&state, &query(Goal::Exact, Some(1), RuleSet::NONE)).unwrap();
    assert!(answer.outcome.solution().is_some());
    assert_eq!(answer.tally.nodes + answer.tally.cuts.iter().sum::<u64>(), plain.tally.nodes);
}

#[test]
fn counts_do_not_depend_on_earlier_searches() {
    let small = boards(5, 1, Default::default());
    let large = boards(8, 1, Default::default());
    let tally = |board: &Candidate| {
        mayan().solve(&board.state, &mayan().shortest_query(board.limit)).unwrap().tally
    };
    let fresh = std::thread::scope(|scope| scope.spawn(|| tally(&small[0])).join().unwrap());
    tally(&large[0]);
    assert_eq!([tally(&small[0]), tally(&small[0])], [fresh; 2]);
}

#[test]
fn generated_boards_have_the_size_and_depth_asked_for() {
    let options = BoardOptions { blocks: Some(18), colors: Some(5), ..Default::default() };
    for board in boards(3, 40, options) {
        let grid = Grid::from(&board.state);
        assert_eq!((grid.blocks(), grid.0.as_flattened().iter().max()), (18, Some(&5)));
        assert_eq!((board.claim, grid.replay(&board.solution)), (Claim::Exact(3), Replay::Solved));
        let shorter =
            mayan().solve(&board.state, &query(Goal::Shortest, Some(2), RuleSet::NONE)).unwrap();
        assert_eq!(shorter.outcome, Outcome::NoSolution);
    }
}

#[test]
fn a_suite_shows_every_trait_in_a_twentieth_of_its_boards() {
    let generator = BoardGenerator::new(5, BoardOptions::default()).unwrap();
    let suite = boards(5, 400, BoardOptions::default());
    assert!(suite.iter().all(|board| (20..=30).contains(&Grid::from(&board.state).blocks())));
    for index in 0..5 {
        let having = suite.iter().filter(|board| generator.traits(board)[index].1).count();
        assert!(having >= 20, "{:?} in {having} boards", generator.traits(&suite[0])[index].0);
    }
}

#[test]
fn mirror_images_and_recolorings_are_one_board() {
    let canonical = |text| notation::parse_board(text).unwrap().canonical();
    assert_eq!(canonical("ab/c//ca/b"), canonical("e/jd//j/de"));
    assert_ne!(canonical("ab/c//ca/b"), canonical("ab/c//cb/a"));
}
