//! Decides whether a subset of the moves can bring a cube to a target, and draws cubes for which it
//! can.
//!
//! The target may have several goals, so this backtracks through a stabilizer chain over the places
//! where it asks for a color. The corners and the edges are first tried alone. That finds most faults
//! without trying every arrangement of one against every arrangement of the other.

use std::sync::{Once, OnceLock};

use anyhow::{Result, bail};

use super::allowed_moves::spelling;
use super::kinds::moving_stickers;
use super::matching::{SHAPES, Shape};
use super::target::Target;
use crate::progress::warn;
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::TurnSet;
use crate::puzzles::cube::reference::{ANY_COLOR, DESTINATIONS, SOLVED, Stickers};
use crate::puzzles::permutation::definition::chain::Chain;
use crate::puzzles::permutation::definition::permutation::Permutation;
use crate::puzzles::permutation::stickers::{Color, Place};

/// The work that one test may take, in the units of [`Chain::can_color`].
const MOST_WORK: usize = 200_000_000;

/// What a move does to the stickers, if they are numbered in this order.
pub fn sources(played: usize, order: &[usize]) -> Vec<Place> {
    let source = |&to: &usize| {
        let from = order.iter().position(|&from| usize::from(DESTINATIONS[played][from]) == to);
        from.expect("a permutation") as Place
    };
    order.iter().map(source).collect()
}

/// The test of some of the pieces.
struct PieceTest {
    /// The sticker of each of the chain's points. Those that the target asks for come first.
    order: Vec<usize>,
    wanted: Vec<Color>,
    chain: Chain,
}

impl PieceTest {
    fn new(stickers: &[usize], moves: TurnSet, target: &Stickers) -> Self {
        let (mut order, free): (Vec<usize>, Vec<usize>) =
            stickers.iter().partition(|&&sticker| target.0[sticker] != ANY_COLOR);
        let wanted = order.iter().map(|&sticker| target.0[sticker].into()).collect();
        order.extend(free);
        let generators = moves.map(|played| Permutation(sources(played.into(), &order)));
        let chain = Chain::new(order.len(), &Vec::from_iter(generators)).expect("a small group");
        Self { order, wanted, chain }
    }

    fn colors(&self, cube: &Stickers) -> Vec<Color> {
        self.order.iter().map(|&sticker| cube.0[sticker].into()).collect()
    }

    fn passes(&self, cube: &Stickers) -> Option<bool> {
        self.chain.can_color(0, &self.wanted, &self.colors(cube), &mut { MOST_WORK })
    }
}

pub struct Reachability {
    metric: Metric,
    moves: TurnSet,
    target: Target,
    /// The tests of the corners, of the edges and of both.
    tests: OnceLock<[PieceTest; 3]>,
    warning: Once,
}

impl Reachability {
    pub fn new(metric: Metric, moves: TurnSet, &target: &Target) -> Self {
        Self { metric, moves, target, tests: OnceLock::new(), warning: Once::new() }
    }

    fn tests(&self) -> &[PieceTest; 3] {
        self.tests.get_or_init(|| {
            [SHAPES[0].stickers, SHAPES[1].stickers, &Vec::from_iter(moving_stickers())]
                .map(|stickers| PieceTest::new(stickers, self.moves, &self.target.colors))
        })
    }

    /// Fails if a real cube cannot reach the target. If that stays open, it warns once.
    pub fn check(&self, cube: &Stickers) -> Result<()> {
        if self.moves == self.metric.moves() {
            return Ok(());
        }
        let verdicts = self.tests().iter().map(|test| test.passes(cube));
        let pieces = ["corners", "edges", "corners and edges at the same time"];
        let mut is_decided = false;
        for (verdict, pieces) in verdicts.zip(pieces) {
            if verdict == Some(false) {
                let cause = (self.missing_color(cube))
                    .unwrap_or_else(|| format!("no sequence of them solves the {pieces}"));
                let moves = spelling(self.moves, self.metric);
                bail!("this cube cannot reach the goal with the moves {moves}: {cause}");
            }
            is_decided = verdict.is_some();
        }
        if !is_decided {
            self.warning.call_once(|| {
                warn(
                    "it is too hard to decide whether each cube can reach this target with these \
                     moves; if one cannot, its search ends only at a limit on moves, nodes or time",
                );
            });
        }
        Ok(())
    }

    /// Finds a place to which the moves can bring no sticker of the color that the target asks for.
    fn missing_color(&self, cube: &Stickers) -> Option<String> {
        let is_missing = |&place: &usize| {
            let mut orbit = vec![place];
            let mut next = 0;
            while let Some(&from) = orbit.get(next) {
                for played in self.moves {
                    let to = usize::from(DESTINATIONS[usize::from(played)][from]);
                    orbit.extend((!orbit.contains(&to)).then_some(to));
                }
                next += 1;
            }
            let wanted = self.target.colors.0[place];
            wanted != ANY_COLOR && orbit.iter().all(|&from| cube.0[from] != wanted)
        };
        SHAPES.into_iter().find_map(|shape @ Shape { name, sides, stickers }| {
            let index = stickers.iter().position(is_missing)?;
            let slot = shape.letters(&SOLVED, index / sides);
            let [face, color] =
                [&SOLVED, &self.target.colors].map(|cube| char::from(cube.letter(stickers[index])));
            Some(format!("they bring no {color} sticker to the {face} side of the {slot} {name}"))
        })
    }

    /// Draws a cube that the moves make of the target's example, each with the same chance.
    pub fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Stickers {
        let [.., both] = self.tests();
        let colors = both.chain.shuffle(&both.colors(&self.target.example), below);
        let mut cube = SOLVED;
        for (&sticker, color) in both.order.iter().zip(colors) {
            cube.0[sticker] = color as u8;
        }
        cube
    }
}
