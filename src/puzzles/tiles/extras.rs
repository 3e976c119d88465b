//! The optional traits of `Tiles`: descriptions and drawings, symmetry, uniformly random
//! boards, and conversion to numeric arrays.

use super::board::Board;
use super::presentation::{self, MOVE_WORDS};
use super::puzzle::Tiles;
use super::sliding::Sliding;
use super::symmetry;
use crate::{Drawing, Error, Moves, Numeric, Presentation, Puzzle, Symmetric, Uniform};

impl<const TILES: usize> Presentation for Tiles<TILES> {
    fn notation(&self) -> &'static str {
        "A board of sliding tiles is its numbers row by row, with 0 for the blank. The goal is \
         `0 1 2 …`, as in Korf's instances. The moves `U`, `L`, `R` and `D` say which way the blank \
         goes. Its symmetric image is its reflection in the main diagonal, tiles renamed to match."
    }

    fn explain(&self, board: &Board) -> String {
        presentation::explain(&self.arrangement(board), Self::TARGET, Moves::first(4))
    }

    fn move_words(&self) -> &'static [&'static str] {
        &MOVE_WORDS
    }

    /// Tiles that are in their goal place are green.
    fn draw(&self, board: &Board) -> Drawing {
        presentation::draw(&self.arrangement(board), Self::TARGET)
    }
}

impl<const TILES: usize> Symmetric for Tiles<TILES> {
    fn canonical(&self, board: &Board) -> Board {
        Self::board(&symmetry::canonical(self.shape(), Moves::first(4), &self.arrangement(board)))
    }
}

impl<const TILES: usize> Uniform for Tiles<TILES> {
    fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Board {
        Self::board(&self.shape().shuffled(below))
    }

    fn outline(&self, board: &Board) -> u64 {
        board.place_of(0) as u64
    }
}

/// A row of an array holds the tile at each place.
impl<const TILES: usize> Numeric for Tiles<TILES> {
    const WIDTH: usize = TILES + 1;
    const VALUES: u8 = TILES as u8 + 1;

    fn decode(&self, row: &[u8]) -> Result<Board, Error> {
        let seen = row.iter().fold(0, |seen, &tile| seen | 1_u32 << tile);
        let tiles = self.shape().arrangement(|place| row[place].into());
        if seen.trailing_ones() as usize == Self::WIDTH && self.shape().has_goal_parity(&tiles) {
            return Ok(Self::board(&tiles));
        }
        // The row is invalid. Parsing it as text gives an error that says why.
        self.parse(&Vec::from_iter(row.iter().map(u8::to_string)).join(" "))
    }

    fn possible_moves(&self) -> Moves {
        Moves::first(4)
    }

    fn encode(&self, board: &Board, row: &mut [u8]) {
        self.write_row(board, &mut row[..Self::WIDTH]);
    }
}
