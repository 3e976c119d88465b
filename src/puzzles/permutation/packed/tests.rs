//! Compares the search, each rule and the count with breadth-first search, on random small puzzles.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::super::stickers::{Color, Orbit, Positions, StickerMove, StickerPuzzle};
use super::layout::{Layout, inverted, product};
use super::{domain, leak, relabelings};
use crate::domain::{Domain, State};
use crate::random::{self, Random};
use crate::search::{Error, Goal, Move, Query, RuleSet};
use crate::testing::{self, SMALL_MEMORY};

struct Numbers;

impl Positions for Numbers {
    fn text(&self, colors: &[Color]) -> String {
        Vec::from_iter(colors.iter().map(Color::to_string)).join(" ")
    }

    fn parse(&self, text: &str) -> Result<Vec<Color>, Error> {
        Ok(text.split(' ').map(str::parse).collect::<Result<_, _>>()?)
    }

    fn write_row(&self, _: &[Color], _: &mut [u8]) {
        unreachable!("it has no rows")
    }

    fn has_random(&self) -> bool {
        false
    }

    fn random(&self, _: &mut dyn FnMut(usize) -> usize) -> Vec<Color> {
        unreachable!("it has none")
    }
}

fn state(colors: &[Color]) -> State {
    State::new(Numbers.text(colors).as_bytes())
}

/// Takes the generators with their inverses, or with all their powers.
fn puzzle(
    orbits: Vec<Orbit>,
    generators: &[Vec<u16>],
    has_powers: bool,
    goal: Vec<Color>,
) -> StickerPuzzle {
    let identity = Vec::from_iter(0..goal.len() as u16);
    let mut moves = Vec::<StickerMove>::new();
    for generator in generators {
        let powers =
            std::iter::successors(Some(generator.clone()), |power| Some(product(power, generator)));
        let powers = Vec::from_iter(powers.take_while(|power| *power != identity));
        for sources in
            powers.iter().filter(|&p| has_powers || p == generator || *p == inverted(generator))
        {
            if moves.iter().all(|known| known.sources != *sources) {
                moves.push(StickerMove {
                    name: format!("m{}", moves.len()),
                    sources: sources.clone(),
                });
            }
        }
    }
    StickerPuzzle {
        name: "test",
        metric: "htm",
        orbits,
        moves,
        goal,
        allowed: None,
        positions: &Numbers,
    }
}

/// A ring on which a move reverses any `width` neighbors.
fn ring(size: usize, width: usize) -> StickerPuzzle {
    let reversal = |start: usize| {
        let mut sources = Vec::from_iter(0..size as u16);
        (0..width)
            .for_each(|i| sources[(start + i) % size] = ((start + width - 1 - i) % size) as u16);
        sources
    };
    let orbits = vec![Orbit { first: 0, pieces: size, orientations: 1 }];
    puzzle(orbits, &Vec::from_iter((0..size).map(reversal)), true, (0..size as u16).collect())
}

