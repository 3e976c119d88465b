//! The 8-puzzle and the 15-puzzle, written against the library's public interface alone.

mod board;
mod extras;
mod notation;
mod pattern;
mod puzzle;
pub mod rules;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use puzzle::Tiles;
