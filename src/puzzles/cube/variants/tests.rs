//! Compares the variants of the cube with breadth-first search on the reference model.

use std::collections::{HashMap, HashSet};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::kinds::Kinds;
use super::matching::SHAPES;
use super::target::Target;
use crate::Lab;
use crate::domain::variant::VariantRequest;
use crate::domain::{Domain, Replay};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{MOVES, NAMES};
use crate::puzzles::cube::notation::{parse_moves, state_text};
use crate::puzzles::cube::reference::{ANY_COLOR, SOLVED, Stickers, turned};
use crate::puzzles::cube::{Cube, domain};
use crate::random::{self, Random};
use crate::rules::Sequences;
use crate::search::{Move, Query, RuleSet};
use crate::testing::SMALL_MEMORY;

fn try_variant(metric: Metric, moves: &str, target: &str) -> anyhow::Result<Domain> {
    let request = VariantRequest { moves: Some(moves), target: Some(target) };
    domain(Cube::of(metric)).vary.unwrap()(request)
}

fn variant(metric: Metric, moves: &str, target: &str) -> Domain {
    try_variant(metric, moves, target).unwrap()
}

fn after(scramble: &str) -> Stickers {
    turned(SOLVED, &parse_moves(scramble, Metric::Htm).unwrap())
}

/// The solved cube's text with other letters at some stickers.
fn solved_but(changes: &[(usize, char)]) -> String {
    let mut letters = Vec::from_iter(state_text(&SOLVED).chars());
    for &(sticker, letter) in changes {
        letters[sticker] = letter;
    }
    String::from_iter(letters)
}

fn random_walk(start: Stickers, moves: &[Move], length: usize, random: &mut Random) -> Stickers {
    turned(start, &Vec::from_iter((0..length).map(|_| *moves.choose(random).unwrap())))
}

fn random_cube(random: &mut Random) -> Stickers {
    random_walk(SOLVED, &Vec::from_iter(0..MOVES as Move), 40, random)
}

/// Hides whole pieces, single stickers, or all stickers of some colors.
fn random_mask(cube: &Stickers, random: &mut Random) -> Stickers {
    let mut mask = *cube;
    let style = random.random_range(0..3);
    let share = random.random_range(0.1..0.9);
    let hidden_colors: [bool; 6] = std::array::from_fn(|_| random.random_bool(share));
    for shape in SHAPES {
        for slot in 0..shape.slots() {
            let hides_piece = random.random_bool(share);
            for &sticker in shape.stickers_of(slot) {
                let hides_color = hidden_colors[usize::from(cube.0[sticker])];
                if [hides_piece, random.random_bool(share), hides_color][style] {
                    mask.0[sticker] = ANY_COLOR;
                }
            }
        }
    }
    mask
}

fn matches(mask: &Stickers, cube: &Stickers) -> bool {
    (0..54).all(|sticker| mask.0[sticker] == ANY_COLOR || mask.0[sticker] == cube.0[sticker])
}

/// The fewest moves that make a whole cube match the mask.
fn distance(start: Stickers, moves: &[Move], mask: &Stickers) -> Option<usize> {
    let mut seen = HashSet::from([start.0]);
    let mut layer = vec![start];
    let mut depth = 0;
    while !layer.is_empty() {
        if layer.iter().any(|cube| matches(mask, cube)) {
            return Some(depth);
        }
        let children =
            layer.iter().flat_map(|&cube| moves.iter().map(move |&m| turned(cube, &[m])));
        layer = children.filter(|cube| seen.insert(cube.0)).collect();
        depth += 1;
    }
    None
}

fn playable(puzzle: &Domain, cube: &Stickers) -> Vec<Move> {
    let state = puzzle.model.parse_state(&state_text(cube)).unwrap();
    let turn = |(played, _)| NAMES.iter().position(|&name| name == puzzle.model.move_name(played));
    puzzle.model.successors(&state).into_iter().map(|next| turn(next).unwrap() as Move).collect()
}

