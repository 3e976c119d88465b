//! Checks the fast cube model, the search and the generator against the reference model. It also
//! has the helpers for each rule's own test.

use rand::RngExt;

use super::cubies::{Cubies, TURNS};
use super::generator::known_counts;
use super::layers::DistanceLayers;
use super::metric::Metric::{self, Htm, Qtm};
use super::reference::{SOLVED, turned};
use super::rules::RULES;
use super::search::{self, Pruner};
use crate::domain::generator::Oracle;
use crate::domain::recipe::Recipe;
use crate::domain::{Domain, State};
use crate::random::stream;
use crate::search::{Answer, Goal, Outcome, Query, RuleSet, Stop};
use crate::simd::{InstructionSet, Portable, dispatch};
use crate::testing::{SMALL_MEMORY, assert_guarantee, assert_rule_pays, query, rules, standard};

type TestCubes = Vec<(State, Option<u32>)>;

fn domain(metric: Metric) -> &'static Domain {
    standard().find("cube", metric.label()).unwrap()
}

pub fn scrambled(moves: &str) -> State {
    domain(Htm).notation.scrambled(moves).unwrap()
}

fn solve_on(
    path: InstructionSet,
    metric: Metric,
    state: &State,
    asked: &Query,
    batches: bool,
) -> Answer {
    dispatch!(path, |s| search::solve_with(
        Pruner::new(s, metric, (), asked),
        Cubies::of(state),
        asked,
        batches
    ))
    .unwrap()
}

pub fn random_cubes(count: u64) -> impl Iterator<Item = Cubies> {
    (0..count).map(|index| {
        let mut random = stream("random cubes", 1, 0, index);
        (0..40)
            .fold(Cubies::SOLVED, |cube, _| cube.then(Portable, TURNS[random.random_range(0..18)]))
    })
}

fn cubes(metric: Metric, depth: u32, count: usize) -> TestCubes {
    let puzzle = domain(metric);
    let recipe = Recipe::new("cube", depth, count as u64);
    let oracle = Oracle { engine: puzzle.engine, query: puzzle.shortest_query(None) };
    let generator =
        puzzle.generators.open(&Recipe { memory: SMALL_MEMORY, ..recipe }, depth, oracle).unwrap();
    let found = (0..1000).filter_map(|index| generator.candidate(index).ok());
    found.take(count).map(|cube| (cube.state, None)).collect()
}

/// Cubes on which search without rules is quick, and some whose limit is too low.
fn shallow_cases(metric: Metric) -> TestCubes {
    let deepest = if metric == Qtm { 6 } else { 5 };
    let mut cases: TestCubes = (0..=deepest).flat_map(|depth| cubes(metric, depth, 6)).collect();
    cases.extend(cubes(metric, 8, 4).into_iter().map(|(state, _)| (state, Some(deepest - 1))));
    cases
}

fn deep_cases(metric: Metric) -> TestCubes {
    [0, 1]
        .into_iter()
        .flat_map(|extra| cubes(metric, search::deep_from(metric) + extra, 5))
        .collect()
}

/// Cubes whose last iteration is long enough to have its openings reordered.
pub fn long_cases(metric: Metric, count: usize) -> TestCubes {
    cubes(metric, if metric == Qtm { 15 } else { 13 }, count)
}

/// Asserts that a rule alone keeps its guarantee, and needs fewer nodes than search with no rules.
pub fn assert_pays(rule: &str, metrics: &[Metric]) {
    for &metric in metrics {
        assert_rule_pays(domain(metric), Goal::Shortest, "none", rule, &shallow_cases(metric));
    }
}

/// Like [`assert_pays`], for a rule that acts only in deep searches. Those are too slow without the
/// core rules, so it is tested on top of them.
pub fn assert_pays_when_deep(rule: &str, metrics: &[Metric]) {
    let core = "undo+repeat+commute+parity+corners+edges+perimeter";
    for &metric in metrics {
        // Switching ends helps only if another rule makes the two ends differ.
        let base = if rule == "two_ends" { "all" } else { core };
        assert_rule_pays(domain(metric), Goal::Shortest, base, rule, &deep_cases(metric));
    }
}

