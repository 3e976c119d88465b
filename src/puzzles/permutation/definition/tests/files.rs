//! The two readers, and the moves that a metric and `--moves` leave.

use super::*;

const SMALL_JSON: &str = r#"{
"orbits": [
  {"orbitName": "EDGES", "numPieces": 4, "numOrientations": 2},
  {"orbitName": "DOTS", "numPieces": 3, "numOrientations": 1}],
"defaultPattern": {
  "EDGES": {"pieces": [0, 1, 2, 3], "orientation": [0, 0, 0, 0]}},
"moves": {
  "A": {"EDGES": {"permutation": [1, 2, 0, 3], "orientationDelta": [0, 0, 1, 0]}},
  "B": {"EDGES": {"permutation": [0, 1, 3, 2]}, "DOTS": {"permutation": [1, 0, 2]}},
  "Uv": {"DOTS": {"permutation": [1, 2, 0]}}},
"derivedMoves": {}
}"#;

fn names(text: &str, metric: &str, moves: &str) -> String {
    variant(text, metric, moves, "").unwrap().moves.names.join(" ")
}

fn contents(text: &str) -> String {
    let Definition { sets, solved, names, moves } = read(text).unwrap();
    format!("{sets:?} {solved:?} {:?} {moves:?}", names.all())
}

fn with_derived(moves: &str) -> String {
    SMALL_JSON.replace("\"derivedMoves\": {}", &format!("\"derivedMoves\": {{{moves}}}"))
}

#[test]
fn the_two_kinds_of_move_list_their_twists_differently() {
    assert_eq!(entry_text(puzzle(SMALL), "A"), "EDGES: 2 3 1+1 4 DOTS: 1 2 3");
    let block = "MoveTransformation A\nEDGES\n1 2 0 3\n0 0 1 0";
    let transformed = SMALL.replace("Move A\nEDGES\n2 3 1 4\n1 0 0 0", block);
    assert_eq!(contents(&transformed), contents(SMALL));
}

#[test]
fn a_definition_is_the_same_however_it_is_written() {
    for same in [
        SMALL_JSON.to_owned(),
        SMALL.replace('\n', "  # note\r\n\r\n"),
        SMALL.replace('\n', "\r"),
        SMALL.replace("Move", "move").replace("End", "END").replace("Name small", ""),
        SMALL.replace("Solved", "StartState\nDOTS\n0 1 2"),
    ] {
        assert_eq!(contents(&same), contents(SMALL), "{same}");
    }
    for (old, new) in [
        ("1 0 0 0", "0 1 0 0"),
        ("Move B", "Move C"),
        ("Solved", "Solved\nDOTS\n1 1 2"),
        ("Solved", "Solved\nEDGES\n1 2 3 4\n0 0 0 ?"),
    ] {
        assert_ne!(contents(&SMALL.replace(old, new)), contents(SMALL), "{new}");
    }
}

#[test]
fn powers_have_twsearchs_names_and_order() {
    assert_eq!(names(SMALL, "htm", ""), "A A2 A3 A2' A' B");
    assert_eq!(names(SMALL, "QTM", ""), "A A' B");
    assert_eq!(names(SMALL, "htm", "B, A2'"), "A2 A2' B");
    assert_eq!(names(SMALL, "qtm", "A3"), "A3");
    assert_fails(variant(SMALL, "stm", "", ""), "unknown metric `stm`");
    assert_fails(variant(SMALL, "", "A,C", ""), "unknown move `C`");
    assert_fails(variant(SMALL, "", "Uv", ""), "`Uv` is a rotation");
}

#[test]
fn moves_that_mean_the_same_have_one_spelling() {
    let spelling = |metric, moves| variant(SMALL, metric, moves, "").unwrap().moves.spelling();
    assert_eq!(spelling("htm", "B A' A2"), "");
    assert_eq!(spelling("htm", "B,A4,B"), "A2,B");
    assert_eq!(spelling("qtm", "A2 A'"), "A,A2");
}