fn counts(puzzle: &Domain, depth: Option<u32>) -> Vec<u64> {
    let mut counts = Vec::new();
    puzzle.count.unwrap()(depth, 64 << 20, &mut |count| counts.push(count)).unwrap();
    counts
}

#[test]
fn solutions_are_as_short_as_those_of_breadth_first_search() {
    let move_sets = ["", "U,R", "U,R,F", "U,D,R2,L2,F2,B2", "R2,U2,F", "L,R,U,D"];
    for case in 0..36 {
        let random = &mut random::stream("cube variants", 0, 0, case);
        let moves = move_sets[case as usize % move_sets.len()];
        let is_qtm = !moves.contains('2') && random.random_bool(0.5);
        let metric = if is_qtm { Metric::Qtm } else { Metric::Htm };
        let goal = if random.random_bool(0.5) { SOLVED } else { random_cube(random) };
        let mask = if case % 5 == 0 { goal } else { random_mask(&goal, random) };
        let puzzle = variant(metric, moves, &state_text(&mask));
        let turns = playable(&puzzle, &goal);
        for _ in 0..3 {
            let cube = random_walk(goal, &turns, if turns.len() > 9 { 3 } else { 4 }, random);
            let label = format!("{} to {} by {moves}", state_text(&cube), state_text(&mask));
            let state = puzzle.model.parse_state(&state_text(&cube)).expect(&label);
            let expected = distance(cube, &turns, &mask).unwrap();
            let all = Query { memory: SMALL_MEMORY, ..puzzle.shortest_query(Some(4)) };
            for query in [all, Query { rules: RuleSet::NONE, ..all }] {
                let answer = puzzle.solve(&state, &query).unwrap();
                let solution = answer.outcome.solution().expect(&label);
                assert_eq!(solution.len(), expected, "{label}");
                assert_eq!(puzzle.model.replay(&state, solution), Replay::Solved, "{label}");
                let played = parse_moves(&puzzle.model.moves_text(solution), metric).unwrap();
                assert!(matches(&mask, &turned(cube, &played)), "{label}");
            }
        }
    }
}

#[test]
fn a_state_keeps_exactly_what_the_target_can_tell_apart() {
    for case in 0..40 {
        let random = &mut random::stream("cube kinds", 0, 0, case);
        let goal = random_cube(random);
        let mask = random_mask(&goal, random);
        let target = Target::matching(&mask).unwrap();
        assert!(matches(&mask, &target.example) && matches(&target.colors, &goal));
        assert_eq!(Target::parse(&state_text(&target.colors)).unwrap(), target);
        let kinds = Kinds::new(&target);
        let allowed = kinds.allowed();
        for length in [0, 1, 1, 2, 30, 30] {
            let cube = random_walk(goal, &Vec::from_iter(0..MOVES as Move), length, random);
            let colors = kinds.colors(&cube).unwrap();
            let written = kinds.facelets(&colors);
            assert!(matches(&written, &cube));
            assert_eq!(kinds.colors(&written).unwrap(), colors);
            kinds.check_real(&colors).unwrap();
            let is_goal = allowed.as_ref().map_or(colors == kinds.goal, |allowed| {
                allowed.iter().zip(&colors).all(|(allowed, color)| allowed >> color & 1 == 1)
            });
            assert_eq!(is_goal, matches(&mask, &cube));
        }
    }
}

#[test]
fn a_state_with_hidden_stickers_is_read_only_if_a_real_cube_has_it() {
    let mut verdicts = HashMap::new();
    for case in 0..60 {
        let random = &mut random::stream("cube faults", 0, 0, case);
        let target = Target::matching(&random_mask(&SOLVED, random)).unwrap();
        let kinds = Kinds::new(&target);
        // A twisted corner, a flipped edge or a swapped pair.
        let swaps: [&[(usize, usize)]; 3] = [&[(8, 9), (9, 20)], &[(5, 10)], &[(5, 7), (10, 19)]];
        let mut cube = random_cube(random);
        for &(one, other) in swaps[case as usize % 3] {
            cube.0.swap(one, other);
        }
        let colors = kinds.colors(&cube).unwrap();
        let is_real = Target::matching(&kinds.facelets(&colors)).is_ok();
        assert_eq!(kinds.check_real(&colors).is_ok(), is_real, "{}", state_text(&cube));
        *verdicts.entry(is_real).or_insert(0) += 1;
    }
    assert!(verdicts[&true] > 5 && verdicts[&false] > 5, "{verdicts:?}");
}

