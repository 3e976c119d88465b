//! The built-in puzzles: Rubik's Cube, Mayan and the sliding tiles.

pub mod cube;
pub mod mayan;
pub mod permutation;
pub mod released_ids;
pub mod tiles;
