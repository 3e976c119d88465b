//! What an outsider can write with the public interface alone: batched and stateful rules, settings,
//! solvers that ask rules, and a puzzle like Mayan.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::cube::{Cube, Cubies};
use crate::dataset::generate;
use crate::domain::Instance;
use crate::domain::recipe::Recipe;
use crate::mayan::{Grid, Mayan};
use crate::random::stream;
use crate::rules::{Transposition, Undo};
use crate::search::{Goal, RuleSet};
use crate::store::NEVER;
use crate::testing::{Dial, Hooks, SMALL_MEMORY, find, puzzle, query, rules, standard};
use crate::tiles::Tiles;
use crate::{
    About, Error, Heuristic, InformedSolver, Lab, Meter, Move, Moves, Node, NodeBatch, Numeric,
    Puzzle, Rule, Setting, Store,
};

/// Gives the bounds of some built-in rules, under a name of its own.
struct Borrowed<P: Puzzle> {
    rules: Heuristic<P>,
    /// Counts the calls and the positions, if the rule is batched.
    counts: Option<&'static [AtomicUsize; 2]>,
}

impl<P: Puzzle> Rule<P> for Borrowed<P> {
    fn about(&self) -> About {
        match self.counts {
            Some(_) => About::new("batched", "", "").batched().experimental(),
            None => About::new("single", "", "").experimental(),
        }
    }

    fn bounds(&self, batch: &NodeBatch<P>, bounds: &mut [f32]) -> bool {
        for (count, more) in self.counts.into_iter().flatten().zip([1, bounds.len()]) {
            count.fetch_add(more, Relaxed);
        }
        // A fraction is rounded up.
        for (state, bound) in batch.states().zip(bounds) {
            *bound = self.rules.bound(state) - 0.75;
        }
        true
    }
}

fn assert_batches_change_no_count<P: crate::BuiltIn + Copy>(
    kind: P,
    depth: u32,
    borrowed: &str,
    sets: &[&str],
) {
    let counts = &*Box::leak(Box::new([const { AtomicUsize::new(0) }; 2]));
    let lab = Lab::standard();
    let rule = |counts| Borrowed { rules: lab.heuristic(kind, borrowed).unwrap(), counts };
    let both = vec![rule(None), rule(Some(counts))];
    let domain = find(lab.rule(kind, both).into_registry().unwrap(), kind.name());
    let recipe = Recipe { memory: SMALL_MEMORY, ..Recipe::new(kind.name(), depth, 3) };
    for Instance { state, .. } in generate::in_memory(standard(), &recipe, &NEVER).unwrap() {
        for set in sets {
            let [single, batched] = ["single", "batched"].map(|rule| {
                let asked = query(
                    Goal::Shortest,
                    Some(depth),
                    rules(domain, Goal::Shortest, &format!("{set}+{rule}")),
                );
                let answer = domain.solve(&state, &asked).unwrap();
                let estimator =
                    domain.estimator(std::slice::from_ref(&state), &asked, stream("", 0, 0, 0));
                let estimate = estimator.unwrap().whole_tree(1..=depth, 200).unwrap();
                (answer.outcome, answer.tally.nodes, answer.tally.expanded, estimate)
            });
            assert_eq!(single, batched, "{set}");
        }
    }
    let [calls, positions] = counts.each_ref().map(|count| count.load(Relaxed));
    assert!(positions > 10 * calls, "{}: {positions} positions in {calls} calls", kind.name());
}

#[test]
fn a_batched_rule_gets_batches_and_cuts_as_it_would_alone_in_every_search() {
    assert_batches_change_no_count(Tiles::<15>, 36, "manhattan", &["undo+parity"]);
    assert_batches_change_no_count(
        Mayan,
        5,
        "spread",
        &["left_swap", "left_swap+color_count+independent"],
    );
    let sets = ["undo+commute", "undo+commute+busy_first+perimeter", "all-corners"];
    assert_batches_change_no_count(Cube::QTM, 9, "corners@memory=5M", &sets);
}