/// Cycles with twists, often repeated around a ring so that the puzzle has symmetries. Copies of
/// the orbits make it large without adding positions.
fn random_puzzle(random: &mut Random) -> StickerPuzzle {
    let shapes: &[&[(usize, usize)]] = &[
        &[(7, 1)],
        &[(8, 1)],
        &[(5, 2)],
        &[(4, 3)],
        &[(4, 4)],
        &[(4, 1), (4, 2)],
        &[(3, 2), (5, 1)],
        &[(3, 6)],
    ];
    let shapes = *shapes.choose(random).unwrap();
    let mut cycles = Vec::new();
    for _ in 0..random.random_range(1..=3) {
        let cycle = Vec::from_iter(shapes.iter().map(|&(pieces, orientations)| {
            let mut slots = Vec::from_iter(0..pieces);
            slots.shuffle(random);
            slots.truncate(random.random_range(2..=pieces.min(4)));
            Vec::from_iter(
                slots.into_iter().map(|slot| (slot, random.random_range(0..orientations))),
            )
        }));
        let shifts = if random.random_bool(0.5) { shapes[0].0 } else { 1 };
        cycles.extend((0..shifts).map(|shift| (cycle.clone(), shift)));
    }
    let copies = *[1, 1, 1, 1, 6, 14, 50].choose(random).unwrap();
    let kind_of_goal = random.random_range(0..4);
    let mut orbits = Vec::new();
    let mut generators = vec![Vec::new(); cycles.len()];
    let mut goal = Vec::<Color>::new();
    for (index, &(pieces, orientations)) in
        shapes.iter().enumerate().cycle().take(copies * shapes.len())
    {
        let first = goal.len();
        let place =
            |slot: usize, twist: usize| first + slot % pieces * orientations + twist % orientations;
        orbits.push(Orbit { first, pieces, orientations });
        for (sources, (cycle, shift)) in generators.iter_mut().zip(&cycles) {
            sources.extend(first as u16..(first + pieces * orientations) as u16);
            let cycle = &cycle[index];
            for (&(slot, twist), &(source, _)) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                for k in 0..orientations {
                    sources[place(slot + shift, k)] = place(source + shift, k + twist) as u16;
                }
            }
        }
        for (slot, k) in (0..pieces).flat_map(|slot| (0..orientations).map(move |k| (slot, k))) {
            goal.push(match kind_of_goal {
                0 => place(slot / 2 * 2, k),
                1 if slot % 2 == 0 && orientations % 2 == 0 => place(slot, k % (orientations / 2)),
                1 => place(slot, 0),
                _ => place(slot, k),
            } as Color);
        }
    }
    let mut puzzle = puzzle(orbits.clone(), &generators, random.random_bool(0.5), goal.clone());
    if puzzle.moves.len() > 40 {
        puzzle = self::puzzle(orbits, &generators, false, goal);
    }
    if copies == 1 && random.random_ratio(1, 5) {
        // The first three pieces may be in any order and any way up.
        let mut allowed = Vec::from_iter(puzzle.goal.iter().map(|&color| 1_u64 << color));
        let loose = 3 * shapes[0].1;
        let any = allowed[..loose].iter().fold(0, |any, colors| any | colors);
        allowed[..loose].fill(any);
        puzzle.allowed = Some(allowed);
    }
    puzzle
}

/// The distance of each position that the goal leads to.
fn distances(puzzle: &StickerPuzzle) -> HashMap<Vec<Color>, usize> {
    let spread = |starts: Vec<Vec<Color>>| {
        let mut distances = HashMap::from_iter(starts.iter().map(|start| (start.clone(), 0)));
        let mut queue = std::collections::VecDeque::from(starts);
        while let Some(position) = queue.pop_front() {
            let distance = distances[&position] + 1;
            for StickerMove { sources, .. } in &puzzle.moves {
                distances.entry(product(&position, sources)).or_insert_with_key(|child| {
                    queue.push_back(child.clone());
                    distance
                });
            }
        }
        distances
    };
    let from_goal: HashMap<_, _> = spread(vec![puzzle.goal.clone()]);
    let Some(allowed) = &puzzle.allowed else { return from_goal };
    let is_goal =
        |colors: &Vec<Color>| colors.iter().zip(allowed).all(|(&c, set)| set >> c & 1 == 1);
    spread(from_goal.into_keys().filter(is_goal).collect())
}

fn first_solution(
    puzzle: &StickerPuzzle,
    distances: &HashMap<Vec<Color>, usize>,
    start: &[Color],
) -> Vec<Move> {
    let mut position = start.to_vec();
    let step = |left: usize| {
        let children = puzzle.moves.iter().map(|played| product(&position, &played.sources));
        let (child, played) =
            children.zip(0..).find(|(child, _)| distances[child] == left).unwrap();
        position = child;
        played
    };
    (0..distances[start]).rev().map(step).collect()
}

fn counts(domain: &Domain, memory: u64) -> anyhow::Result<Vec<u64>> {
    let mut counts = Vec::new();
    domain.count.unwrap()(None, memory, &mut |count| counts.push(count)).map(|()| counts)
}

