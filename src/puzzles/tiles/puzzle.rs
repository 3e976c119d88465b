//! The 8-puzzle and the 15-puzzle with their usual goal, whose shapes are known at compile time.

use super::board::Board;
use super::shape::{Arrangement, MOVE_NAMES};
use super::sliding::Sliding;
use super::target::{Target, blank_first};
use super::{notation, rules};
use crate::simd::{Bytes, Simd};
use crate::{Error, Move, Moves, Puzzle};

/// The sliding tiles: `Tiles::<8>` is `tiles8`, and `Tiles::<15>` is `tiles15`. The moves 0 to 3
/// take the blank up, left, right and down.
#[derive(Clone, Copy, Debug)]
pub struct Tiles<const TILES: usize>;

impl<const TILES: usize> Tiles<TILES> {
    const SIDE: usize = {
        assert!(TILES == 8 || TILES == 15, "a board has 8 or 15 tiles");
        (TILES + 1).isqrt()
    };

    pub(super) const TARGET: &Target =
        &Target::new(Self::SIDE, Self::SIDE, blank_first(Self::SIDE, Self::SIDE));

    /// What each move adds to the blank's place.
    const STEPS: [i64; 4] = [-(Self::SIDE as i64), -1, 1, Self::SIDE as i64];

    pub(super) fn board(tiles: &Arrangement) -> Board {
        Board::new(&tiles[..=TILES])
    }
}

impl<const TILES: usize> Sliding for Tiles<TILES> {
    const MOST_SIDE: usize = Self::SIDE;

    #[inline(always)]
    fn target(&self) -> &Target {
        Self::TARGET
    }

    #[inline(always)]
    fn tile_at(board: &Board, place: usize) -> usize {
        board.tile_at(place)
    }

    #[inline(always)]
    fn place_of(board: &Board, tile: usize) -> usize {
        board.place_of(tile)
    }

    #[inline(always)]
    fn place_of_blank(board: &Board) -> usize {
        board.place_of(0)
    }

    #[inline(always)]
    fn vectors(s: impl Simd, board: &Board) -> (Bytes, Bytes) {
        board.vectors(s)
    }
}

impl<const TILES: usize> Puzzle for Tiles<TILES> {
    type State = Board;

    fn name(&self) -> &'static str {
        if Self::SIDE == 3 { "tiles8" } else { "tiles15" }
    }

    fn move_names(&self) -> Vec<String> {
        MOVE_NAMES.map(String::from).into()
    }

    fn solved(&self) -> Board {
        Self::board(&Self::TARGET.numbers)
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> Moves {
        self.shape().moves_from(board.place_of(0))
    }

    #[inline(always)]
    fn play(&self, board: &Board, played: Move) -> Board {
        board.with_blank_moved(Self::STEPS[usize::from(played % 4)])
    }

    #[inline(always)]
    fn inverse(&self, played: Move) -> Option<Move> {
        Some(3 - played % 4)
    }

    /// These were proven by Reinefeld (1993) for the 8-puzzle, and by Brüngger and others (1999)
    /// for the 15-puzzle.
    fn diameter(&self) -> Option<u32> {
        Some(if Self::SIDE == 3 { 31 } else { 80 })
    }

    #[inline(always)]
    fn as_word(&self, board: &Board) -> Option<u64> {
        Some(board.word())
    }

    #[inline(always)]
    fn position_of_word(&self, word: u64) -> Board {
        Board::of_word(word, TILES + 1)
    }

    #[inline(always)]
    fn write_row(&self, board: &Board, row: &mut [u8]) -> bool {
        // Each byte of the word holds two places.
        let tiles = board.word().to_le_bytes().map(|pair| [pair & 15, pair >> 4]);
        row.copy_from_slice(&tiles.as_flattened()[..=TILES]);
        true
    }

    fn slow_rules(&self, length: u32) -> &'static [&'static str] {
        rules::slow(length)
    }

    fn parse(&self, text: &str) -> Result<Board, Error> {
        Ok(Self::board(&notation::parse_solvable(text, Self::TARGET)?))
    }

    fn text(&self, board: &Board) -> String {
        notation::text(&self.arrangement(board), Self::TARGET)
    }
}