#[test]
fn moves_equal_the_reference_model_with_and_without_vector_code() {
    for cube in random_cubes(100) {
        assert_eq!(Cubies::from_stickers(&cube.stickers()).unwrap(), cube);
        assert_eq!(cube.then(Portable, cube.inverse()), Cubies::SOLVED);
        for (played, path) in Htm.moves().flat_map(|m| InstructionSet::all().map(|path| (m, path)))
        {
            let tuned = dispatch!(path, |s| cube.then(s, TURNS[usize::from(played)]));
            assert_eq!(tuned.stickers(), turned(cube.stickers(), &[played]));
        }
    }
}

#[test]
fn breadth_first_search_finds_the_known_counts() {
    for (metric, radius) in [(Qtm, 6), (Htm, 5)] {
        let layers = DistanceLayers::new(metric, radius);
        let counts: Vec<_> =
            (0..=radius).map(|distance| layers.at(distance).len() as u64).collect();
        assert_eq!(counts, known_counts(metric)[..=radius as usize]);
    }
}

#[test]
fn the_known_cases_hold() {
    for row in include_str!("../../../tests/cases/cube.csv").lines().skip(1) {
        let [metric, state, _, solution, nodes] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("short row {row}");
        };
        let puzzle = standard().find("cube", metric).unwrap();
        let state = puzzle.model.parse_state(state).unwrap();
        let solve = |set| {
            puzzle
                .solve(&state, &Query { is_quick: true, ..query(Goal::Shortest, None, set) })
                .unwrap()
        };
        assert_eq!(
            puzzle
                .model
                .moves_text(solve(puzzle.rule_book(None).all()).outcome.solution().unwrap()),
            solution
        );
        if let Ok(nodes @ ..500_000_000) = nodes.parse::<u64>() {
            let plain = solve(RuleSet::NONE);
            assert_eq!(plain.tally.nodes, nodes, "{row}");
            assert_eq!(puzzle.model.moves_text(plain.outcome.solution().unwrap()), solution);
        }
    }
}

#[test]
fn a_failed_search_costs_the_known_nodes() {
    let (state, _) = cubes(Qtm, 8, 1).remove(0);
    let solve = |set| {
        domain(Qtm)
            .solve(&state, &query(Goal::Shortest, Some(5), rules(domain(Qtm), Goal::Shortest, set)))
            .unwrap()
    };
    assert_eq!(solve("none").tally.nodes, 296_124);
    assert_eq!(solve("none").nodes_before_last, 296_124 - 271_452);
    assert_eq!(solve("undo+repeat+commute").tally.nodes, 117_582);
}

#[test]
fn random_subsets_keep_their_guarantees_and_count_alike_on_every_path() {
    let mut random = stream("subsets", 1, 0, 0);
    for metric in [Qtm, Htm] {
        for (state, limit) in shallow_cases(metric) {
            let baseline =
                domain(metric).solve(&state, &query(Goal::Shortest, limit, RuleSet::NONE)).unwrap();
            for _ in 0..4 {
                let asked = query(
                    Goal::Shortest,
                    limit,
                    (0..RULES.len()).filter(|_| random.random()).collect(),
                );
                let answer = domain(metric).solve(&state, &asked).unwrap();
                assert_guarantee(domain(metric), &state, &asked, &answer, &baseline);
                for path in InstructionSet::all() {
                    let other = solve_on(path, metric, &state, &asked, true);
                    assert_eq!((&other.outcome, other.tally), (&answer.outcome, answer.tally));
                }
            }
        }
    }
}

