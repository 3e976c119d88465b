//! The test of whether a position can reach the goal, against breadth-first search.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use crate::puzzles::permutation::stickers::Positions;
use crate::random::{Random, stream};

fn line(numbers: impl Iterator<Item = usize>) -> String {
    Vec::from_iter(numbers.map(|number| number.to_string())).join(" ")
}

/// A definition with one or two sets, and a target that may have pieces alike or any way up.
fn random_puzzle(random: &mut Random) -> Result<&'static DefinedPuzzle> {
    let shapes: &[&[(usize, usize)]] =
        &[&[(7, 1)], &[(5, 2)], &[(4, 3)], &[(3, 4)], &[(4, 1), (3, 2)], &[(4, 1), (4, 1)]];
    let shape = shapes[random.random_range(0..shapes.len())];
    let mut text = String::new();
    let mut target = String::new();
    for (set, &(pieces, orientations)) in shape.iter().enumerate() {
        text += &format!("Set S{set} {pieces} {orientations}\n");
        let labels = random.random_range(1..=2 * pieces);
        let divisors = Vec::from_iter((1..=orientations).filter(|n| orientations % n == 0));
        let mut modulus =
            || divisors[random.random_range(0..2 * divisors.len()).min(divisors.len() - 1)];
        let moduli = Vec::from_iter((0..labels).map(|_| modulus()));
        for slot in 0..pieces {
            let label = if labels < pieces { random.random_range(0..labels) } else { slot };
            let twist = random.random_range(0..orientations);
            target += &format!("{}+{twist}%{} ", label + 1, moduli[label]);
        }
    }
    text += "Solved\nEnd\n";
    for name in &["A", "B", "C"][..random.random_range(1..=3)] {
        text += &format!("Move {name}\n");
        for (set, &(pieces, orientations)) in shape.iter().enumerate() {
            let mut slots = Vec::from_iter(1..=pieces);
            let start = random.random_range(0..pieces - 1);
            slots[start..].shuffle(random);
            let twists = if random.random() { orientations } else { 1 };
            let twists = line((0..pieces).map(|_| random.random_range(0..twists)));
            text += &format!("S{set}\n{}\n{twists}\n", line(slots.into_iter()));
        }
        text += "End\n";
    }
    variant(&text, "qtm", "", &target)
}

