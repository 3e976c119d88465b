//! A permutation puzzle in the form that the search starts from: colors on stickers.
//!
//! A piece with `n` orientations has `n` stickers, so a move only permutes stickers. Pieces that are
//! alike have the same colors, and a piece that may lie any way up has one color on all its stickers.

use crate::search::Error;

/// The most stickers that a puzzle may have.
pub const MOST_STICKERS: usize = 1024;

/// Where a sticker can be. The places of all orbits are numbered together from 0.
pub type Place = u16;

/// A color is named by the first place that has it in [`StickerPuzzle::goal`].
pub type Color = u16;

/// Pieces of one shape. Sticker `k` of slot `s` is at the place `first + s * orientations + k`.
/// Moves keep the stickers of a piece together, and in their cyclic order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orbit {
    pub first: usize,
    pub pieces: usize,
    pub orientations: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StickerMove {
    pub name: String,
    /// After the move, place `i` has the sticker that was at `sources[i]`.
    pub sources: Vec<Place>,
}

/// Reads, writes and draws positions, each given as the color at every place.
pub trait Positions: Send + Sync {
    fn text(&self, colors: &[Color]) -> String;

    /// Reads what [`text`](Self::text) writes. Every solve calls this, so it does not test whether
    /// the position can reach the goal.
    fn parse(&self, text: &str) -> Result<Vec<Color>, Error>;

    /// Writes the position as a row of a numeric array.
    fn write_row(&self, colors: &[Color], row: &mut [u8]);

    /// Whether the puzzle is small enough for [`random`](Self::random).
    fn has_random(&self) -> bool;

    /// Draws a position that can reach the goal, each with the same chance. `below(n)` is a random
    /// number below `n`.
    fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Vec<Color>;
}

pub struct StickerPuzzle {
    pub name: &'static str,
    pub metric: &'static str,
    pub orbits: Vec<Orbit>,
    /// From 1 to 128 moves, in move order, with the powers of one move next to each other. No two
    /// are equal, none is the identity, and the inverse of each is among them.
    pub moves: Vec<StickerMove>,
    /// The position to reach, or one of them if there are several.
    pub goal: Vec<Color>,
    /// Given only if there are several positions to reach: for each place, the colors that it may
    /// have in them, as bits. Such a puzzle has at most 64 stickers.
    pub allowed: Option<Vec<u64>>,
    pub positions: &'static dyn Positions,
}
