//! Tests the audit with deliberately faulty rules, which it must detect, identify and shrink.

use std::sync::LazyLock;
use std::time::Duration;

use super::examiner::{Baseline, Examiner, Flaw};
use super::trials::{Audit, Failure, STAGES};
use crate::cube::Cube;
use crate::domain::cases::{Case, Reach};
use crate::domain::{Domain, Registry, Replay};
use crate::mayan::{Grid, Mayan};
use crate::random::{self, Random};
use crate::rules::Transposition;
use crate::search::Goal::{self, Exact, Shortest};
use crate::search::Store;
use crate::testing::{Dial, Hooks, SMALL_MEMORY, find, puzzle, rules, standard};
use crate::tiles::Tiles;
use crate::{About, Guarantee, Lab, Moves, Node, Rule};

/// A transposition table that forgets how many moves were left.
struct Forgetful;

impl Rule<Tiles<8>> for Forgetful {
    fn about(&self) -> About {
        About::new("forgetful", "", "").experimental().stateful()
    }

    fn has_seen(&self, node: &Node<Tiles<8>>, store: &mut Store<Tiles<8>>) -> bool {
        let visit = store.visits.entry(node.state);
        std::mem::replace(&mut visit.left, 1) == 1
            && std::mem::replace(&mut visit.state, *node.state) == *node.state
    }
}

static FAULTY: LazyLock<&Registry> = LazyLock::new(|| {
    let experimental = |name| About::new(name, "", "").experimental();
    // One move may clear two colors.
    let colors = |node: &Node<Mayan>| {
        (1..=10).filter(|color| node.state.0.as_flattened().contains(color)).count() as u32
    };
    let colors = Hooks { about: experimental("colors"), bound: colors, ..Hooks::idle("") };
    // A swap and its repetition may be needed to use up spare moves.
    let last = |node: &Node<Mayan>| node.path.last().map_or(Moves::NONE, |&last| Moves::only(last));
    let no_undo = Hooks { about: experimental("no_undo"), bars: last, ..Hooks::idle("") };
    // This bound is too high by one, and only at a depth that a search without rules cannot reach.
    let flipped = |node: &Node<Cube>| {
        let flipped: usize = (0..12).map(|slot| node.state.edge(slot).orientation).sum();
        if flipped >= 4 && node.left == 10 { 11 } else { 0 }
    };
    let deep = Hooks { about: experimental("deep"), bound: flipped, ..Hooks::idle("") };
    // Moves 0 and 1 are the same, so the first can be a dead end, unless the second is cut too.
    let later = Hooks::<Dial> {
        about: About::new("later", "", "").guarantee(Guarantee::SameLength),
        bars: |node| if node.path.last() == Some(&0) { Moves::first(3) } else { Moves::NONE },
        ..Hooks::idle("")
    };
    let lab = Lab::standard().rule(Mayan, vec![colors, no_undo]).rule(Cube::QTM, vec![deep]);
    let lab = lab.rule(Tiles::<8>, Forgetful).puzzle(Dial(&[1, 1, 99]), (later, Transposition));
    lab.into_registry().unwrap()
});

fn audit_of(puzzle: &'static Domain, goal: Goal, set: Option<&str>) -> Audit {
    let examiner = Examiner {
        puzzle,
        book: puzzle.rule_book(Some(goal)),
        memory: SMALL_MEMORY,
        tuning: Box::leak(Box::default()),
    };
    Audit::new(
        "prunelab".into(),
        None,
        examiner,
        Vec::from_iter(set.map(|set| rules(puzzle, goal, set))),
    )
}

/// Audits a faulty rule and returns its failure. Checks that the counterexample fails again with
/// the rule, and passes without it.
fn expect_failure(puzzle: &str, goal: Goal, rule: &str) -> Failure {
    let puzzle = find(&FAULTY, puzzle);
    let mut audit = audit_of(puzzle, goal, Some(rule));
    audit.explore(1, Duration::ZERO).unwrap();
    assert!(audit.has_failed() && audit.to_string().contains("BROKEN"), "{audit}");
    let failure = audit.failures.remove(0);
    assert_eq!(failure.faulty_rules, rules(puzzle, goal, rule));
    let fails_again = |set| {
        let mut again = audit_of(puzzle, goal, Some(set));
        again.examine_one(&failure.case).unwrap();
        again.has_failed()
    };
    assert!(fails_again(rule) && !fails_again("all"));
    failure
}