#[test]
fn a_rule_of_rows_sees_the_rows_of_its_own_variant() {
    let target = "UUUUUUUUUBBBRRRRRRRRRFFFFFFDDDDDDDDDFFFLLLLLLLLLBBBBBB";
    for (name, target) in [
        ("tiles8", None),
        ("tiles8", Some("blank-last")),
        ("cube htm", None),
        ("cube htm", Some(target)),
        ("cube htm", Some("cross")),
        ("pyraminx", None),
        ("mayan", None),
    ] {
        let plain = &*Box::leak(Box::new(Lab::standard()));
        let arrays = plain.variant_arrays(name, None, target).unwrap().memory("5M").unwrap();
        // With the true distance, A* goes straight to the goal.
        let exact = move |rows: &crate::Rows, bounds: &mut [f32]| {
            for (distance, bound) in arrays.distance(rows.cells, Some(4))?.into_iter().zip(bounds) {
                *bound = if distance < 0 { 5.0 } else { distance as f32 };
            }
            Ok(())
        };
        let lab = Lab::standard().row_rule(name, None, target, About::new("exact", "", ""), exact);
        let search = lab.variant_search(name, None, target).unwrap().limit(4);
        let state = arrays.scramble(&[3], 5).unwrap();
        let distance = arrays.distance(&state, Some(3)).unwrap()[0] as u64;
        let text = &arrays.text(&state).unwrap()[0];
        // The distances are found on this thread, since the others may be waiting for their turn.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let found = pool.install(|| search.rules("exact@search=astar")?.solve(text)).unwrap();
        assert_eq!(found.expanded(), distance, "{name} {target:?}");
    }
}

#[test]
fn a_rule_of_rows_that_fails_or_gives_no_number_ends_the_search() {
    for (value, cause) in
        [(None, "the rule `bad` failed: no weights"), (Some(f32::NAN), "gave NaN for the row [")]
    {
        let lab = Lab::standard().row_rule(
            "tiles8",
            None,
            None,
            About::new("bad", "", ""),
            move |_, bounds| {
                bounds.fill(value.ok_or("no weights")?);
                Ok(())
            },
        );
        for set in ["bad", "bad@search=astar", "bad@search=beam"] {
            let found =
                lab.search("tiles8").unwrap().rules(set).unwrap().solve("8 7 6 5 4 3 2 1 0");
            assert!(found.unwrap_err().to_string().contains(cause), "{set}");
        }
    }
}

/// Cuts each position that it has seen in this solve with as many moves left.
struct Seen(About);

impl Rule<Dial> for Seen {
    fn about(&self) -> About {
        self.0
    }

    fn has_seen(&self, node: &Node<Dial>, store: &mut Store<Dial>) -> bool {
        let most_left = store.get::<HashMap<u8, u32>>().entry(*node.state).or_default();
        std::mem::replace(most_left, node.left.max(*most_left)) >= node.left
    }
}

const DIAL: Dial = Dial(&[1, 99, 7, 93]);

#[test]
fn a_store_lasts_for_one_solve_and_must_be_declared() {
    let about = About::new("seen", "", "");
    let lab = Lab::new().puzzle(DIAL, (Seen(about.stateful()), Transposition));
    let solve = |set| lab.search("dial").unwrap().rules(set).unwrap().solve("53").unwrap();
    let first = solve("seen");
    assert_eq!(first, solve("seen"));
    assert_eq!(first.solution(), solve("none").solution());
    assert!(first.cuts("seen") > 0 && first.nodes() == solve("transposition").nodes());

    let undeclared = Lab::new().puzzle(DIAL, Seen(about));
    let error = undeclared.search("dial").unwrap().solve("53").unwrap_err();
    assert!(error.to_string().contains("must declare `About::stateful`"));
}

/// Goes down the bounds, and so is optimal only with a perfect heuristic.
struct Descent;

impl<P: Puzzle> InformedSolver<P> for Descent {
    fn about(&self) -> About {
        About::new("descent", "", "").settings(&[Setting::WIDTH])
    }

    fn solve(&self, start: &Node<P>, rules: &Heuristic<P>, _: &mut Meter) -> Option<Vec<Move>> {
        let mut state = *start.state;
        let mut path = Vec::new();
        while !start.is_solved(&state) && path.len() < start.setting(&Setting::WIDTH) as usize {
            let moves = Vec::from_iter(rules.moves(&state, path.last().copied(), 20));
            let children =
                Vec::from_iter(moves.iter().map(|&played| start.puzzle.play(&state, played)));
            let bounds = rules.bounds(&children);
            let best = (0..moves.len()).min_by(|&a, &b| bounds[a].total_cmp(&bounds[b]))?;
            path.push(moves[best]);
            state = children[best];
        }
        start.is_solved(&state).then_some(path)
    }
}

