//! Chooses which runs to put back when a board is built by playing moves backward, so that the
//! finished board has the requested numbers of blocks and colors.

use std::ops::BitOr;

use rand::RngExt;
use rand::distr::Uniform;
use rand::seq::IteratorRandom;
use smallvec::SmallVec;

use super::board::PackedBoard;
use super::heights::Heights;
use super::reference::{COLORS, Grid};
use super::reverse::{ColoredShape, Round, Shape};
use crate::random::Random;
use crate::simd::Portable;

pub type Rounds = SmallVec<[Round; 8]>;

struct WeightedShape {
    shape: Shape,
    weight: u32,
}

const fn weighted(width: u32, height: u32, weight: u32) -> WeightedShape {
    WeightedShape { shape: Shape { width, height }, weight }
}

/// The shapes of runs, and how often each is drawn. Long and crossing runs end up rarer than their
/// weights suggest, because they often do not fit into the board.
const SHAPES: [WeightedShape; 9] = [
    weighted(3, 1, 40),
    weighted(1, 3, 26),
    weighted(4, 1, 9),
    weighted(1, 4, 5),
    weighted(5, 1, 4),
    weighted(1, 5, 2),
    weighted(3, 3, 10),
    weighted(4, 3, 2),
    weighted(3, 4, 2),
];

/// The lowest probability, in percent, that a move is drawn to clear nothing.
const MIN_QUIET_PERCENT: u32 = 12;

/// The moves, blocks and colors that must still be added to a partly built board.
#[derive(Clone, Copy, Debug)]
pub struct Requirements {
    pub moves: u32,
    pub blocks: u32,
    pub new_colors: u32,
    colors_in_use: u32,
    /// The blocks that each color still needs, if those numbers are prescribed.
    by_color: Option<[u32; COLORS]>,
    /// The greatest height that each column may reach.
    pub heights: Heights,
}

impl Requirements {
    pub fn new(moves: u32, blocks: u32, new_colors: u32) -> Self {
        let heights = Heights::FULL;
        Self { moves, blocks, new_colors, colors_in_use: 0, by_color: None, heights }
    }

    /// Requires a board with the same column heights as `model`, and as many blocks of each color.
    pub fn like(model: &Grid, moves: u32) -> Self {
        let size =
            |color| model.0.as_flattened().iter().filter(|&&cell| cell == color).count() as u32;
        Self {
            by_color: Some(std::array::from_fn(|index| size(index as u8 + 1))),
            heights: Heights::of(&PackedBoard::new(Portable, model)),
            ..Self::new(moves, model.blocks() as u32, 0)
        }
    }

    /// Draws the runs that the next backward move puts back, grouped by the round in which they
    /// vanish. Also returns what is still required after that move. Returns `None` at a dead end.
    pub fn draw(mut self, random: &mut Random) -> Option<(Rounds, Self)> {
        let mut blocks_to_add = self.draw_blocks_to_add(random);
        let mut rounds = Rounds::new();
        while blocks_to_add > 0 {
            let shape = self.draw_shape(blocks_to_add, random)?;
            blocks_to_add -= shape.blocks();
            self.blocks -= shape.blocks();
            let piece = ColoredShape { shape, color: self.draw_color(shape, random) };
            match rounds.last_mut() {
                Some((_, second @ None)) if random.random_ratio(1, 4) => *second = Some(piece),
                _ => rounds.push((piece, None)),
            }
        }
        self.moves -= 1;
        can_take(self.blocks, 0).then_some((rounds, self))
    }

    /// Draws how many blocks the next backward move puts back. On average, each remaining move gets
    /// an equal share of the missing blocks.
    fn draw_blocks_to_add(&self, random: &mut Random) -> u32 {
        if self.moves == 1 {
            return self.blocks;
        }
        let clearing_percent = (100 * self.blocks / (4 * self.moves)).min(100 - MIN_QUIET_PERCENT);
        let must_clear = self.colors_in_use == 0;
        if !must_clear && !random.random_ratio(clearing_percent, 100) {
            return 0;
        }
        let twice_mean = 200 * self.blocks / (self.moves * clearing_percent.max(1));
        random.random_range(3..=twice_mean.saturating_sub(3).clamp(3, self.blocks.max(3)))
    }

    /// Draws a shape that leaves enough blocks for the other runs and colors.
    fn draw_shape(&self, blocks_to_add: u32, random: &mut Random) -> Option<Shape> {
        let of_a_color =
            self.by_color.map_or(!0, |sizes| sizes.into_iter().map(takeable).fold(0, BitOr::bitor));
        let spare_blocks = self.blocks.saturating_sub(3 * self.new_colors.saturating_sub(1));
        let sizes = takeable(blocks_to_add) & of_a_color & ((2 << spare_blocks) - 1);
        let mut total = 0;
        let sums = SHAPES.map(|WeightedShape { shape, weight }| {
            total += weight * (sizes >> shape.blocks() & 1) as u32;
            total
        });
        let drawn = random.sample(Uniform::new(0, total).ok()?);
        Some(SHAPES[sums.iter().filter(|&&sum| sum <= drawn).count()].shape)
    }

    /// Draws the color of a shape whose blocks have just been subtracted from `self.blocks`.
    fn draw_color(&mut self, shape: Shape, random: &mut Random) -> u8 {
        if let Some(sizes) = &mut self.by_color {
            let fitting = (0..COLORS).filter(|&index| can_take(sizes[index], shape.blocks()));
            let index = fitting.choose(random).expect("a shape that fits");
            sizes[index] -= shape.blocks();
            self.colors_in_use = COLORS as u32;
            return index as u8 + 1;
        }
        let shapes_to_come = 1 + self.blocks / 4;
        let is_new = self.new_colors > 0
            && (self.colors_in_use == 0
                || random.random_range(0..shapes_to_come) < self.new_colors);
        if !is_new {
            return random.random_range(1..=self.colors_in_use) as u8;
        }
        self.new_colors -= 1;
        self.colors_in_use += 1;
        self.colors_in_use as u8
    }
}

/// The numbers of blocks that can be taken from these and leave either none or enough for a run, as bits.
fn takeable(blocks: u32) -> u64 {
    1 << blocks | ((1 << blocks) - 1) >> 2
}

fn can_take(blocks: u32, taken: u32) -> bool {
    takeable(blocks) >> taken & 1 == 1
}
