//! The built-in puzzles.

pub mod cube;
pub mod mayan;
pub mod released_ids;
pub mod tiles;