#[test]
fn positions_have_their_published_counts() {
    assert_eq!(counts(&domain(&Cube::HTM), Some(4)), [1, 18, 243, 3240, 43_239]);
    assert_eq!(counts(&domain(&Cube::QTM), Some(4)), [1, 12, 114, 1068, 10_011]);
    assert_eq!(counts(&variant(Metric::Htm, "", "R U"), Some(2)), [1, 18, 243]);
    assert_eq!(counts(&variant(Metric::Htm, "U,R", ""), Some(4)), [1, 6, 18, 54, 162]);
    assert_eq!(
        counts(&variant(Metric::Htm, "", "cross"), None),
        [1, 15, 158, 1394, 9809, 46_381, 97_254, 34_966, 102]
    );
}

#[test]
fn all_spellings_of_a_variant_give_the_same_one() {
    let spelled = |moves, target: &str| {
        let found = variant(Metric::Htm, moves, target).variant;
        assert_eq!(variant(Metric::Htm, &found.moves, &found.target).variant, found);
        (found.moves, found.target)
    };
    for moves in ["R,U", "U R", "<R', U>", "RU", "U,U2,R"] {
        assert_eq!(spelled(moves, "solved"), ("U,R".to_owned(), String::new()));
    }
    assert_eq!(spelled("B2 D U F2", "").0, "U,F2,D,B2");
    // The other stickers of a corner determine the hidden one.
    assert_eq!(spelled("U D L R F B", &solved_but(&[(8, '?')])), Default::default());
    let pattern = state_text(&after("F'"));
    let net = "\u{feff}// a pattern\r\n   www\r\n   www\r\n   bbb\r\n\r\n".to_owned()
        + &"rrw ggg ybb ooo\r\n".repeat(3)
        + "   rrr\r\n   yyy\r\n   yyy\r\n";
    for target in ["F'", "F F F", &pattern, &pattern.to_lowercase(), &net] {
        assert_eq!(spelled("", target).1, pattern);
    }
    let cross = "????U????????R??R?????F??F??D?DDD?D?????L??L?????B??B?";
    let no_centers = "????????????????R????????F??D?D?D?D????????L????????B?";
    for target in ["Cross", cross, no_centers, &cross.replace('D', "y")] {
        assert_eq!(spelled("", target).1, cross);
    }
}

#[test]
fn an_impossible_target_or_move_is_refused_with_its_cause() {
    let refusal = |metric, moves, target: &str, cause| {
        let error = format!("{:#}", try_variant(metric, moves, target).err().unwrap());
        assert!(error.contains(cause), "{error}");
    };
    refusal(Metric::Qtm, "U,R2", "", "add --metric htm");
    refusal(Metric::Htm, "U,r", "", "`r` turns more than a face");
    refusal(Metric::Htm, "U,Q", "", "`Q` is not a move");
    refusal(Metric::Htm, ",", "", "names no move");
    let faults: [(&[(usize, char)], &str); 6] = [
        (&[(8, 'R'), (9, 'F'), (20, '?')], "a twisted corner"),
        (&[(5, 'R'), (10, '?')], "a flipped edge"),
        (&[(10, 'F'), (19, 'R'), (0, '?')], "a swapped pair"),
        (&[(10, 'F'), (0, '?')], "some edge in two places"),
        (&[(10, 'D'), (0, '?')], "the UR edge has the colors of UD"),
        (&[(10, 'x'), (0, '?')], "`x` is on no center"),
    ];
    for (changes, cause) in faults {
        refusal(Metric::Htm, "", &solved_but(changes), cause);
    }
    refusal(Metric::Htm, "", "U?", "54 stickers, not 2");
}

