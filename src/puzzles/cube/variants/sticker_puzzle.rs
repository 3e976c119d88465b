//! Describes the cube as a permutation puzzle, for the targets and moves that its own search cannot
//! handle, and for counting positions.

use anyhow::Result;

use super::kinds::{Kinds, moving_stickers};
use super::matching::SHAPES;
use super::reachability::{Reachability, sources};
use super::target::Target;
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{NAMES, TurnSet};
use crate::puzzles::cube::notation::{parse_partial, state_text};
use crate::puzzles::cube::reference::Stickers;
use crate::puzzles::permutation::stickers::{Color, Orbit, Positions, StickerMove, StickerPuzzle};
use crate::search::{Error, Move};

/// The positions of a cube with a target and a set of moves, written as facelets.
pub struct CubePositions {
    kinds: Kinds,
    metric: Metric,
    moves: TurnSet,
    reachability: Reachability,
}

fn orbits() -> Vec<Orbit> {
    let mut first = 0;
    Vec::from(SHAPES.map(|shape| {
        let orbit = Orbit { first, pieces: shape.slots(), orientations: shape.sides };
        first += shape.stickers.len();
        orbit
    }))
}

fn sticker_move(played: Move) -> StickerMove {
    let sources = sources(played.into(), &Vec::from_iter(moving_stickers()));
    StickerMove { name: NAMES[usize::from(played)].to_owned(), sources }
}

impl CubePositions {
    pub fn new(metric: Metric, moves: TurnSet, target: &Target) -> &'static Self {
        let reachability = Reachability::new(metric, moves, target);
        Box::leak(Box::new(Self { kinds: Kinds::new(target), metric, moves, reachability }))
    }

    pub fn puzzle(&'static self) -> &'static StickerPuzzle {
        Box::leak(Box::new(StickerPuzzle {
            name: "cube",
            metric: self.metric.label(),
            orbits: orbits(),
            moves: self.moves.map(sticker_move).collect(),
            goal: self.kinds.goal.clone(),
            allowed: self.kinds.allowed(),
            positions: self,
        }))
    }

    /// Replaces the stickers that do not matter by `?`. Fails if the cube is not a real one, or
    /// cannot reach the target.
    pub fn reduced(&self, cube: &Stickers) -> Result<Stickers> {
        let colors = self.kinds.colors(cube)?;
        if cube.is_whole() {
            Cubies::from_stickers(cube)?;
        } else {
            self.kinds.check_real(&colors)?;
        }
        let reduced = self.kinds.facelets(&colors);
        self.reachability.check(&reduced)?;
        Ok(reduced)
    }
}

impl Positions for CubePositions {
    fn text(&self, colors: &[Color]) -> String {
        state_text(&self.kinds.facelets(colors))
    }

    fn parse(&self, text: &str) -> Result<Vec<Color>, Error> {
        Ok(self.kinds.colors(&parse_partial(text)?)?)
    }

    fn write_row(&self, colors: &[Color], row: &mut [u8]) {
        row.copy_from_slice(&self.kinds.facelets(colors).0);
    }

    fn has_random(&self) -> bool {
        true
    }

    fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Vec<Color> {
        self.kinds.colors(&self.reachability.random(below)).expect("a real cube")
    }
}
