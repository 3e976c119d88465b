//! Tells whether a position can reach the goal, and if it cannot, why.
//!
//! The stabilizer chain works on points. Those are the places of the stickers, without the ones whose
//! color never changes, and with one point for the stickers of a slot that always have one color.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};

use super::chain::{Chain, Matcher};
use super::permutation::{Permutation, least_common_multiple};
use super::pieces::{Pattern, Piece, PieceSet};
use super::target::Target;
use crate::puzzles::permutation::stickers::{Color, Place};
use crate::{progress, sorting};

/// The work that one position may take, in the units of [`Matcher::matches`].
const MOST_WORK: usize = 50_000_000;

/// After this many positions were left undecided, each gets only a fiftieth of the work.
const MOST_SLOW_POSITIONS: usize = 8;

pub struct Reachability {
    sets: &'static [PieceSet],
    generators: Vec<Permutation>,
    goal: Vec<Color>,
    /// The places among which the moves can carry a sticker.
    orbits: Vec<Vec<usize>>,
    /// For each point, one of its places.
    places: Vec<usize>,
    /// For each place, its point.
    points: Vec<Option<Place>>,
    /// `None` if the group is too large.
    pub matcher: Option<Matcher>,
    undecided: AtomicUsize,
}

fn orbits(places: usize, generators: &[Permutation]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; places];
    let mut orbits = Vec::new();
    for start in 0..places {
        let mut orbit = Vec::new();
        let mut waiting = vec![start];
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut seen[place], true) {
                orbit.push(place);
                waiting.extend(generators.iter().map(|moved| usize::from(moved.0[place])));
            }
        }
        orbits.extend((!orbit.is_empty()).then_some(orbit));
    }
    orbits
}

impl Reachability {
    pub fn new(sets: &'static [PieceSet], generators: Vec<Permutation>, target: &Target) -> Self {
        let goal = target.colors(&target.pattern);
        let orbits = orbits(goal.len(), &generators);

        // For each place, the first one of its slot that has the same color in every position.
        let mut merged = Vec::new();
        for (set, pieces) in sets.iter().zip(&target.pattern) {
            let moduli = pieces.iter().map(|piece| u128::from(piece.modulus));
            let period = moduli.fold(1, least_common_multiple) as usize;
            for slot in 0..set.orbit.pieces {
                merged.extend((0..set.orbit.orientations).map(|k| set.place(slot, k % period)));
            }
        }
        // Rare colors come first, so that most faults are found before any backtracking.
        let mut ranked = Vec::new();
        for orbit in &orbits {
            for &place in orbit {
                let alike = orbit.iter().filter(|&&other| goal[other] == goal[place]).count();
                if alike < orbit.len() && merged[place] == place {
                    ranked.push((alike, goal[place], place));
                }
            }
        }
        sorting::by(&mut ranked, Ord::cmp);
        let places = Vec::from_iter(ranked.iter().map(|&(_, _, place)| place));
        let point = |place| places.iter().position(|other| other == place).map(|at| at as Place);
        let points = Vec::from_iter(merged.iter().map(point));

        let on_points = |moved: &Permutation| {
            let source = |&place: &usize| points[usize::from(moved.0[place])].expect("a point");
            Permutation(places.iter().map(source).collect())
        };
        let chain = Chain::new(places.len(), &Vec::from_iter(generators.iter().map(on_points)));
        let colors = places.iter().map(|&place| goal[place]).collect();
        let matcher = chain.map(|chain| Matcher::new(chain, colors));
        let undecided = AtomicUsize::new(0);
        Self { sets, generators, goal, orbits, places, points, matcher, undecided }
    }

    /// Draws a position that can reach the goal, each with the same chance.
    pub fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Option<Vec<Color>> {
        let matcher = self.matcher.as_ref()?;
        let shuffled = matcher.chain.shuffle(&matcher.goal, below);
        let color = |(point, &fixed): (&Option<Place>, &Color)| {
            point.map_or(fixed, |point| shuffled[usize::from(point)])
        };
        Some(self.points.iter().zip(&self.goal).map(color).collect())
    }

    /// Returns `None` if the question is too hard.
    pub fn decide(&self, colors: &[Color]) -> Option<bool> {
        let is_fixed = |place: &usize| self.points[*place].is_none();
        if (0..colors.len()).filter(is_fixed).any(|place| colors[place] != self.goal[place]) {
            return Some(false);
        }
        let is_slow = self.undecided.load(Ordering::Relaxed) >= MOST_SLOW_POSITIONS;
        let work = if is_slow { MOST_WORK / 50 } else { MOST_WORK };
        let on_points = Vec::from_iter(self.places.iter().map(|&place| colors[place]));
        self.matcher.as_ref()?.matches(&on_points, work)
    }

