//! The fast model of a permutation puzzle, its rules and its tables.

use super::stickers::StickerPuzzle;
use crate::domain::Domain;

/// Builds the puzzle's search, generators, audit cases, count and symmetry classes. Their states
/// hold the text that [`Positions::text`](super::stickers::Positions::text) writes.
pub fn domain(_puzzle: &'static StickerPuzzle) -> Domain {
    todo!()
}