#[test]
fn a_cube_that_the_moves_cannot_bring_to_the_target_is_refused() {
    let reaches = |moves, target, scramble| {
        variant(Metric::Htm, moves, target).notation.scrambled(scramble).is_ok()
    };
    assert!(reaches("U,R", "", "R U F F' R2") && !reaches("U,R", "", "F"));
    assert!(reaches("U,R", "F", "F R") && !reaches("U,R", "F", "R"));
    // This swaps two corners and two edges of U, which R and U alone cannot do.
    assert!(!reaches("U,R", "", "R U R' U' R' F R2 U' R' U' R U R' F'"));
    assert!(reaches("U,R", "oll", "R U R' U' R' F R2 U' R' U' R U R' F'"));
    assert!(reaches("U,R", "f2l", "F R U R' U' F'") && !reaches("U,R", "oll", "F R U R' U' F'"));
    assert!(reaches("U,R", "cross", "R U") && !reaches("U,R", "cross", "L"));
}

#[test]
fn a_forbidden_move_is_read_and_found_illegal() {
    let puzzle = variant(Metric::Qtm, "U,R", "");
    let entry = puzzle.notation.parse_entry("R U2").unwrap();
    let replay = |text| puzzle.model.replay(&entry.state, &puzzle.model.parse_moves(text).unwrap());
    assert_eq!(replay("U2 R'"), Replay::Solved);
    assert_eq!(replay("U2 F F' R'"), Replay::Illegal(2));
    assert_eq!(puzzle.model.moves_text(&entry.scramble.unwrap().undone), "U U R'");
    // Undoing a scramble leads to the solved cube, which is not this target.
    let entry = variant(Metric::Qtm, "", "F").notation.parse_entry("R U").unwrap();
    assert!(entry.scramble.unwrap().undone.is_empty());
}

#[test]
fn rows_of_arrays_hold_the_facelets() {
    for (moves, target) in [("", "F U"), ("U,R", ""), ("", "cross")] {
        let puzzle = variant(Metric::Htm, moves, target);
        let rows = puzzle.arrays.unwrap();
        let [mut goal, mut next] = [[0; 54]; 2];
        rows.solved_row(&mut goal);
        assert_eq!(Target::parse(target).unwrap().colors.0, goal);
        rows.step(&goal, puzzle.model.parse_moves("R").unwrap()[0], &mut next).unwrap();
        assert_eq!(next, turned(Stickers(goal), &parse_moves("R", Metric::Htm).unwrap()).0);
        assert!(rows.is_solved(&goal).unwrap() && !rows.is_solved(&next).unwrap());
        next[0] = 7;
        assert!(rows.is_solved(&next).is_err());
    }
}

#[test]
fn reachability_agrees_with_a_list_of_the_whole_group() {
    let mut verdicts = HashMap::new();
    for case in 0..24 {
        let random = &mut random::stream("cube reachability", 0, 0, case);
        let moves = ["U", "R2,U2", "U,D", "R2,U2,F2"][case as usize % 4];
        let mask = random_mask(&SOLVED, random);
        let puzzle = variant(Metric::Htm, moves, &state_text(&mask));
        let turns = playable(&puzzle, &SOLVED);
        for length in [0, 1, 2] {
            let start = random_walk(SOLVED, &Vec::from_iter(0..MOVES as Move), length, random);
            let start = random_walk(start, &turns, 10, random);
            let reaches = distance(start, &turns, &mask).is_some();
            let is_read = puzzle.model.parse_state(&state_text(&start)).is_ok();
            assert_eq!(is_read, reaches, "{} to {}", state_text(&start), state_text(&mask));
            *verdicts.entry(reaches).or_insert(0) += 1;
        }
    }
    assert!(verdicts[&true] > 10 && verdicts[&false] > 10, "{verdicts:?}");
}

#[test]
fn a_user_defined_rule_stays_where_the_search_does() {
    let lab = Lab::standard().rule(Cube::HTM, Sequences::<Cube>::new(|_| 0));
    let search = lab.variant_search("cube htm", None, Some("F R")).unwrap();
    let found = search.rules("sequences").unwrap().solve(&state_text(&SOLVED)).unwrap();
    assert_eq!(found.solution(), Some("F R"));
}