#[test]
fn a_solver_asks_the_built_in_rules_of_any_puzzle() {
    let lab =
        Lab::standard().informed_solver(Cube::HTM, Descent).informed_solver(Tiles::<8>, Descent);
    let scrambled =
        [3, 12, 1].iter().fold(Cube::HTM.solved(), |cube: Cubies, &m| Cube::HTM.play(&cube, m));
    let cube = lab.search("cube htm").unwrap().rules("descent+undo+perimeter").unwrap();
    assert_eq!(cube.solve(&Cube::HTM.text(&scrambled)).unwrap().solution(), Some("L U' F'"));

    let solve = |set| lab.search("tiles8")?.rules(set)?.limit(30).solve("8 7 6 5 4 3 2 1 0");
    assert_eq!(solve("descent+all").unwrap().solution().unwrap().split(' ').count(), 28);
    assert_eq!(solve("descent+patterns@width=27").unwrap().solution(), None);
    for (set, cause) in [
        ("descent+transposition", "`transposition` is sound only in a depth-first search"),
        ("descent+manhattan@weight=2", "needs a built-in search, or a solver that declares it"),
        ("descent@search=astar", "needs a built-in search"),
    ] {
        let error = format!("{:#}", solve(set).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_setting_that_clashes_or_has_a_bad_default_is_refused() {
    const OWN_WEIGHT: Setting = Setting::number("weight", "", 2.0);
    const OUT_OF_RANGE: Setting = Setting::whole("radius", "", 9).within(1.0, 5.0);
    for (settings, cause) in [
        (&[OWN_WEIGHT], "already has a different setting called `weight`"),
        (&[OUT_OF_RANGE], "the default of `radius`: expected a whole number from 1 to 5"),
    ] {
        let rule =
            Hooks::<Dial> { about: About::new("r", "", "").settings(settings), ..Hooks::idle("r") };
        let error = Lab::new().puzzle(DIAL, rule).check().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Mayan as an outsider would register it. No move can be taken back, and the solved board has none.
struct OwnMayan;

impl Puzzle for OwnMayan {
    type State = Grid;

    fn name(&self) -> &'static str {
        "own"
    }

    fn move_names(&self) -> Vec<String> {
        (0..Mayan.move_names().len()).map(|played| format!("m{played}")).collect()
    }

    fn solved(&self) -> Grid {
        Mayan.solved()
    }

    fn supports_exact_goal(&self) -> bool {
        true
    }

    fn moves(&self, grid: &Grid) -> Moves {
        Mayan.moves(grid)
    }

    fn play(&self, grid: &Grid, played: Move) -> Grid {
        Mayan.play(grid, played)
    }

    /// Drops three blocks of each of two colors into random columns, until they form no run.
    fn generate(&self, _: u32, below: &mut dyn FnMut(usize) -> usize) -> Option<Grid> {
        loop {
            let mut cells = [0; 35];
            for color in [1, 2, 1, 2, 1, 2] {
                *cells[7 * below(5)..].iter_mut().find(|cell| **cell == 0)? = color;
            }
            if let Ok(grid) = Mayan.decode(&cells) {
                return Some(grid);
            }
        }
    }

    fn parse(&self, text: &str) -> Result<Grid, Error> {
        Mayan.parse(text)
    }

    fn text(&self, grid: &Grid) -> String {
        Mayan.text(grid)
    }
}

#[test]
fn an_outsiders_mayan_has_the_answers_and_nodes_of_ours_under_both_goals() {
    let registry = Lab::new().puzzle(OwnMayan, (Undo, Transposition)).into_registry().unwrap();
    let own = find(registry, "own");
    let ours = puzzle("mayan");
    let boards = generate::in_memory(registry, &Recipe::new("own", 2, 10), &NEVER).unwrap();
    assert!(boards.len() == 10 && boards.iter().all(|board| board.limit == Some(2)));
    assert_eq!(own.rule_book(Some(Goal::Exact)).all(), RuleSet::NONE);
    for Instance { state, .. } in boards {
        let same = ours.model.parse_state(&own.model.state_text(&state)).unwrap();
        for (goal, limit) in
            Goal::ALL.into_iter().flat_map(|goal| (0..=4).map(move |limit| (goal, limit)))
        {
            let asked = query(goal, Some(limit), RuleSet::NONE);
            let [theirs, ours] = [(own, &state), (ours, &same)].map(|(puzzle, state)| {
                let answer = puzzle.solve(state, &asked).unwrap();
                (answer.outcome, answer.tally.nodes)
            });
            assert_eq!(theirs, ours, "{goal:?} {limit}");
        }
    }
}
