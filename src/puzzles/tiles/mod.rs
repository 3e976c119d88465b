//! The sliding tiles, on boards of up to 5 by 5 and toward any goal.
//!
//! `Tiles` is the 8-puzzle or the 15-puzzle with the usual goal. It and the rules also serve as an
//! example of how to add a puzzle. `AnyTiles` covers the other shapes, goals and sets of moves, with
//! the same rules.

mod any_tiles;
mod board;
mod domain;
mod entry;
mod extras;
mod grids;
mod lists;
mod notation;
mod pattern;
mod pattern_build;
#[cfg(test)]
mod pattern_tests;
mod presentation;
mod puzzle;
mod ranking;
mod regions;
pub mod rules;
mod shape;
mod sliding;
mod symmetry;
mod target;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use domain::{add_notation_and_variants, sized};
pub use puzzle::Tiles;
