//! Registering, and outside code within each search.

use std::sync::atomic::AtomicBool;

use crate::cube::{Cube, Cubies};
use crate::dataset::generate;
use crate::dataset::verify::{self, Doubt};
use crate::domain::Instance;
use crate::domain::cases::Reach;
use crate::domain::recipe::Recipe;
use crate::mayan::Mayan;
use crate::random::stream;
use crate::records::dataset::Claim;
use crate::rules::{Perimeter, Sequences, Transposition, Undo};
use crate::run::plan::{Plan, Sets};
use crate::run::{self, RunRequest, Settings, experiment};
use crate::search::{Goal, RuleSet};
use crate::store::NEVER;
use crate::testing::{Dial, Hooks, SMALL_MEMORY, find, puzzle, query, rules};
use crate::tiles::Tiles;
use crate::{
    About, Abstraction, Guarantee, Lab, Meter, Move, Moves, Node, PatternDatabase, Puzzle, Rule,
    Solver, report,
};

const DIAL: Dial = Dial(&[1, 99, 7, 93]);

fn fault(lab: Lab) -> String {
    lab.search("dial").and_then(|search| search.solve("13")).unwrap_err().to_string()
}

#[test]
fn a_puzzle_takes_64_rules_and_no_more() {
    let lab = |count: usize| {
        let mut rules =
            Vec::from_iter((0..count).map(|place| Hooks::<Dial>::idle(format!("r{place}").leak())));
        rules[count - 1].bound = |node| u32::from(*node.state.min(&(100 - node.state))).div_ceil(7);
        Lab::new().puzzle(DIAL, rules)
    };
    let found = lab(64).search("dial").unwrap().solve("50").unwrap();
    assert!(found.cuts("r63") > 0 && found.solution().unwrap().split(' ').count() == 8);
    assert_eq!(fault(lab(65)), "dial has 65 rules and solvers, but a puzzle has at most 64");
}

