//! The list of pruning rules for the sliding tiles: five of their own, and the four general ones.

mod linear_conflict;
mod manhattan;
mod parity;
mod partition;
mod patterns;
mod reflection;

use std::sync::Arc;

use super::sliding::Sliding;
use crate::search::rules::{Perimeter, Sequences, Transposition, Undo};
use linear_conflict::LinearConflict;
use manhattan::Manhattan;
use parity::Parity;
use partition::Partitions;
use patterns::Patterns;
use reflection::Reflection;

type TileRules<P> = (Parity, Manhattan, Patterns<P>, Reflection<P>, LinearConflict);
type AllRules<P> = (Undo, Sequences<P>, TileRules<P>, Perimeter, Transposition);

/// Returns all rules, in the order in which the search applies them.
pub fn all<P: Sliding>(puzzle: &P) -> AllRules<P> {
    // `patterns` and `reflection` read the same pattern databases.
    let tables = Arc::new(Partitions::new(puzzle));
    let tile_rules = (
        Parity,
        Manhattan,
        Patterns(tables.clone()),
        Reflection(tables),
        LinearConflict::new(puzzle.shape()),
    );
    // The effect of a sequence of moves depends only on where the blank starts.
    let sequences = Sequences::<P>::new(P::place_of_blank);
    (Undo, sequences, tile_rules, Perimeter::new(), Transposition)
}

/// What the fastest set lacks, by the length of the iteration. Below 32 moves the tables would be faster
/// still, but a search without them takes well under a millisecond, and building them takes seconds.
pub(super) fn slow(length: u32) -> &'static [&'static str] {
    match length {
        0..22 => &[
            "sequences",
            "patterns",
            "reflection",
            "linear_conflict",
            "perimeter",
            "transposition",
        ],
        22..32 => {
            &["sequences", "manhattan", "patterns", "reflection", "perimeter", "transposition"]
        }
        32..42 => &["sequences", "manhattan", "linear_conflict", "perimeter", "transposition"],
        _ => &["undo", "manhattan", "linear_conflict", "perimeter", "transposition"],
    }
}
