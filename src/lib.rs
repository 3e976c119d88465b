//! prunelab measures how much work each pruning rule saves a search.
//!
//! To measure your own code, write a program that registers a [`Rule`], a [`Puzzle`] or a
//! [`Solver`] with a [`Lab`]. That program then has every command of `prunelab`. Here is a complete
//! example, `examples/cube_rule.rs`:
//!
//! ```no_run
#![doc = include_str!("../examples/cube_rule.rs")]
//! ```
//!
//! `docs/extending.md` shows every step from an empty folder to a report.
//!
//! # Features
//!
//! All are on by default. Turning them off shortens the first build.
//!
//! - `parquet`: reading and writing Parquet files.
//! - `judge`: the command `judge`, and the scoring methods of [`Arrays`].
//! - `json-path`: dotted paths and JSONPaths in `--column`.

#![warn(missing_docs)]
// Code that only a disabled feature calls is left in, and the linker drops it.
#![cfg_attr(not(all(feature = "parquet", feature = "judge")), allow(dead_code, unused_imports))]

/// Makes the example in the manual a doctest, so that it keeps compiling.
#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct Manual;

mod audit;
mod cli;
mod dataset;
mod domain;
mod drawing;
mod input;
mod invocation;
#[cfg(feature = "judge")]
mod judge;
mod lab;
mod parallel;
mod progress;
mod puzzles;
mod random;
mod records;
mod report;
mod run;
mod search;
mod simd;
mod sorting;
mod statistics;
mod store;
#[cfg(test)]
mod testing;
mod wording;

pub use domain::arrays::Numeric;
pub use drawing::Drawing;
#[cfg(feature = "judge")]
pub use judge::{Attempt, Score};
pub use lab::{Arrays, BuiltIn, Found, Lab, Presentation, Search, Symmetric, Uniform};
pub use progress::{Observer, Progress, observe};
pub use search::row_rule::Rows;
pub use search::tables::{AbstractGraph, Abstraction, PatternDatabase};
pub use search::{
    About, Error, Goal, Guarantee, Meter, Move, Moves, Node, NodeBatch, Setting, Store,
};
pub use search::{Heuristic, InformedSolver, Puzzle, Rule, Rules, Solver};

/// Pruning rules that work for any puzzle.
pub mod rules {
    pub use crate::search::rules::{Perimeter, Sequences, Transposition, Undo};
}

/// Rubik's cube.
pub mod cube {
    pub use crate::puzzles::cube::{Cube, Cubies, Piece};
}

/// Mayan, a falling-block, match-three puzzle.
pub mod mayan {
    pub use crate::puzzles::mayan::{Grid, Mayan};
}

/// The sliding tiles.
pub mod tiles {
    pub use crate::puzzles::tiles::{Board, Tiles};
}