fn blocks(failure: &Failure) -> usize {
    Grid::from(&failure.case.state).blocks()
}

#[test]
fn a_bound_that_is_too_high_is_caught() {
    assert!(blocks(&expect_failure("mayan", Shortest, "colors")) <= 6);
}

#[test]
fn a_bound_too_high_by_one_is_caught_in_a_rule_of_deep_searches() {
    expect_failure("cube qtm", Shortest, "deep");
}

#[test]
fn known_solutions_expose_a_wrong_bound_without_a_search() {
    let cube = find(&FAULTY, "cube qtm");
    let mut audit = audit_of(cube, Shortest, Some("deep"));
    audit.begin_stage("random", Baseline::Search(Reach::NoSearch));
    audit
        .examine(1, 0, 20, |_, random: &mut Random| cube.cases.draw(Reach::NoSearch, random))
        .unwrap();
    let [failure] = &audit.failures[..] else { panic!("{audit}") };
    assert!(failure.flaw == Flaw::Bound && audit.to_string().contains("--solution"), "{audit}");
}

#[test]
fn a_transposition_key_without_the_moves_left_is_caught() {
    assert!(expect_failure("tiles8", Shortest, "forgetful").case.limit <= 4);
}

#[test]
fn no_undo_is_caught_under_exact() {
    assert!(blocks(&expect_failure("mayan", Exact, "no_undo")) <= 4);
}

#[test]
fn move_pruning_that_is_sound_alone_is_caught_with_a_transposition_table() {
    let dial = find(&FAULTY, "dial");
    let mut audit = audit_of(dial, Shortest, None);
    audit.explore(1, Duration::ZERO).unwrap();
    let [failure] = &audit.failures[..] else { panic!("{audit}") };
    assert_eq!(failure.faulty_rules, rules(dial, Shortest, "later+transposition"));
    assert!(audit.to_string().contains("BROKEN with others"), "{audit}");
}

#[test]
fn a_large_failure_of_a_whole_set_shrinks_to_one_rule_and_a_few_blocks() {
    let mayan = puzzle("mayan");
    let draw = |index| mayan.cases.draw(Reach::NoRule, &mut random::stream("large", 1, 0, index));
    let mut audit = audit_of(mayan, Exact, Some("all+same_color"));
    for case in (0..300).filter_map(draw).filter(|case| Grid::from(&case.state).blocks() >= 12) {
        audit.examine_one(&case).unwrap();
    }
    let [failure] = &audit.failures[..] else { panic!("{audit}") };
    assert_eq!(failure.faulty_rules, rules(mayan, Exact, "same_color"));
    assert!(blocks(failure) <= 6, "{audit}");
}

#[test]
fn a_rule_that_never_fired_is_not_tested() {
    let cube = puzzle("cube htm");
    let mut audit = audit_of(cube, Shortest, Some("undo+two_ends"));
    audit
        .examine_one(&Case {
            state: cube.notation.scrambled("R U F").unwrap(),
            limit: 3,
            known: None,
        })
        .unwrap();
    assert_eq!((audit.untested(), audit.has_failed()), (vec!["two_ends"], false));
}

#[test]
fn known_solutions_of_drawn_and_smaller_cases_solve_them() {
    for (puzzle, (reach, _)) in
        standard().domains.iter().flat_map(|p| STAGES.map(|stage| (p, stage)))
    {
        let draw = |index| puzzle.cases.draw(reach, &mut random::stream("draw", 1, 0, index));
        let mut cases: Vec<Case> = (0..20).filter_map(draw).collect();
        assert!(cases.len() >= 5, "{} {reach:?}", puzzle.name);
        cases.extend(puzzle.cases.smaller(&cases[0]));
        for Case { state, known, .. } in cases {
            assert_eq!(puzzle.model.parse_state(&puzzle.model.state_text(&state)).unwrap(), state);
            assert!(
                known.is_none_or(|moves| puzzle.model.replay(&state, &moves) == Replay::Solved)
            );
        }
    }
}

#[test]
fn the_small_boards_are_all_there() {
    // Three blocks make 35 shapes and 5 colorings. Of these, 5 columns and 3 rows are runs.
    let (_, cases) = puzzle("mayan").cases.small();
    let three = |case: &&Case| case.limit == 1 && Grid::from(&case.state).blocks() == 3;
    assert_eq!(cases.iter().filter(three).count(), 35 * 5 - 8);
}
