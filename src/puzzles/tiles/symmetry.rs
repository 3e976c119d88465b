//! Maps a board of sliding tiles to one representative of its symmetry class.
//!
//! A symmetry is a reflection or rotation that maps the board to itself, and keeps the blank's home
//! and the set of allowed moves. Renaming the tiles to match then keeps the goal, so a board and its
//! image have the same depth.

use super::shape::{Arrangement, Shape};
use crate::{Move, Moves};

/// Transposes the board, and then reverses the order of its rows and of its columns. Each step is
/// optional.
#[derive(Clone, Copy)]
struct Transform {
    transposes: bool,
    reverses_rows: bool,
    reverses_columns: bool,
}

impl Transform {
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            transposes: bits & 1 != 0,
            reverses_rows: bits & 2 != 0,
            reverses_columns: bits & 4 != 0,
        })
    }

    fn place(self, shape: &Shape, place: usize) -> usize {
        let row = if self.transposes { shape.column(place) } else { shape.row(place) };
        let column = if self.transposes { shape.row(place) } else { shape.column(place) };
        let row = if self.reverses_rows { shape.rows - 1 - row } else { row };
        let column = if self.reverses_columns { shape.columns - 1 - column } else { column };
        row * shape.columns + column
    }

    /// Transposing exchanges U with L, and R with D.
    fn direction(self, played: Move) -> Move {
        let played = played ^ Move::from(self.transposes);
        let is_vertical = played == 0 || played == 3;
        let is_reversed = if is_vertical { self.reverses_rows } else { self.reverses_columns };
        if is_reversed { 3 - played } else { played }
    }

    fn is_symmetry(self, shape: &Shape, allowed: Moves) -> bool {
        (shape.rows == shape.columns || !self.transposes)
            && self.place(shape, shape.blank) == shape.blank
            && allowed.into_iter().all(|played| allowed.has(self.direction(played)))
    }

    fn image(self, shape: &Shape, tiles: &Arrangement) -> Arrangement {
        let mut image = *tiles;
        for (place, &tile) in tiles[..shape.places()].iter().enumerate() {
            image[self.place(shape, place)] = self.place(shape, tile.into()) as u8;
        }
        image
    }
}

/// The least of the board's images.
pub fn canonical(shape: &Shape, allowed: Moves, tiles: &Arrangement) -> Arrangement {
    let symmetries = Transform::all().filter(|transform| transform.is_symmetry(shape, allowed));
    symmetries.map(|transform| transform.image(shape, tiles)).fold(*tiles, Ord::min)
}