#[test]
fn exactly_the_positions_that_a_search_finds_are_accepted() {
    let mut verdicts = [0, 0];
    for seed in 0..300 {
        let random = &mut stream("reachability", seed, 0, 0);
        let Ok(puzzle) = random_puzzle(random) else { continue };
        let reached = HashSet::<_>::from_iter(layers(puzzle, usize::MAX).concat());
        for _ in 0..30 {
            let drawn =
                puzzle.target.pattern_of(&puzzle.random(&mut |n| random.random_range(0..n)));
            assert!(reached.contains(&drawn), "seed {seed}");
            let mut changed = drawn.clone();
            let pieces = &mut changed[random.random_range(0..drawn.len())];
            let [a, b] = [(); 2].map(|()| random.random_range(0..pieces.len()));
            pieces.swap(a, b);
            pieces[a] = pieces[a].twisted(random.random_range(0..2));
            for pattern in [drawn, changed] {
                let is_reached = reached.contains(&pattern);
                let verdict = puzzle.reachability().decide(&puzzle.target.colors(&pattern));
                assert_eq!(verdict, Some(is_reached), "seed {seed}");
                assert_eq!(puzzle.checked(pattern).is_ok(), is_reached, "seed {seed}");
                verdicts[usize::from(is_reached)] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
}

#[test]
fn random_positions_are_uniform_also_with_pieces_alike() {
    let puzzle = variant(SMALL, "", "", "1? 1? 2 2 1 1 1").unwrap();
    let positions = layers(puzzle, usize::MAX).concat().len();
    let random = &mut stream("uniform", 0, 0, 0);
    let mut counts = HashMap::new();
    for _ in 0..400 * positions {
        *counts.entry(puzzle.random(&mut |n| random.random_range(0..n))).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), positions);
    assert!(counts.values().all(|count| (320..480).contains(count)), "{counts:?}");
}

#[test]
fn a_refusal_gives_the_cause() {
    let refusal =
        |name, moves, state| variant(shipped_text(name), "", moves, "")?.parse_state(state);
    assert_fails(refusal("cube2", "", "1+1 2 3 4 5 6 7"), "twists of CORNERS add up to 1 modulo 3");
    assert_fails(refusal("cube2", "R U", "1 2 3 4 6 5 7"), "bring the piece in slot 5 of CORNERS");
    assert_fails(refusal("cube2", "R U", "2 1 3 4 5 6 7"), "no sequence of the moves");
    assert_fails(refusal("pyraminx", "", "2 1 3 4 5 6 1 2 3 4"), "permutation of EDGES is odd");
    assert_fails(
        puzzle(SMALL).parse_state("1 2 3 4 2 1 3"),
        "DOTS is odd and that of EDGES is even",
    );
}

/// A ring, with a move that turns it and one that cycles three neighbors.
fn ring(pieces: usize, orientations: usize, target: &str) -> &'static DefinedPuzzle {
    let turn = line((2..=pieces).chain([1]));
    let cycle = line([2, 3, 1].into_iter().chain(4..=pieces));
    let twists = line([1, orientations - 1].into_iter().chain([0].repeat(pieces - 2)));
    let twists = if orientations > 1 { twists } else { String::new() };
    let text = format!(
        "Set P {pieces} {orientations}\nSolved\nEnd\nMove R\nP\n{turn}\nEnd\n\
         Move C\nP\n{cycle}\n{twists}\nEnd"
    );
    variant(&text, "qtm", "", target).unwrap()
}

#[test]
fn many_pieces_that_are_alike_need_no_long_search() {
    let goal = "1 ".repeat(15) + &"2 ".repeat(16);
    let puzzle = ring(31, 3, &goal);
    let decide = |text: &str| puzzle.reachability().decide(&puzzle.parse(text).unwrap());
    assert_eq!(decide(&("2+1 1+2 ".repeat(15) + "2")), Some(true));
    assert_eq!(decide(&("2+1 1+2 ".repeat(15) + "2+1")), Some(false));
}

#[test]
fn stickers_that_move_together_need_no_long_search() {
    // The second set moves as the first does, and only both colors together tell a piece.
    let turn = line((2..=25).chain([1]));
    let cycle = line([2, 3, 1].into_iter().chain(4..=25));
    let text = format!(
        "Set P 25 1\nSet Q 25 1\nSolved\nP\n{}\nQ\n{}\nEnd\n\
         Move R\nP\n{turn}\nQ\n{turn}\nEnd\nMove C\nP\n{cycle}\nQ\n{cycle}\nEnd",
        line((0..25).map(|slot| slot / 5 + 1)),
        line((0..25).map(|slot| slot % 5 + 1)),
    );
    let puzzle = puzzle(&text);
    let mut colors = puzzle.parse(&entry_text(puzzle, "(R7 C R2 C')11")).unwrap();
    assert_eq!(puzzle.reachability().decide(&colors), Some(true));
    colors.swap(0, 1);
    colors.swap(25, 26);
    assert_eq!(puzzle.reachability().decide(&colors), Some(false));
}

#[test]
fn a_large_group_is_decided_and_a_huge_one_only_by_its_invariants() {
    for (pieces, has_chain) in [(257, true), (1023, false)] {
        let puzzle = ring(pieces, 1, "");
        assert_eq!(puzzle.has_random(), has_chain);
        assert!(puzzle.parse_state(&line([2, 1, 4, 3].into_iter().chain(5..=pieces))).is_ok());
        assert_fails(puzzle.parse_state(&line([2, 1].into_iter().chain(3..=pieces))), "is odd");
    }
}