#[test]
fn batches_threads_and_paths_do_not_change_a_deep_search() {
    let mut random = stream("deep subsets", 1, 0, 0);
    for metric in [Qtm, Htm] {
        let core = rules(
            domain(metric),
            Goal::Shortest,
            "undo+repeat+commute+parity+corners+edges+perimeter",
        );
        let needed = rules(domain(metric), Goal::Shortest, "undo+corners+edges");
        for (state, _) in deep_cases(metric) {
            let baseline =
                domain(metric).solve(&state, &query(Goal::Shortest, None, core)).unwrap();
            for round in 0..4 {
                let chosen = (0..RULES.len()).filter(|_| round == 0 || random.random_ratio(2, 3));
                let mut asked = query(Goal::Shortest, None, needed.union(chosen.collect()));
                let answer = domain(metric).solve(&state, &asked).unwrap();
                assert_guarantee(domain(metric), &state, &asked, &answer, &baseline);
                let threaded = domain(metric)
                    .solve(&state, &Query { on_all_threads: Some(&|_| {}), ..asked })
                    .unwrap();
                assert_eq!(threaded.outcome, answer.outcome);

                for limit in [None, Some(random.random_range(0..answer.tally.nodes))] {
                    asked.limits.nodes = limit;
                    let path =
                        if round == 0 { InstructionSet::Portable } else { InstructionSet::best() };
                    let swept = domain(metric).solve(&state, &asked).unwrap();
                    let walked = solve_on(path, metric, &state, &asked, false);
                    assert_eq!((&swept.outcome, swept.tally), (&walked.outcome, walked.tally));
                    if let Some(limit) = limit {
                        assert_eq!(
                            (swept.outcome, swept.tally.nodes),
                            (Outcome::Stopped(Stop::NodeLimit), limit)
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn switching_ends_counts_alike_in_batches_when_rules_read_one_side() {
    for set in ["inverse", "idle_axis", "coset"] {
        let set = format!("undo+commute+corners+two_ends+{set}");
        for (state, _) in deep_cases(Htm) {
            let asked = query(Goal::Shortest, None, rules(domain(Htm), Goal::Shortest, &set));
            let [swept, walked] = [true, false]
                .map(|batches| solve_on(InstructionSet::best(), Htm, &state, &asked, batches));
            assert_eq!((swept.outcome, swept.tally), (walked.outcome, walked.tally), "{set}");
        }
    }
}

#[test]
fn reordered_iterations_count_alike_in_batches_and_find_alike_on_threads() {
    for metric in [Qtm, Htm] {
        for (state, _) in long_cases(metric, 2) {
            let mut asked = query(Goal::Shortest, None, domain(metric).rule_book(None).all());
            let answer = domain(metric).solve(&state, &asked).unwrap();
            let threaded = domain(metric)
                .solve(&state, &Query { on_all_threads: Some(&|_| {}), ..asked })
                .unwrap();
            assert_eq!(threaded.outcome, answer.outcome);
            for limit in [None, Some(answer.tally.nodes - 100)] {
                asked.limits.nodes = limit;
                let swept = domain(metric).solve(&state, &asked).unwrap();
                let walked = solve_on(InstructionSet::best(), metric, &state, &asked, false);
                assert_eq!((swept.outcome, swept.tally), (walked.outcome, walked.tally));
            }
        }
    }
}

#[test]
fn coset_rules_cut_in_shallow_searches_unless_the_query_is_quick() {
    let puzzle = domain(Qtm);
    let (state, _) = cubes(Qtm, 9, 1).remove(0);
    for set in ["coset", "inverse", "idle_axis", "three_axes"] {
        let mut asked = query(Goal::Shortest, Some(6), rules(puzzle, Goal::Shortest, set));
        let cuts =
            |asked: &Query| puzzle.solve(&state, asked).unwrap().tally.cuts.iter().sum::<u64>();
        assert!(cuts(&asked) > 0, "{set}");
        asked.is_quick = true;
        assert_eq!(cuts(&asked), 0, "{set}");
    }
}

#[test]
fn reordering_leaves_a_whole_tree_as_it_is() {
    for (state, _) in long_cases(Htm, 3) {
        let tally = |set| {
            domain(Htm)
                .solve(
                    &state,
                    &query(Goal::Shortest, Some(12), rules(domain(Htm), Goal::Shortest, set)),
                )
                .unwrap()
                .tally
        };
        for set in ["all-busy_first", "all-near_first", "all-busy_first-near_first"] {
            assert_eq!(tally("all"), tally(set), "{set}");
        }
    }
}

#[test]
fn a_scramble_that_solves_itself_has_depth_zero() {
    let state = scrambled("L2 R2 U2 D2 L2 R2 U2 D2");
    assert_eq!(
        domain(Htm).solve(&state, &domain(Htm).shortest_query(Some(7))).unwrap().outcome,
        Outcome::Solved(vec![])
    );
}

#[test]
fn impossible_cubes_name_their_fault() {
    for (swaps, cause) in [
        (&[(8, 9), (8, 20)][..], "twisted corner"),
        (&[(5, 10)], "flipped edge"),
        (&[(10, 19)], "swapped pair"),
        (&[(8, 9)], "wrong stickers: the URF corner"),
        (&[(4, 9)], "two centers"),
    ] {
        let mut state = SOLVED;
        swaps.iter().for_each(|&(a, b)| state.0.swap(a, b));
        let message = domain(Qtm)
            .model
            .parse_state(&domain(Qtm).model.state_text(&state.into()))
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}