#[test]
fn a_power_never_takes_the_name_of_another_move() {
    let text = SMALL.replace("Move B", "Move A2");
    assert_eq!(names(&text, "", ""), "A (A)2 A3 (A)2' A' A2");
    assert_eq!(puzzle(&text).parse_moves("(A)2 A2 (A A)").unwrap(), [1, 5, 0, 0]);
}

#[test]
fn sequences_are_moves_but_aliases_duplicates_and_identities_are_not() {
    let text = format!(
        "{SMALL}MoveSequence D Uv C Uv'\nMoveAlias C B\nMoveSequence E B A3 A3\n\
         MoveSequence F B B\nMoveAlias G Uv\nMoveSequence x B"
    );
    assert_eq!(names(&text, "qtm", ""), "A A' B D");
    assert_eq!(names(&text, "qtm", "C"), "C");
    assert_eq!(puzzle(&text).parse_moves("C E").unwrap(), [5, 5]);
    assert_fails(puzzle(&text).parse_moves("G"), "`G` is not among the moves");
    let json = with_derived(r#""Z": "[y: B]", "y": "Uv", "A": "_", "C": "[A3, B]""#);
    assert_eq!(names(&json, "qtm", ""), "A A' B Z C");
    assert_eq!(entry_text(puzzle(&json), "Z"), entry_text(puzzle(&text), "D"));
}

#[test]
fn a_faulty_ksolve_file_gets_its_line_and_cause() {
    for (old, new, expected) in [
        ("2 3 1 4", "2 3 1", "line 8: EDGES has 4 pieces, but here has 3 numbers"),
        ("2 3 1 4", "2 3 3 4", "line 8: a move must list each slot of EDGES from 1 to 4 once"),
        ("2 3 1 4", "1 2 0 3", "line 8: a move must list each slot of EDGES from 1 to 4 once"),
        ("1 0 0 0", "2 0 0 0", "line 9: the twists of EDGES are from 0 to 1, not 2"),
        ("1 0 0 0", "? 0 0 0", "line 9: expected a whole number, not `?`"),
        ("1 0 0 0", "1 0 0 0\n0 0 0 0", "line 10: expected the name of a set or `End`"),
        ("1 0 0 0\nEnd", "1 0 0 0", "line 6: this `Move` has no `End`"),
        ("A\nEDGES", "A\nEDGE", "line 7: unknown set `EDGE`"),
        ("DOTS\n2 1 3", "EDGES\n1 2 3 4", "line 14: EDGES is listed twice"),
        ("Move B", "Move A", "line 11: the move `A` is defined twice"),
        ("Move B", "Move (B)", "line 11: a sequence could not hold the move `(B)`"),
        ("Move B", "Illegal EDGES 1 2\nMove B", "line 11: `Illegal` is not supported"),
        ("Move B", "Mvoe B", "line 11: unknown command `Mvoe`"),
        ("Move B", "Set MORE 2 1\nMove B", "line 11: `Set` is out of place"),
        ("Move B", "MoveSequence C D\nMoveSequence D A C\nMove B", "line 11: the move `C` is deri"),
        ("Move B", "MoveSequence C A Q\nMove B", "line 11: in the sequence of `C`, column 3: unkn"),
        ("DOTS 3 1", "DOTS 3", "line 3: expected `Set NAME PIECES ORIENTATIONS`"),
        ("DOTS 3 1", "DOTS 0 1", "line 3: the set `DOTS` needs at least 1 piece"),
        ("DOTS 3 1", "=DOTS 3 1", "line 3: the name of the set `=DOTS` must start with a letter"),
        ("DOTS 3 1", "DOTS 9999999999 9999999999", "line 3: with the set `DOTS`, the puzzle is ab"),
        ("DOTS 3 1", "DOTS 3 99999999999999999999", "line 3: the number `99999999999999999999` is"),
        ("Solved", "Solved\nDOTS\n0 1 2", "line 6: DOTS has the piece 0"),
        ("Solved", "Solved\nEDGES\n1 1 2 3\n? 0 0 0", "line 7: the pieces 1 of EDGES are alike"),
        (SMALL, "", "line 1: the file ends without `Solved`"),
    ] {
        assert_fails(read(&SMALL.replacen(old, new, 1)), expected);
    }
}

#[test]
fn a_faulty_kpuzzle_gets_its_line_and_cause() {
    for (old, new, expected) in [
        ("[1, 2, 0, 3]", "[1, 2, 0, 3,]", "line 8: this is not valid JSON"),
        ("[1, 2, 0, 3]", "[1, 2, 4, 3]", "line 8: a move must list each slot of EDGES from 0 to 3"),
        ("[0, 0, 1, 0]", "[0, 0,\n-1, 0]", "line 9: expected a whole number, not `-1`"),
        ("[0, 0, 1, 0]", "7", "line 8: expected an array, not `7`"),
        ("orientationDelta", "orientation", "line 8: unknown key `orientation`"),
        ("\"B\"", "\"A\"", "line 9: the key `A` occurs twice"),
        ("\"numPieces\": 3,", "", "line 4: this object has no `numPieces`"),
        ("\"orientation\": [0,", "\"orientationMod\": [3,", "line 6: the modulus 3 does not divi"),
        ("orbits", "orbit", "line 1: this is not a KPuzzle definition"),
    ] {
        assert_fails(read(&SMALL_JSON.replacen(old, new, 1)), expected);
    }
    assert_fails(read(&with_derived(r#""C": "C2""#)), "line 11: the move `C` is derived from");
    assert_fails(read(&with_derived(r#""C": "((A B)99999)99999""#)), "above the limit of 100,000");
}

#[test]
fn a_kpuzzle_may_list_a_set_that_it_dropped_but_not_misspell_one() {
    let more = SMALL_JSON.replace("\"B\": {", "\"B\": {\"CORNERS\": {}, ");
    assert_eq!(contents(&more), contents(SMALL));
    assert_fails(read(&more.replace(", \"DOTS\": {", ", \"DOT\": {")), "line 9: unknown set");
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let mut loaded = 0;
    for text in [SMALL, &with_derived(r#""C": "[A: (B Uv)2']""#)] {
        for at in 0..text.len() {
            for insert in ["", "0", "9", "?", "\n", "é", "[", "\""] {
                let damaged = format!("{}{insert}{}", &text[..at], &text[at + 1..]);
                loaded += usize::from(variant(&damaged, "", "", "").is_ok());
            }
        }
    }
    assert!(loaded > 0);
}

/// One set, and one move with a cycle of each of these lengths.
fn cycles(lengths: &[usize]) -> String {
    let mut slots = Vec::new();
    for &length in lengths {
        let first = slots.len();
        slots.extend((0..length).map(|index| (first + (index + 1) % length + 1).to_string()));
    }
    format!("Set P {} 1\nSolved\nEnd\nMove R\nP\n{}\nEnd\n", slots.len(), slots.join(" "))
}

#[test]
fn the_limit_on_moves_applies_after_the_metric_and_the_choice_of_moves() {
    assert_eq!(puzzle(&cycles(&[129])).moves.names.len(), 128);
    assert_fails(variant(&cycles(&[256]), "", "", ""), "above the limit of 128 moves");
    assert_eq!(names(&cycles(&[256]), "", "R64"), "R64 R128 R64'");
    let primes = (2..90).filter(|n| (2..*n).all(|divisor| n % divisor > 0));
    let huge_order = cycles(&Vec::from_iter(primes));
    assert_fails(variant(&huge_order, "", "", ""), "above the limit of 128 moves");
    assert_eq!(names(&huge_order, "qtm", ""), "R R'");

    let request = VariantRequest { moves: Some("R64"), target: None };
    let opened = open_variant("ring", "def", &cycles(&[256]), "", request).unwrap();
    assert_eq!(opened.variant.moves, "R64");
    assert!(opened.arrays.is_none());
}
