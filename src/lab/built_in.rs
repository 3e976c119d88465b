//! The puzzles that take further rules.

use crate::domain::{Engine, general};
use crate::puzzles::cube::{self, Cube};
use crate::puzzles::mayan::{self, Mayan};
use crate::puzzles::tiles::{self, Tiles};
use crate::search::rule_list::RuleList;
use crate::search::{Puzzle, Rules};

/// A puzzle of [`Lab::standard`](crate::Lab::standard), to whose search
/// [`Lab::rule`](crate::Lab::rule) adds rules. This trait is not for you to implement.
///
/// ```
/// use prunelab::{Lab, cube::Cube, rules::Sequences};
///
/// // Learned move pruning, to compare with the cube's own three rules.
/// let lab = Lab::standard().rule(Cube::HTM, Sequences::<Cube>::new(|_| 0));
/// let state = "UUUUUUUUUBBBRRRRRRRRRFFFFFFDDDDDDDDDFFFLLLLLLLLLBBBBBB";
/// let found = lab.search("cube htm")?.rules("sequences")?.solve(state)?;
/// assert_eq!(found.solution(), Some("U'"));
/// # Ok::<(), prunelab::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a built-in puzzle",
    note = "the rules of your own puzzle go into the tuple of `Lab::puzzle`"
)]
pub trait BuiltIn: Puzzle + Sized {
    /// Whether its search visits each node once, and each level in order, as a rule with memory needs.
    #[doc(hidden)]
    const IS_GENERAL: bool = false;

    /// Its search, with these rules after its own.
    #[doc(hidden)]
    fn engine(&'static self, outside: impl RuleList<Self>) -> &'static dyn Engine;
}

impl BuiltIn for Cube {
    fn engine(&'static self, outside: impl RuleList<Self>) -> &'static dyn Engine {
        cube::engine(self, outside)
    }
}

impl BuiltIn for Mayan {
    fn engine(&'static self, outside: impl RuleList<Self>) -> &'static dyn Engine {
        mayan::engine(outside)
    }
}

impl<const TILES: usize> BuiltIn for Tiles<TILES> {
    const IS_GENERAL: bool = true;

    fn engine(&'static self, outside: impl RuleList<Self>) -> &'static dyn Engine {
        general::engine(self, (Rules::<Self, _>::into_list(tiles::rules::all::<TILES>()), outside))
    }
}
