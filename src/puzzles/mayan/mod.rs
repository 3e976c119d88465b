//! Mayan: a falling-block, match-three puzzle on five columns of seven rows.
//!
//! A move takes a block to the next column. It is a *swap* if the cell there holds a block, and a
//! *step* if the cell is empty. Blocks then fall, and every *run* of three or more blocks of one
//! color in a row or column vanishes. This is a *clear*, and it repeats in *rounds* until no run is
//! left and the board is *at rest*. The goal is the empty board.
//!
//! Where to start reading:
//! - `reference` has the rules of the game in plain code, and `board` has the fast version.
//! - `search` is the solver. It calls the pruning rules in `rules` through the trait in `hooks`.
//! - `distribution` and `steps` explain the lower bounds that several rules use.
//! - `generator` makes boards of a known depth.

mod active_rules;
mod array;
mod batch;
mod board;
mod bounds;
mod cases;
mod clearing;
mod construction;
mod contest;
mod counting;
mod distribution;
mod distribution_table;
mod domain;
mod drawing;
mod engine;
mod explanation;
mod generator;
mod heights;
mod hooks;
mod incremental;
mod moves;
mod notation;
mod puzzle;
mod reference;
mod requirements;
mod reverse;
mod rules;
mod search;
mod shrink;
mod solutions;
mod steps;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod traps;
mod tree;
mod vertical_runs;

pub use domain::domain;
pub use engine::engine;
pub use puzzle::Mayan;
pub use reference::Grid;