#[test]
fn every_rule_alone_and_together_finds_the_first_shortest_solution() {
    let mut cuts = [0; RuleSet::CAPACITY];
    let mut rule_count = 0;
    for index in 0..30 {
        let mut random = random::stream("sticker puzzles", 0, 0, index);
        let puzzle = leak(if index == 0 { ring(8, 4) } else { random_puzzle(&mut random) });
        let distances = distances(puzzle);
        let domain = domain(puzzle);
        rule_count = domain.rules.len();
        if puzzle.allowed.is_none() {
            let mut expected = vec![0; 1 + distances.values().max().unwrap()];
            distances.values().for_each(|&distance| expected[distance] += 1);
            assert_eq!(counts(&domain, SMALL_MEMORY * 8).unwrap(), expected, "puzzle {index}");
        }
        for steps in [1, 2, 3, 4, 5, 6, 8, 12, 20, 40, 41] {
            let walk = (0..steps).map(|_| puzzle.moves.choose(&mut random).unwrap());
            let start =
                walk.fold(puzzle.goal.clone(), |position, m| product(&position, &m.sources));
            let expected = first_solution(puzzle, &distances, &start);
            let all = domain.rule_book(None).all();
            let is_shallow = (puzzle.moves.len() as f64).powi(expected.len() as i32) < 1e5;
            let alone = all.iter().map(|rule| RuleSet::NONE.with(rule)).filter(|_| is_shallow);
            let without_one = all.iter().map(|rule| all.toggled(rule));
            let queries =
                alone.chain(without_one).map(|rules| testing::query(Goal::Shortest, None, rules));
            let quick = Query { is_quick: true, ..testing::query(Goal::Shortest, None, all) };
            for query in queries.chain([quick]) {
                let answer = domain.solve(&state(&start), &query).unwrap();
                assert_eq!(
                    answer.outcome.solution(),
                    Some(&expected[..]),
                    "puzzle {index}, {:?}",
                    query.rules
                );
                cuts.iter_mut().zip(answer.tally.cuts).for_each(|(sum, cuts)| *sum += cuts);
            }
            for rule in all.iter() {
                let query = testing::query(Goal::Shortest, None, RuleSet::NONE.with(rule));
                let distance = expected.len() as u32;
                let bound = domain.engine.lower_bound(&state(&start), &query, distance).unwrap();
                assert!(bound <= distance.max(1), "puzzle {index}, rule {rule}");
            }
        }
    }
    assert!(cuts[..rule_count].iter().all(|&cuts| cuts > 0), "{cuts:?}");
}

#[test]
fn each_rule_of_the_tables_saves_nodes() {
    let puzzle = leak(ring(12, 4));
    let mut random = random::stream("ring", 0, 0, 0);
    let cases = Vec::from_iter((0..6).map(|_| {
        let walk = (0..7).map(|_| puzzle.moves.choose(&mut random).unwrap());
        (state(&walk.fold(puzzle.goal.clone(), |position, m| product(&position, &m.sources))), None)
    }));
    let domain = domain(puzzle);
    for (base, rule) in [
        ("undo", "commute"),
        ("commute", "sequences"),
        ("commute", "hashed"),
        ("commute", "patterns"),
        ("commute+patterns", "symmetry"),
        ("commute+patterns", "inverse"),
        ("commute", "pathmax"),
    ] {
        testing::assert_rule_pays(&domain, Goal::Shortest, base, rule, &cases);
    }
}

#[test]
fn a_ring_has_its_rotations_and_mirror_images_unless_the_goal_takes_them_away() {
    let symmetries = |puzzle| relabelings::find(&Layout::new(leak(puzzle))).len();
    assert_eq!(symmetries(ring(17, 4)), 34);
    let one_odd_piece = (0..17).map(|place| place.min(1)).collect();
    assert_eq!(symmetries(StickerPuzzle { goal: one_odd_piece, ..ring(17, 4) }), 2);
    // Too many for the limit, and too large for vectors.
    assert!((65..=128).contains(&symmetries(ring(100, 4))));
}

#[test]
fn a_count_that_outgrows_its_classes_goes_on_with_bits_or_says_so() {
    let domain = domain(leak(ring(9, 2)));
    let plenty = counts(&domain, SMALL_MEMORY).unwrap();
    assert_eq!(plenty.iter().sum::<u64>(), 362_880);
    assert_eq!(counts(&domain, 91_000).unwrap(), plenty);
    assert!(counts(&domain, 20_000).unwrap_err().to_string().contains("raise --memory"));
}

#[test]
fn a_piece_outside_its_component_is_refused() {
    let orbits = vec![Orbit { first: 0, pieces: 5, orientations: 1 }];
    let two_swaps =
        puzzle(orbits, &[vec![1, 0, 2, 3, 4], vec![0, 1, 3, 2, 4]], true, (0..5).collect());
    let domain = domain(leak(two_swaps));
    assert!(domain.model.parse_state("1 0 3 2 4").is_ok());
    for text in ["2 1 0 3 4", "4 1 2 3 0", "0 0 2 3 4", "0 1 2 3 3"] {
        assert!(domain.model.parse_state(text).unwrap_err().to_string().contains("cannot reach"));
    }
}
