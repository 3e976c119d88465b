//! Puzzles whose moves permute and twist pieces, read from a file at run time.
//!
//! [`definition`] reads the file, and turns it into a [`stickers::StickerPuzzle`] for one metric,
//! set of moves and target. [`packed`] searches that.

pub mod definition;
pub mod packed;
pub mod stickers;
