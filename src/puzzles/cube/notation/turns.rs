//! Wide turns, slices and rotations as face turns: each is a rotation of the whole cube, with the
//! layers that it leaves in place turned back.

use crate::puzzles::cube::moves::{axis, face, opposite, quarter_turns};
use crate::search::Move;

const L: usize = 0;
const F: usize = 1;
const R: usize = 2;
const B: usize = 3;
const U: usize = 4;
const D: usize = 5;

/// The layers that turn, seen from a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layers {
    Outer,
    Wide,
    Slice,
    Whole,
}

impl Layers {
    /// The face whose direction a move's letter follows, and the layers that it turns.
    pub fn of_letter(letter: char) -> Option<(usize, Self)> {
        Some(match letter {
            'M' => (L, Self::Slice),
            'E' => (D, Self::Slice),
            'S' => (F, Self::Slice),
            'x' | 'X' => (R, Self::Whole),
            'y' | 'Y' => (U, Self::Whole),
            'z' | 'Z' => (F, Self::Whole),
            'a'..='z' => ("lfrbud".find(letter)?, Self::Wide),
            _ => ("LFRBUD".find(letter)?, Self::Outer),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub face: usize,
    pub layers: Layers,
    /// Clockwise, from 0 to 3.
    pub quarters: u8,
}

impl Turn {
    pub fn inverse(self) -> Self {
        Self { quarters: (4 - self.quarters) % 4, ..self }
    }
}

fn face_turn(face: usize, quarters: u8) -> Option<Move> {
    [None, Some(0), Some(2), Some(1)][usize::from(quarters % 4)].map(|way| 3 * face as Move + way)
}

/// The places around each face, clockwise.
const AROUND: [[usize; 4]; 6] =
    [[U, F, D, B], [U, R, D, L], [U, B, D, F], [U, L, D, R], [F, L, B, R], [F, R, B, L]];

/// Which way up the cube is held when its faces are named.
#[derive(Clone, Copy)]
pub enum Held {
    AsAtTheStart,
    AsAtTheEnd,
}

pub fn face_turns(turns: &[Turn], held: Held) -> Vec<Move> {
    // By place: the center that is there now.
    let mut centers = [L, F, R, B, U, D];
    let mut moves = Vec::with_capacity(turns.len());
    for &Turn { face, layers, quarters } in turns {
        let (near, far) = match layers {
            Layers::Outer => (quarters, 0),
            Layers::Wide => (0, quarters),
            Layers::Slice => (4 - quarters, quarters),
            Layers::Whole => (0, 0),
        };
        moves.extend(face_turn(centers[face], near));
        moves.extend(face_turn(centers[opposite(face)], far));
        if layers != Layers::Outer {
            let ring = AROUND[face].map(|place| centers[place]);
            for (step, center) in ring.into_iter().enumerate() {
                centers[AROUND[face][(step + usize::from(quarters)) % 4]] = center;
            }
        }
    }
    if let Held::AsAtTheEnd = held {
        for played in &mut moves {
            let place = centers.iter().position(|&center| center == face(*played));
            *played = 3 * place.expect("a place for each center") as Move + *played % 3;
        }
    }
    moves
}

/// Joins turns of one face that only turns of its opposite separate.
pub fn simplified(moves: &[Move]) -> Vec<Move> {
    let mut kept: Vec<Move> = Vec::with_capacity(moves.len());
    for &played in moves {
        let same_axis =
            kept.iter().enumerate().rev().take_while(|(_, m)| axis(**m) == axis(played));
        let same_face =
            same_axis.filter(|(_, m)| face(**m) == face(played)).map(|(at, _)| at).next();
        let earlier = same_face.map_or(0, |at| quarter_turns(kept.remove(at)));
        kept.extend(face_turn(face(played), earlier + quarter_turns(played)));
    }
    kept
}
