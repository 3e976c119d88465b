//! Rules that work for any puzzle that the general search (`ida_star`) solves.

mod perimeter;
mod sequences;
mod transposition;
mod undo;

pub use perimeter::Perimeter;
pub use sequences::{Automaton, SEQUENCES, Sequences};
pub use transposition::Transposition;
pub use undo::Undo;