#[test]
fn a_registration_that_cannot_work_names_its_cause() {
    let with = |name| Lab::new().puzzle(DIAL, vec![Hooks::idle("first"), Hooks::idle(name)]);
    for (lab, cause) in [
        (with("first"), "already has a rule or set called `first`"),
        (with("all"), "already has a rule or set called `all`"),
        (with("a+b"), "the rule `a+b` needs a name of small letters"),
        (with("fine").puzzle(DIAL, ()), "there is already a puzzle dial"),
        (Lab::new().puzzle(Dial(&[]), ()), "names 0 moves"),
        (Lab::new().rule(Tiles::<8>, ()), "tiles8 must be registered before"),
        (Lab::standard().rule(Cube::QTM, Transposition), "cannot take `transposition`"),
    ] {
        let message = fault(lab);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_general_rules_keep_the_answer_in_every_subset() {
    let general = (Undo, Sequences::<Dial>::new(|_| 0), Perimeter::new(), Transposition);
    let dial = find(Lab::new().puzzle(DIAL, general).into_registry().unwrap(), "dial");
    for place in 0..100 {
        let state = dial.model.parse_state(&place.to_string()).unwrap();
        let solve = |set| dial.solve(&state, &query(Goal::Shortest, None, set)).unwrap().outcome;
        let plain = solve(RuleSet::NONE);
        assert!(dial.rule_book(None).all().subsets().all(|set| solve(set) == plain), "{place}");
    }
}

/// The dial's place, as `index` of `size` entries.
struct Places {
    size: usize,
    index: fn(usize) -> usize,
}

impl Abstraction<Dial> for Places {
    fn name(&self) -> String {
        "places".into()
    }

    fn size(&self) -> usize {
        self.size
    }

    fn index(&self, &place: &u8) -> usize {
        (self.index)(place.into())
    }
}

impl Rule<Dial> for PatternDatabase<Dial, Places> {
    fn about(&self) -> About {
        About::new("table", "", "")
    }

    fn bound(&self, node: &Node<Dial>) -> u32 {
        self.distance(node)
    }
}

#[test]
fn tables_and_learned_sequences_refuse_what_would_make_them_unsound() {
    let table = |size, index| Lab::new().puzzle(DIAL, PatternDatabase::new(Places { size, index }));
    let exact = table(100, |place| place).search("dial").unwrap().solve("13").unwrap();
    assert_eq!((exact.solution(), exact.nodes()), (Some("m0 m3 m3"), 1 + 4 + 4));
    for (lab, cause) in [
        (table(50, |place| place), "has 50 entries, but gives"),
        (table(10, |place| place / 10), "is no lower bound"),
        (Lab::new().puzzle(Dial(&[1, 7]), Perimeter::new()), "needs moves that can be taken back"),
    ] {
        let message = fault(lab);
        assert!(message.contains(cause), "{message}");
    }
    // One sequence can stand in for another only where it is legal too.
    let lab = Lab::new().puzzle(Tiles::<8>, Sequences::<Tiles<8>>::new(|_| 0));
    let message = lab.search("tiles8").unwrap().solve("1 0 2 3 4 5 6 7 8").unwrap_err().to_string();
    assert!(message.contains("their moves differ"), "{message}");
}

/// Checks that a node's path can have led to it, by which rules may go.
fn has_true_path(node: &Node<Cube>) -> u32 {
    assert!(node.path.iter().all(|&played| node.puzzle.moves(node.state).has(played)));
    assert!(node.path.windows(2).all(|pair| node.puzzle.inverse(pair[0]) != Some(pair[1])));
    0
}

fn misplaced_edges(cube: &Cubies) -> u32 {
    (0..12).filter(|&slot| cube.edge(slot) != Cube::QTM.solved().edge(slot)).count() as u32
}

#[test]
fn outside_rules_in_the_tuned_searches_count_as_the_built_in_ones_do() {
    let own_undo = Hooks::<Cube> {
        bars: |node| {
            node.path.last().and_then(|&last| node.puzzle.inverse(last)).into_iter().collect()
        },
        ..Hooks::idle("own_undo")
    };
    let edges = Hooks::<Cube> {
        bound: |node| misplaced_edges(node.state).div_ceil(4),
        ..Hooks::idle("own_edges")
    };
    let checker = Hooks::<Cube> { bound: has_true_path, ..Hooks::idle("checker") };
    let own_left_swap = Hooks::<Mayan> {
        bars: |node| {
            let is_swap = |played: &Move| {
                let column = usize::from(played / 16);
                let row = usize::from(played % 16 / 2);
                played % 2 == 1 && column > 0 && node.state.color(column - 1, row) != 0
            };
            Moves::first(80).filter(is_swap).collect()
        },
        ..Hooks::idle("own_left_swap")
    };
    let lab = Lab::standard().rule(Cube::QTM, vec![own_undo, edges]).rule(Cube::QTM, vec![checker]);
    let registry = lab.rule(Mayan, vec![own_left_swap]).into_registry().unwrap();
    let deep = "corners+edges+perimeter+coset+inverse+two_ends+commute+repeat";
    for (name, reach, built_in, outside) in [
        ("cube qtm", Reach::NoRule, "undo".to_owned(), "own_undo".to_owned()),
        (
            "cube qtm",
            Reach::CoreRules,
            "corners+edges+coset+undo".into(),
            "corners+edges+coset+own_undo".into(),
        ),
        ("cube qtm", Reach::CoreRules, format!("{deep}+undo"), format!("{deep}+undo+checker")),
        ("mayan", Reach::NoRule, "left_swap".into(), "own_left_swap".into()),
        ("mayan", Reach::CoreRules, "all".into(), "all".into()),
    ] {
        let standard = puzzle(name);
        let extended = find(registry, name);
        let goal = standard.goals[0];
        for case in (0..8)
            .filter_map(|index| standard.cases.draw(reach, &mut stream("outside", 1, 0, index)))
        {
            let [expected, found] =
                [(standard, &built_in), (extended, &outside)].map(|(puzzle, set)| {
                    let answer = puzzle
                        .solve(
                            &case.state,
                            &query(goal, Some(case.limit), rules(puzzle, goal, set)),
                        )
                        .unwrap();
                    (answer.outcome, answer.tally.nodes, answer.tally.cuts.iter().sum::<u64>())
                });
            assert_eq!(found, expected, "{outside}");
        }
    }
    let cube = find(registry, "cube qtm");
    let cases = [(cube.notation.scrambled("R U F D' L B").unwrap(), None)];
    crate::testing::assert_rule_pays(cube, Goal::Shortest, "none", "own_edges", &cases);
}

/// Plays its one move until the dial is solved.
struct Stubborn(Move);

impl Solver<Dial> for Stubborn {
    fn about(&self) -> About {
        About::new(["stubborn", "hasty"][usize::from(self.0)], "", "")
    }

    fn solve(&self, start: &Node<Dial>, meter: &mut Meter) -> Option<Vec<Move>> {
        let moves = vec![self.0; 100 - usize::from(*start.state)];
        moves.iter().all(|_| meter.count_node()).then_some(moves)
    }
}

#[test]
fn a_solver_stands_alone_and_its_answer_is_checked() {
    let lab = Lab::new().puzzle(DIAL, Undo).solver(DIAL, Stubborn(0)).solver(DIAL, Stubborn(1));
    let solve = |set| lab.search("dial")?.rules(set)?.solve("98");
    let found = solve("stubborn").unwrap();
    assert_eq!((found.solution(), found.nodes()), (Some("m0 m0"), 2));
    assert_eq!(solve("all").unwrap().nodes(), 4 + 2);
    assert_eq!(
        solve("hasty").unwrap_err().to_string(),
        "the search is wrong: its solution does not solve it"
    );
    assert_eq!(
        solve("stubborn+undo").unwrap_err().to_string(),
        "`stubborn` is a solver, and takes no rules"
    );
}

#[test]
fn a_search_can_be_limited_and_canceled() {
    let lab = Lab::standard();
    let state = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
    let search = lab.search("tiles15").unwrap().memory(SMALL_MEMORY);
    assert_eq!(search.limit(45).solve(state).unwrap().solution(), None);
    let canceled = search.rules("none").unwrap().cancel_on(&AtomicBool::new(true)).solve(state);
    assert_eq!(canceled.unwrap_err().to_string(), "the search was canceled");
}

#[test]
fn a_weighted_bound_is_reported_by_its_lengths_and_not_as_wrong() {
    let doubled = |node: &Node<Tiles<8>>| {
        let steps = |tile: usize, place: usize| {
            (tile / 3).abs_diff(place / 3) + (tile % 3).abs_diff(place % 3)
        };
        2 * (1..=8).map(|tile| steps(tile, node.state.place_of(tile)) as u32).sum::<u32>()
    };
    let about = About::new("weighted", "", "").guarantee(Guarantee::Unsound);
    let lab = Lab::standard().rule(Tiles::<8>, Hooks { about, bound: doubled, ..Hooks::idle("") });
    let registry = lab.into_registry().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let instances =
        generate::in_memory(registry, &Recipe::new("tiles8", 24, 20), &crate::store::NEVER)
            .unwrap();
    let plan = Plan::of(Sets::Named(["classic", "undo+weighted"].map(String::from).into()));
    let experiments = plan.experiments(registry, &instances).unwrap();
    let settings =
        Settings { repeats: 1, node_limit: None, time_limit: None, memory: SMALL_MEMORY };
    let jobs = &experiment::jobs(&instances, &experiments);
    let request = RunRequest { registry, jobs, settings, shard: None, judge: None, inputs: &[] };
    run::execute(request, folder.path(), &NEVER).unwrap();
    let summary =
        report::write(&[folder.path()], folder.path(), &|_, _, _, _| None, &NEVER).unwrap();
    assert!(
        summary.answer.contains("undo+weighted takes 1.") && !summary.answer.contains("WRONG"),
        "{}",
        summary.answer
    );
    let quality = std::fs::read_to_string(folder.path().join("tables/tiles8-quality.csv")).unwrap();
    assert!(
        quality.contains("\nclassic,20,20,1,1,") && quality.contains("\nundo+weighted,20,"),
        "{quality}"
    );
}

#[test]
fn the_fastest_set_lacks_a_rule_that_only_costs_time_and_one_that_is_wrong() {
    let slow = |_: &Node<Tiles<8>>| (0..20_000).map(std::hint::black_box).min().unwrap();
    let slow = Hooks { bound: slow, ..Hooks::idle("slow") };
    let about = About::new("too_high", "", "").experimental();
    let too_high = Hooks::<Tiles<8>> { about, bound: |_| 200, ..Hooks::idle("") };
    let lab = Lab::standard().rule(Tiles::<8>, slow).rule(Tiles::<8>, too_high);
    let registry = lab.into_registry().unwrap();
    let instances = generate::in_memory(registry, &Recipe::new("tiles8", 22, 20), &NEVER).unwrap();
    let vary = Some("undo+manhattan+slow+too_high".to_owned());
    let plan = Plan { vary, ..Plan::of(Sets::Fastest) };
    let experiments = plan.experiments(registry, &instances).unwrap();
    let settings =
        Settings { repeats: 1, node_limit: None, time_limit: None, memory: SMALL_MEMORY };
    let jobs = &experiment::jobs(&instances, &experiments);
    let request = RunRequest { registry, jobs, settings, shard: None, judge: None, inputs: &[] };
    let folder = tempfile::tempdir().unwrap();
    assert!(run::execute(request, folder.path(), &NEVER).unwrap().faults.failed_checks > 0);
    let summary =
        report::write(&[folder.path()], folder.path(), &|_, _, _, _| None, &NEVER).unwrap();
    let (alarm, advice) = summary.answer.split_once("Use: ").unwrap();
    assert!(alarm.contains("WRONG: undo+manhattan+slow+too_high"), "{alarm}");
    assert!(advice.starts_with("--rules undo+manhattan. It is"), "{advice}");
}

/// A counter that can only count down, so that a position is its own depth.
struct Countdown;

impl Puzzle for Countdown {
    type State = u32;

    fn name(&self) -> &'static str {
        "countdown"
    }

    fn move_names(&self) -> Vec<String> {
        vec!["down".to_owned()]
    }

    fn solved(&self) -> u32 {
        0
    }

    fn moves(&self, &count: &u32) -> Moves {
        Moves::first((count > 0).into())
    }

    fn play(&self, count: &u32, _: Move) -> u32 {
        count - 1
    }

    fn parse(&self, text: &str) -> Result<u32, crate::Error> {
        Ok(text.parse()?)
    }

    fn text(&self, count: &u32) -> String {
        count.to_string()
    }
}

#[test]
fn a_search_that_reaches_its_longest_iteration_proves_nothing() {
    let lab = Lab::new().puzzle(Countdown, ());
    let search = lab.search("countdown").unwrap();
    assert!(search.solve("255").unwrap().solution().is_some());
    assert_eq!(search.limit(255).solve("256").unwrap().solution(), None);
    assert!(search.solve("256").unwrap_err().to_string().contains("ends at 255 moves"));

    let puzzle = find(lab.into_registry().unwrap(), "countdown");
    let labeled = |depth: u32| Instance {
        claim: Claim::Exact(depth),
        solution: vec![0; depth as usize].into(),
        ..Instance::unlabeled(puzzle, puzzle.model.parse_state(&depth.to_string()).unwrap(), None)
    };
    let rows = [labeled(256), labeled(257), Instance { solution: [].into(), ..labeled(256) }];
    let doubts = verify::doubtful_labels(&rows, SMALL_MEMORY).unwrap();
    assert!(matches!(doubts[..], [(_, Doubt::Undecided(_)), (_, Doubt::Undecided(_))]));
}

#[test]
fn a_set_that_claims_to_be_sound_stops_at_the_proven_depth() {
    let about = About::new("too_high", "", "").experimental();
    let too_high = Hooks::<Tiles<8>> { about, bound: |_| 200, ..Hooks::idle("") };
    let registry = Lab::standard().rule(Tiles::<8>, too_high).into_registry().unwrap();
    let instances = generate::in_memory(registry, &Recipe::new("tiles8", 12, 2), &NEVER).unwrap();
    let plan = Plan::of(Sets::Named(vec!["too_high".to_owned()]));
    let experiments = plan.experiments(registry, &instances).unwrap();
    let settings =
        Settings { repeats: 1, node_limit: Some(1000), time_limit: None, memory: SMALL_MEMORY };
    let jobs = &experiment::jobs(&instances, &experiments);
    let request = RunRequest { registry, jobs, settings, shard: None, judge: None, inputs: &[] };
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run::execute(request, folder.path(), &NEVER).unwrap().faults.failed_checks, 2);
    let results = std::fs::read_to_string(folder.path().join("results.csv")).unwrap();
    // Each of the twelve iterations is cut at its start, and there is no thirteenth.
    assert_eq!(results.matches(",12,it missed a solution of 12 moves,").count(), 2, "{results}");
}
