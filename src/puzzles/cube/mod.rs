//! The 3x3x3 Rubik's cube, in the quarter-turn and the half-turn metric.
//!
//! There are two models of the cube. [`reference`](mod@reference) moves 54 stickers and is easy to
//! check, so it replays every solution. [`cubies`] moves 20 pieces with one vector shuffle, and the
//! search runs on it.
//!
//! [`search`] is the IDA* search. It calls the pruning [`rules`] through the trait in [`hooks`],
//! and some of the rules read the pattern databases in [`tables`]. [`domain`](mod@domain) connects
//! all this to the rest of the program, and [`variants`] adds other targets and subsets of the moves.

mod array;
mod cases;
mod contest;
mod cubies;
mod domain;
mod drawing;
mod engine;
mod explanation;
mod generator;
mod hooks;
mod layers;
mod metric;
mod moves;
mod notation;
mod outlook;
mod puzzle;
mod reference;
mod rules;
mod search;
mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod traps;
mod two_phase;
mod variants;

pub use cubies::{Cubies, Piece};
pub use domain::{domain, vary_with};
pub use engine::engine;
pub use puzzle::Cube;
