//! The reference model of the cube: 54 stickers, moved by rotating points in space. It is slow but
//! easy to check, so it replays the solutions of the fast model.
//!
//! A state holds, for each sticker, the face whose color it has. Faces are numbered in the order U
//! R F D L B, and the stickers of a face run row by row as it lies in the usual net.

use std::sync::LazyLock;

use super::moves::{MOVES, face, quarter_turns};
use crate::domain::State;
use crate::search::Move;

/// x points right, y up and z to the front. The faces lie at distance 3 from the middle.
pub type Vector = [i8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stickers(pub [u8; 54]);

/// Stands in place of a face for a sticker whose color does not matter. It is written `?`.
pub const ANY_COLOR: u8 = 6;

const LETTERS: [u8; 7] = *b"URFDLB?";

impl Stickers {
    /// Reads what [`letter`](Self::letter) gives for each sticker.
    pub fn from_letters(letters: [u8; 54]) -> Self {
        let face = |letter| LETTERS.iter().position(|&known| known == letter).expect("a letter");
        Self(letters.map(|letter| face(letter) as u8))
    }

    #[inline]
    pub fn letter(&self, sticker: usize) -> u8 {
        LETTERS[usize::from(self.0[sticker])]
    }

    /// Whether every sticker has a color.
    pub fn is_whole(&self) -> bool {
        !self.0.contains(&ANY_COLOR)
    }
}

impl From<&State> for Stickers {
    #[inline]
    fn from(state: &State) -> Self {
        Self(state.bytes().try_into().expect("a cube's state"))
    }
}

impl From<Stickers> for State {
    #[inline]
    fn from(stickers: Stickers) -> Self {
        Self::new(&stickers.0)
    }
}

pub const SOLVED: Stickers = {
    let mut stickers = [0; 54];
    let mut sticker = 0;
    while sticker < 54 {
        stickers[sticker] = sticker as u8 / 9;
        sticker += 1;
    }
    Stickers(stickers)
};

/// The outward normal of each face, in move order: L F R B U D.
const NORMALS: [Vector; 6] = [[-1, 0, 0], [0, 0, 1], [1, 0, 0], [0, 0, -1], [0, 1, 0], [0, -1, 0]];

/// The center of a sticker in space.
pub fn point_of(sticker: usize) -> Vector {
    let down = 2 * (sticker as i8 % 9 / 3 - 1);
    let across = 2 * (sticker as i8 % 3 - 1);
    match sticker / 9 {
        0 => [across, 3, down],
        1 => [3, -down, -across],
        2 => [across, -down, 3],
        3 => [across, -3, -down],
        4 => [-3, -down, across],
        _ => [-across, -down, -3],
    }
}

pub fn sticker_at(point: Vector) -> usize {
    (0..54).find(|&sticker| point_of(sticker) == point).expect("a point of a sticker")
}

/// Where a clockwise quarter turn of the face with normal `[a, b, c]` takes a point. Points in the
/// other layers stay where they are.
fn turn_point([a, b, c]: Vector, [x, y, z]: Vector) -> Vector {
    let height = a * x + b * y + c * z;
    if height < 2 {
        return [x, y, z];
    }
    [a * height - (b * z - c * y), b * height - (c * x - a * z), c * height - (a * y - b * x)]
}

/// For each move, where it takes each sticker.
pub static DESTINATIONS: LazyLock<[[u8; 54]; MOVES]> = LazyLock::new(|| {
    std::array::from_fn(|played| {
        let normal = NORMALS[face(played as Move)];
        let turns = quarter_turns(played as Move);
        let turned = |point| (0..turns).fold(point, |point, _| turn_point(normal, point));
        std::array::from_fn(|sticker| sticker_at(turned(point_of(sticker))) as u8)
    })
});

pub fn turned(state: Stickers, moves: &[Move]) -> Stickers {
    moves.iter().fold(state, |before, &played| {
        let mut after = before;
        for (color, destination) in before.0.into_iter().zip(DESTINATIONS[usize::from(played)]) {
            after.0[usize::from(destination)] = color;
        }
        after
    })
}
