//! Faults planted in the real rules, which the audit must find, blame and shrink.

use super::*;
use crate::puzzles::cube::Metric::{Htm, Qtm};
use crate::puzzles::mayan::Mayan;
use crate::puzzles::mayan::reference::Grid;
use crate::puzzles::planted::Fault;
use crate::puzzles::testing::{SMALL_MEMORY, rules};
use crate::puzzles::{PUZZLES, Puzzle, Replay};
use crate::search::Goal::{self, Exact, Shortest};

fn audit_of(puzzle: &'static dyn Puzzle, goal: Goal, set: &str) -> Audit {
    let examiner = Examiner { puzzle, book: puzzle.rule_book(Some(goal)), memory: SMALL_MEMORY };
    Audit::new(examiner, vec![rules(puzzle, goal, set)])
}

fn explored(puzzle: &'static dyn Puzzle, goal: Goal, set: &str) -> Audit {
    let mut audit = audit_of(puzzle, goal, set);
    audit.explore(1, Duration::ZERO);
    audit
}

/// The failure that blames the rule, which must show again on its case, but only with the fault.
fn conviction(fault: Fault, puzzle: &'static dyn Puzzle, goal: Goal, rule: &str) -> Failure {
    let mut audit = fault.during(|| explored(puzzle, goal, rule));
    assert!(audit.has_failed() && audit.to_string().contains("BROKEN"), "{audit}");
    let failure = audit.failures.remove(0);
    assert_eq!(failure.culprits, rules(puzzle, goal, rule));
    let fails_again = || {
        let mut again = audit_of(puzzle, goal, rule);
        again.examine_one(&failure.case);
        again.has_failed()
    };
    assert!(fault.during(fails_again) && !fails_again());
    failure
}

fn blocks(failure: &Failure) -> usize {
    Grid::from(&failure.case.state).blocks()
}

#[test]
fn a_bound_too_high_by_one_is_caught() {
    assert!(blocks(&conviction(Fault::SpreadTooHigh, &Mayan, Shortest, "spread")) <= 4);
}

#[test]
fn a_bound_too_high_by_one_is_caught_in_a_rule_of_deep_searches() {
    conviction(Fault::AxesTooHigh, &Qtm, Shortest, "three_axes");
}

#[test]
fn known_solutions_convict_a_bound_with_no_search() {
    let mut audit = audit_of(&Qtm, Shortest, "three_axes");
    audit.begin("random", Baseline::Search(Reach::NoSearch));
    let draw = |_, random: &mut Random| Qtm.specimens().draw(Reach::NoSearch, random);
    Fault::AxesTooHigh.during(|| audit.examine(1, 0, 200, draw));
    let [failure] = &audit.failures[..] else { panic!("{audit}") };
    assert!(failure.flaw == Flaw::Bound && audit.to_string().contains("--solution"), "{audit}");
}

#[test]
fn a_transposition_key_without_the_moves_left_is_caught() {
    assert!(blocks(&conviction(Fault::KeyWithoutMovesLeft, &Mayan, Exact, "transposition")) <= 4);
}

#[test]
fn no_undo_is_caught_under_exact() {
    assert!(blocks(&conviction(Fault::NoUndo, &Mayan, Exact, "independent")) <= 4);
}

#[test]
fn a_large_failure_of_a_whole_set_shrinks_to_one_rule_and_a_few_blocks() {
    let draw =
        |index| Mayan.specimens().draw(Reach::NoRule, &mut random::stream("large", 1, 0, index));
    let mut audit = audit_of(&Mayan, Exact, "all+same_color");
    for case in (0..300).filter_map(draw).filter(|case| Grid::from(&case.state).blocks() >= 12) {
        audit.examine_one(&case);
    }
    let [failure] = &audit.failures[..] else { panic!("{audit}") };
    assert_eq!(failure.culprits, rules(&Mayan, Exact, "same_color"));
    assert!(blocks(failure) <= 6, "{audit}");
}

#[test]
fn a_rule_that_never_fired_is_not_tested() {
    let mut audit = audit_of(&Htm, Shortest, "undo+two_ends");
    audit.examine_one(&Case { state: Htm.scrambled("R U F").unwrap(), limit: 3, known: None });
    assert_eq!((audit.untested(), audit.has_failed()), (vec!["two_ends"], false));
}

#[test]
fn known_solutions_of_drawn_and_smaller_cases_solve_them() {
    for (puzzle, (reach, _)) in PUZZLES.into_iter().flat_map(|p| STAGES.map(|stage| (p, stage))) {
        let draw = |index| puzzle.specimens().draw(reach, &mut random::stream("draw", 1, 0, index));
        let mut cases: Vec<Case> = (0..20).filter_map(draw).collect();
        assert!(cases.len() >= 5, "{} {reach:?}", puzzle.name());
        cases.extend(puzzle.specimens().smaller(&cases[0]));
        for Case { state, known, .. } in cases {
            assert_eq!(puzzle.parse_state(&puzzle.state_text(&state)).unwrap(), state);
            assert!(known.is_none_or(|moves| puzzle.replay(&state, &moves) == Replay::Solved));
        }
    }
}

#[test]
fn the_small_boards_are_all_there() {
    // Three blocks make 35 shapes and 5 colorings. Of these, 5 columns and 3 rows are runs.
    let (_, cases) = Mayan.specimens().small();
    let three = |case: &&Case| case.limit == 1 && Grid::from(&case.state).blocks() == 3;
    assert_eq!(cases.iter().filter(three).count(), 35 * 5 - 8);
}
