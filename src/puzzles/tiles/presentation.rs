//! Shows a board of sliding tiles to a person or a language model.

use super::notation;
use super::shape::{Arrangement, MOVE_NAMES};
use super::target::Target;
use crate::{Drawing, Moves};

pub const MOVE_WORDS: [&str; 4] = ["up", "left", "right", "down"];

pub fn move_list(moves: Moves, separator: &str) -> String {
    Vec::from_iter(moves.map(|played| MOVE_NAMES[usize::from(played)])).join(separator)
}

/// A sentence to append if only these moves may be played. It is empty if they are all the moves.
fn restriction(target: &Target, allowed: Moves) -> String {
    match allowed == target.shape.all_moves() {
        true => String::new(),
        false => format!(" Only these moves may be played: {}.", move_list(allowed, ", ")),
    }
}

/// Describes the notation for a dataset's card.
pub fn notation(target: &Target, allowed: Moves) -> String {
    format!(
        "A board of sliding tiles is its numbers row by row, with 0 for the blank. Its size is {} by \
         {}, rows first. The goal is `{}`. The moves `U`, `L`, `R` and `D` say which way the blank \
         goes.{}",
        target.shape.rows,
        target.shape.columns,
        notation::goal_text(target),
        restriction(target, allowed)
    )
}

pub fn explain(tiles: &Arrangement, target: &Target, allowed: Moves) -> String {
    let picture = |numbers: &[u8]| {
        let row =
            |row: &[u8]| Vec::from_iter(row.iter().map(|number| format!("{number:2}"))).join(" ");
        let rows = numbers[..target.shape.places()].chunks(target.shape.columns);
        Vec::from_iter(rows.map(row)).join("\n")
    };
    format!(
        "Solve this sliding puzzle.\n\nThe board holds numbered tiles and one blank, written 0. \
         A move exchanges the blank with the tile next to it, and is named after the way that \
         the blank goes: U (up), L (left), R (right) or D (down). The blank cannot leave the \
         board.{} The goal is:\n\n{}\n\nThe board, row by row:\n\n{}\n\nThe same as a picture:\n\n{}",
        restriction(target, allowed),
        picture(&target.numbers),
        notation::text(tiles, target),
        picture(&target.numbers_of(tiles))
    )
}

/// Tiles that are in their goal place are green.
pub fn draw(tiles: &Arrangement, target: &Target) -> Drawing {
    let shape = &target.shape;
    let numbers = target.numbers_of(tiles);
    (0..shape.places()).fold(Drawing::default(), |drawing, place| {
        let x = shape.column(place) as f64;
        let y = shape.row(place) as f64;
        match numbers[place] {
            0 => drawing.square(x, y, 0xf3f4f6, ""),
            number if number == target.numbers[place] => drawing.square(x, y, 0x8fd6b4, number),
            number => drawing.square(x, y, 0xf3d9a4, number),
        }
    })
}
