//! The rules of the sliding tiles.

mod linear_conflict;
mod manhattan;
mod parity;
mod partition;
mod patterns;
mod reflection;

use std::sync::Arc;

use super::puzzle::Tiles;
use crate::rules::{Perimeter, Sequences, Transposition, Undo};
use linear_conflict::LinearConflict;
use manhattan::Manhattan;
use parity::Parity;
use partition::Partitions;
use patterns::Patterns;
use reflection::Reflection;

type Own<const TILES: usize> =
    (Parity, Manhattan, Patterns<TILES>, Reflection<TILES>, LinearConflict);

/// In the order in which the search asks them.
pub fn all<const TILES: usize>()
-> (Undo, Sequences<Tiles<TILES>>, Own<TILES>, Perimeter, Transposition) {
    let tables = Arc::new(Partitions::new());
    let own = (Parity, Manhattan, Patterns(tables.clone()), Reflection(tables), LinearConflict);
    // Where the blank is decides what each sequence does.
    (
        Undo,
        Sequences::<Tiles<TILES>>::new(|board| board.place_of(0)),
        own,
        Perimeter::new(),
        Transposition,
    )
}
