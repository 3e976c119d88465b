//! Choosing what each backward move puts back, so that a board ends with the blocks and colors
//! that were asked for.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::reference::{COLORS, COLUMNS, Grid, ROWS};
use super::reverse::{Heights, Round, Shape};
use crate::random::Random;

/// Shapes as (width, height), with their weights. Long and crossing runs fit into a board less
/// often than they are drawn.
const SHAPES: [((u32, u32), u32); 9] = [
    ((3, 1), 40),
    ((1, 3), 26),
    ((4, 1), 9),
    ((1, 4), 5),
    ((5, 1), 4),
    ((1, 5), 2),
    ((3, 3), 10),
    ((4, 3), 2),
    ((3, 4), 2),
];

/// In percent: the least share of moves that are drawn to clear nothing.
const QUIET_SHARE: u32 = 12;

/// What a board still lacks.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub moves: u32,
    pub blocks: u32,
    pub new_colors: u32,
    colors_in_use: u32,
    /// Where they are prescribed: the blocks that each color lacks.
    by_color: Option<[u32; COLORS]>,
    /// No column may grow above these.
    pub heights: Heights,
}

impl Wanted {
    pub fn new(moves: u32, blocks: u32, new_colors: u32) -> Self {
        let heights = [ROWS as u32; COLUMNS];
        Self { moves, blocks, new_colors, colors_in_use: 0, by_color: None, heights }
    }

    /// A board with the model's heights, and as many blocks of each color.
    pub fn like(model: &Grid, moves: u32) -> Self {
        let size =
            |color| model.0.as_flattened().iter().filter(|&&own| own == color).count() as u32;
        Self {
            by_color: Some(std::array::from_fn(|place| size(place as u8 + 1))),
            heights: std::array::from_fn(|column| model.height(column) as u32),
            ..Self::new(moves, model.blocks() as u32, 0)
        }
    }

    /// The rounds that the next backward move puts back, and what is wanted after it.
    pub fn draw(mut self, random: &mut Random) -> Option<(Vec<Round>, Self)> {
        let mut gain = self.draw_gain(random);
        let mut rounds: Vec<Round> = Vec::new();
        while gain > 0 {
            let sizes = |&((width, height), _): &((u32, u32), u32)| Shape { width, height };
            let fits = |shape: Shape| {
                let colors_after = self.new_colors.saturating_sub(1);
                let has_room = |size: &u32| can_leave(*size, shape.blocks());
                can_leave(gain, shape.blocks())
                    && self.blocks - shape.blocks() >= 3 * colors_after
                    && self.by_color.is_none_or(|sizes| sizes.iter().any(has_room))
            };
            let weight = |entry: &((u32, u32), u32)| entry.1 * u32::from(fits(sizes(entry)));
            let shape = sizes(SHAPES.choose_weighted(random, weight).ok()?);
            gain -= shape.blocks();
            self.blocks -= shape.blocks();
            let piece = (shape, self.draw_color(shape, random));
            match rounds.last_mut() {
                Some(round) if round.len() == 1 && random.random_ratio(1, 4) => round.push(piece),
                _ => rounds.push(vec![piece]),
            }
        }
        self.moves -= 1;
        can_leave(self.blocks, 0).then_some((rounds, self))
    }

    /// Blocks to put back: on average an equal share of those that are missing.
    fn draw_gain(&self, random: &mut Random) -> u32 {
        if self.moves == 1 {
            return self.blocks;
        }
        let clearing_share = (100 * self.blocks / (4 * self.moves)).min(100 - QUIET_SHARE);
        let must_clear = self.colors_in_use == 0;
        if !must_clear && !random.random_ratio(clearing_share, 100) {
            return 0;
        }
        let twice_mean = 200 * self.blocks / (self.moves * clearing_share.max(1));
        random.random_range(3..=twice_mean.saturating_sub(3).clamp(3, self.blocks.max(3)))
    }

    /// The color of a shape whose blocks have just been taken from `self.blocks`.
    fn draw_color(&mut self, shape: Shape, random: &mut Random) -> u8 {
        if let Some(sizes) = &mut self.by_color {
            let fitting = (0..COLORS).filter(|&place| can_leave(sizes[place], shape.blocks()));
            let place = fitting.choose(random).expect("a shape that fits");
            sizes[place] -= shape.blocks();
            self.colors_in_use = COLORS as u32;
            return place as u8 + 1;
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

/// Whether taking `taken` blocks leaves none, or enough for a run.
fn can_leave(blocks: u32, taken: u32) -> bool {
    blocks == taken || blocks >= taken + 3
}
