//! Scrambles, states, targets and rows.

use super::*;
use crate::domain::arrays::NumericRows;
use crate::puzzles::permutation::stickers::Positions;

fn cube(metric: &str, moves: &str, target: &str) -> &'static DefinedPuzzle {
    variant(shipped_text("cube2"), metric, moves, target).unwrap()
}

#[test]
fn sequences_have_amounts_groups_commutators_and_comments() {
    let cube = cube("", "", "");
    for (short, long) in [
        ("R3 U2' F’ R0", "R' U2 F'"),
        ("(R U)2' F", "U' R' U' R' F"),
        ("[R, U F]", "R U F R' F' U'"),
        ("[F: [R, U]]2", "F R U R' U' R U R' U' F'"),
        ("R,U . /* F */ F // R\nU", "R U F U"),
        ("(R)2000000001 ()9", "R"),
        ("ScrambleAlg two\n R # U\n F\nEnd", "R F"),
    ] {
        assert_eq!(entry_text(cube, short), entry_text(cube, long), "{short}");
    }
    for (text, expected) in [
        ("R u", "column 3: unknown move `u`"),
        ("R (U", "column 3: this bracket has no matching `)`"),
        ("R ]", "column 3: unexpected `]`"),
        ("(R)x", "expected an amount"),
        ("R99999999999", "unknown move"),
        ("R /* U", "this comment has no `*/`"),
        ("(R U)2000000000", "above the limit of 100,000 moves"),
        (&"(".repeat(100_000), "nested more than 50 deep"),
        (&("[".repeat(45) + "R" + &", U]".repeat(45)), "above the limit of 100,000 moves"),
    ] {
        assert_fails(cube.parse_entry(text), expected);
    }
    assert_fails(puzzle(shipped_text("pancake20")).parse_entry("F25"), "unknown move `F25`");
}

#[test]
fn a_scramble_gives_its_length_and_a_solution() {
    for (metric, length, solution) in [("htm", 5, "F2 R2"), ("qtm", 6, "F F R R")] {
        let cube = cube(metric, "", "");
        let entry = cube.parse_entry("R U U' R F2").unwrap();
        let scramble = entry.scramble.unwrap();
        assert_eq!((scramble.length, &*cube.moves_text(&scramble.undone)), (length, solution));
        assert_eq!(cube.replay(&entry.state, &scramble.undone), Replay::Solved);
        assert_eq!(cube.replay(&entry.state, &[0]), Replay::NotSolved);
        assert_eq!(cube.replay(&entry.state, &[0, 9]), Replay::Illegal(1));
    }
}

#[test]
fn a_scramble_may_use_moves_that_a_solution_may_not() {
    let cube = cube("", "R,U", "");
    assert!(cube.parse_entry("F R U R' U' F'").is_err());
    let entry = cube.parse_entry("(F R U R' U' F')6 R").unwrap();
    assert!(entry.scramble.unwrap().undone.is_empty());
    assert_fails(cube.parse_moves("R F"), "`F` is not among the moves");
    assert_fails(puzzle(SMALL).parse_entry("Uv"), "cannot reach the goal");
}

#[test]
fn every_form_of_a_position_gives_the_same_state() {
    let small = puzzle(SMALL);
    let state = "EDGES: 2 3 1+1 4 DOTS: 1 2 3";
    for text in [
        state,
        "edges: 2, 3, 1+1, 4\ndots: 1, 2, 3",
        "2 3 1+1 4 1 2 3",
        "# one\r\nScramble a\r\nEDGES\r\n2 3 1 4\r\n0 0 1 0\r\nEnd\r\n",
        "ScrambleState a\nEDGES\n1 2 0 3\n0 0 1 0\nDOTS\n0 1 2\nEnd",
        r#"{"EDGES": {"pieces": [1, 2, 0, 3], "orientation": [0, 0, 1, 0]}}"#,
    ] {
        assert_eq!(entry_text(small, text), state);
        assert_eq!(small.state_text(&small.parse_state(text).unwrap()), state);
    }
    for line in ["7. A // note", "7 2 3 1+1 4 1 2 3", "2 3 1+1 4 1 2 3", &format!("7) {state}")] {
        assert_eq!(small.state_text(&small.parse_line(line).unwrap().state), state);
    }
    for (text, expected) in [
        ("EDGES: 1 2 3 DOTS: 1 2 3", "EDGES has 4 pieces, but here has 3 numbers"),
        ("EDGES: 1 2 3 3 DOTS: 1 2 3", "EDGES has 2 pieces with the number 3"),
        ("EDGES: 1 2 3 4? DOTS: 1 2 3", "the twist in slot 4 of EDGES is left open"),
        ("DOTS: 1 2 3 EDGES: 1 2 3 4", "expected `EDGES:`, not `DOTS:`"),
        ("A", "expected a piece of EDGES"),
    ] {
        assert_fails(small.parse_state(text), expected);
    }
}

