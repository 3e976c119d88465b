//! Mayan as outside rules and solvers see it.

use super::board::Board;
use super::moves::SlotMove;
use super::notation;
use super::reference::{Grid, MOVE_CODES};
use crate::search::{Error, Move, Moves, Puzzle};
use crate::simd::{Portable, dispatch};

/// Mayan. Move `16 * column + 2 * row` takes a block to the right, and the next one to the left.
///
/// Its default goal is [`Goal::Exact`](crate::Goal::Exact), under which a rule that only keeps
/// shortest solutions is unsound. Its search may rename a board's colors, and asks an outside rule
/// only about boards on which the built-in ones before `transposition` leave a move.
#[derive(Clone, Copy, Debug)]
pub struct Mayan;

impl Puzzle for Mayan {
    type State = Grid;

    #[inline]
    fn name(&self) -> &'static str {
        "mayan"
    }

    fn move_names(&self) -> Vec<String> {
        (0..MOVE_CODES).map(|played| notation::move_name(played).to_owned()).collect()
    }

    fn solved(&self) -> Grid {
        Grid::default()
    }

    fn moves(&self, grid: &Grid) -> Moves {
        Board::new(Portable, grid).legal_moves().map(SlotMove::code).collect()
    }

    fn play(&self, grid: &Grid, played: Move) -> Grid {
        dispatch!(|s| {
            let mut board = Board::new(s, grid).moved(s, SlotMove::of(played));
            board.settle(s);
            board.grid()
        })
    }

    fn parse(&self, text: &str) -> Result<Grid, Error> {
        Ok(notation::parse_board(text)?)
    }

    fn text(&self, grid: &Grid) -> String {
        notation::board_text(grid)
    }
}