    /// Fails if a position cannot reach the target. If that stays open, it warns once.
    pub fn check(&self, target: &Target, pattern: &Pattern) -> Result<()> {
        let colors = target.colors(pattern);
        let verdict = self.decide(&colors);
        if verdict == Some(true) {
            return Ok(());
        }
        let cause = (self.stray_piece(&colors))
            .or_else(|| self.wrong_twist(&target.pattern, pattern))
            .or_else(|| self.wrong_parity(&target.pattern, pattern))
            .or_else(|| verdict.map(|_| "no sequence of the moves arranges the pieces so".into()));
        if let Some(cause) = cause {
            bail!("this position cannot reach the goal: {cause}");
        }
        if self.undecided.fetch_add(1, Ordering::Relaxed) == 0 {
            progress::warn(
                "this puzzle is too large to decide whether each position can reach the goal; if \
                 one cannot, its search ends only at a limit on moves, nodes or time",
            );
        }
        Ok(())
    }

    /// Finds a sticker in an orbit that has no room for its color in the goal.
    fn stray_piece(&self, colors: &[Color]) -> Option<String> {
        let mut room = vec![0; colors.len()];
        let place = self.orbits.iter().find_map(|orbit| {
            orbit.iter().for_each(|&place| room[usize::from(self.goal[place])] += 1);
            orbit.iter().copied().find(|&place| {
                room[usize::from(colors[place])] -= 1;
                room[usize::from(colors[place])] < 0
            })
        })?;
        let set = self.sets.iter().rfind(|set| set.orbit.first <= place)?;
        Some(format!(
            "the moves cannot bring the piece in slot {} of {} to where, and how, it must lie",
            set.slot_at(place).0 + 1,
            set.name
        ))
    }

    /// Finds a set in which the moves keep the sum of the twists, and the sum is not the goal's.
    fn wrong_twist(&self, goal: &Pattern, pattern: &Pattern) -> Option<String> {
        self.sets.iter().zip(goal.iter().zip(pattern)).find_map(|(set, (goal, pieces))| {
            let modulus = set.orbit.orientations;
            let sum = |pieces: &[Piece]| {
                pieces.iter().map(|piece| usize::from(piece.twist)).sum::<usize>() % modulus
            };
            let keeps_sum = |moved| {
                let added: usize = set.steps(moved).map(|(_, twist)| usize::from(twist)).sum();
                added.is_multiple_of(modulus)
            };
            let (found, wanted) = (sum(pieces), sum(goal));
            let is_wrong = found != wanted
                && goal.iter().all(|piece| usize::from(piece.modulus) == modulus)
                && self.generators.iter().all(keeps_sum);
            is_wrong.then(|| {
                format!(
                    "the twists of {} add up to {found} modulo {modulus}, the goal's to {wanted}, \
                     and no move changes that sum",
                    set.name
                )
            })
        })
    }

    /// Finds one or two sets of distinct pieces that every move permutes evenly, and that the
    /// position permutes oddly.
    fn wrong_parity(&self, goal: &Pattern, pattern: &Pattern) -> Option<String> {
        // For each set of distinct pieces: its name, whether the position is odd, and whether each
        // generator is, as bits.
        let mut parities = Vec::new();
        for (set, (goal, pieces)) in self.sets.iter().zip(goal.iter().zip(pattern)) {
            let home = |piece: &Piece| goal.iter().position(|other| other.label == piece.label);
            if goal.iter().enumerate().all(|(slot, piece)| home(piece) == Some(slot)) {
                let homes = pieces.iter().filter_map(home).map(|slot| slot as Place);
                let odd_moves = self.generators.iter().fold(0_u128, |bits, moved| {
                    let sources = set.steps(moved).map(|(source, _)| source as Place);
                    bits << 1 | u128::from(Permutation(sources.collect()).is_odd())
                });
                parities.push((&set.name, Permutation(homes.collect()).is_odd(), odd_moves));
            }
        }
        parities.iter().filter(|(_, is_odd, _)| *is_odd).find_map(|&(name, _, odd_moves)| {
            if odd_moves == 0 {
                return Some(format!("the permutation of {name} is odd, and every move's is even"));
            }
            let (other, ..) = parities.iter().find(|other| !other.1 && other.2 == odd_moves)?;
            Some(format!(
                "the permutation of {name} is odd and that of {other} is even, but the moves keep \
                 their parities equal"
            ))
        })
    }
}