#[test]
fn a_file_of_scrambles_becomes_a_list_with_the_same_lines() {
    let small = puzzle(SMALL);
    let file =
        "# two\nScrambleAlg a\nA\nB\nEnd\nScramble b\nDOTS\n2 1 3\nEnd\nScramble c\nDOT\nEnd";
    let list = small.one_entry_per_line(file).unwrap();
    let lines = Vec::from_iter(list.lines());
    assert_eq!((lines[0], lines[1], lines[5]), ("", "A B", "EDGES: 1 2 3 4 DOTS: 2 1 3"));
    assert_fails(small.parse_line(lines[9]), "in this block, line 2: unknown set `DOT`");
    assert_fails(small.parse_entry(file), "line 6: a second position starts here");
    assert_eq!(small.one_entry_per_line("scramble\nA B\nB"), None);

    let pattern = "{\n\"DOTS\": {\n\"pieces\": [1, 0, 2]}}\n";
    assert_eq!(small.one_entry_per_line(pattern).unwrap(), lines[5]);
    let faulty = small.one_entry_per_line(&pattern.replace(", 2", "")).unwrap();
    assert_fails(small.parse_line(&faulty), "line 3: DOTS has 3 pieces");
}

#[test]
fn a_mask_relabels_pieces_by_their_home_slot() {
    let whole = cube("", "", "");
    let masked = cube("", "", "1? 1? 1? 1? 5 6+1 7");
    for scramble in ["R", "R U F' R2 U'"] {
        let state = entry_text(whole, scramble);
        assert_eq!(entry_text(masked, &state), entry_text(masked, scramble));
    }
    assert_eq!(entry_text(masked, "U"), "CORNERS: 1? 1? 1? 1? 5 6+1 7");

    let alike = SMALL.replace("Solved", "Solved\nDOTS\n1 1 2");
    let finer = variant(&alike, "", "", "1 2 3 4 1 2 3").unwrap();
    assert_fails(finer.parse_state("1 2 3 4 1 1 2"), "the target tells more about piece 1 of DOTS");
}

#[test]
fn a_target_with_the_same_pieces_is_a_position() {
    let state = entry_text(cube("", "", ""), "R U");
    for target in [&state, "R U"] {
        let cube = cube("", "", target);
        let solved = cube.parse_state("1 2 3 4 5 6 7").unwrap();
        assert_eq!(cube.replay(&solved, &cube.parse_moves("R U").unwrap()), Replay::Solved);
        assert_eq!(entry_text(cube, "U' R'"), "CORNERS: 1 2 3 4 5 6 7");
    }
}

#[test]
fn stickers_and_rows_follow_the_reference_model() {
    let text = "Set A 3 4\nSet B 2 1\nSolved\nEnd\nMove R\nA\n2 3 1\n1 0 2\nB\n2 1\nEnd";
    for target in ["", "A: 3+1%2 1? 3%2 B: 1 1", "A: 2+3 2+1 9 B: 2 1"] {
        let puzzle = variant(text, "qtm", "", target).unwrap();
        let rows = PieceRows::new(puzzle).unwrap();
        let mut row = vec![0; rows.shape().0];
        rows.solved_row(&mut row);
        let mut state = puzzle.state(&puzzle.target.pattern);
        let mut colors = stickers("test", puzzle).goal;
        for (place, &color) in colors.iter().enumerate() {
            assert_eq!(colors.iter().position(|&c| c == color), Some(color.into()), "{place}");
        }
        for _ in 0..13 {
            state = puzzle.after(&state, 0).unwrap();
            colors = puzzle.moves.permutations[0].apply(&colors);
            rows.step(&row.clone(), 0, &mut row).unwrap();
            let text = puzzle.state_text(&state);
            assert_eq!(puzzle.text(&colors), text);
            assert_eq!(puzzle.parse(&text).unwrap(), colors);
            assert_eq!(rows.row_text(&row).unwrap(), text);
        }
        assert!(rows.legal(&vec![0; row.len()]).is_err());
        assert!(rows.step(&row.clone(), 2, &mut row).is_err());
    }
}

#[test]
fn a_variants_spellings_give_the_same_variant() {
    let text = format!("\u{feff}{SMALL}");
    let small = open_variant("small", "DEF", &text, "", VariantRequest::default()).unwrap();
    let vary = |puzzle: &Domain, moves, target| {
        puzzle.vary.unwrap()(VariantRequest { moves, target }).unwrap()
    };
    assert!(vary(&small, Some("B A'"), Some(SMALL)) == small);
    let mask = r#"{"EDGES": {"pieces": [0, 0, 2, 3], "orientationMod": [1, 1, 0, 0]}}"#;
    let varied = vary(&vary(&small, Some("A'"), None), None, Some(mask));
    let Variant { moves, target, .. } = &varied.variant;
    assert_eq!((&**moves, &**target), ("A", "EDGES: 1? 1? 3 4 DOTS: 1 2 3"));
    assert!(vary(&small, Some(moves), Some(target)) == varied);
}

#[test]
fn the_prompt_states_every_move_and_the_drawing_marks_wrong_pieces() {
    let small = variant(SMALL, "qtm", "", "").unwrap();
    let state = small.scrambled("A").unwrap();
    let prompt = presentation::explain(small, &state);
    assert!(prompt.contains("\nA: EDGES 1<-2 2<-3 3<-1+1\nA': EDGES 1<-3+1 2<-1 3<-2\nB: EDGES"));
    assert!(prompt.ends_with("The position is:\nEDGES: 2 3 1+1 4 DOTS: 1 2 3"));
    let squares = presentation::draw(small, &state).squares;
    assert_eq!(squares.iter().filter(|square| square.color != squares[6].color).count(), 3);
}
