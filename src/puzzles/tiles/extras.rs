//! The tiles' drawing, symmetry and random positions.

use super::board::{Board, mirrored};
use super::puzzle::Tiles;
use crate::{Drawing, Presentation, Symmetric, Uniform};

impl<const TILES: usize> Presentation for Tiles<TILES> {
    fn notation(&self) -> &'static str {
        "A board of sliding tiles is its numbers row by row, with 0 for the blank. The goal is \
         `0 1 2 …`, as in Korf's instances. The moves `U`, `L`, `R` and `D` say which way the blank \
         goes. Its symmetric image is its reflection in the main diagonal, tiles renamed to match."
    }

    /// Tiles that are at home are green.
    fn draw(&self, board: &Board) -> Drawing {
        (0..=TILES).fold(Drawing::default(), |drawing, place| {
            let (x, y) = ((place % Self::SIDE) as f64, (place / Self::SIDE) as f64);
            match board.tile_at(place) {
                0 => drawing.square(x, y, 0xf3f4f6, ""),
                tile => drawing.square(x, y, if tile == place { 0x8fd6b4 } else { 0xf3d9a4 }, tile),
            }
        })
    }
}

impl<const TILES: usize> Symmetric for Tiles<TILES> {
    fn canonical(&self, board: &Board) -> Board {
        let mirror = |place| mirrored(place, Self::SIDE);
        let image = (0..=TILES).map(|place| mirror(board.tile_at(mirror(place))));
        let is_less = image.clone().lt((0..=TILES).map(|place| board.tile_at(place)));
        if is_less { Board::new(image) } else { *board }
    }
}

impl<const TILES: usize> Uniform for Tiles<TILES> {
    /// Shuffles until the board is one of the half that have a solution.
    fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Board {
        let mut tiles = Vec::from_iter(0..=TILES);
        loop {
            (1..=TILES).for_each(|place| tiles.swap(place, below(place + 1)));
            let board = Board::new(tiles.iter().copied());
            if board.is_solvable(Self::SIDE) {
                return board;
            }
        }
    }
}
