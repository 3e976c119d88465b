//! Lets a user add rules to the searches of the built-in puzzles.

use crate::domain::{Engine, Vary, general};
use crate::puzzles::cube::{self, Cube};
use crate::puzzles::mayan::{self, Mayan};
use crate::puzzles::tiles::{self, Tiles};
use crate::search::rule_list::RuleList;
use crate::search::{Puzzle, Rules};

/// A puzzle of [`Lab::standard`](crate::Lab::standard). You can add rules to its search with
/// [`Lab::rule`](crate::Lab::rule). Do not implement this trait yourself.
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
    /// Whether the puzzle uses the general search. Only that search visits each node once and each
    /// level in order, which a stateful rule such as `transposition` needs.
    #[doc(hidden)]
    const IS_GENERAL: bool = false;

    /// Returns the puzzle's search, with `user_rules` after the built-in rules.
    #[doc(hidden)]
    fn engine(&'static self, user_rules: impl RuleList<Self>) -> &'static dyn Engine;

    /// Returns a way to make variants that run this engine, if the puzzle has any that can.
    #[doc(hidden)]
    fn vary_with(&'static self, _engine: &'static dyn Engine) -> Option<Vary> {
        None
    }
}

impl BuiltIn for Cube {
    fn engine(&'static self, user_rules: impl RuleList<Self>) -> &'static dyn Engine {
        cube::engine(self, user_rules)
    }

    fn vary_with(&'static self, engine: &'static dyn Engine) -> Option<Vary> {
        Some(cube::vary_with(self, engine))
    }
}

impl BuiltIn for Mayan {
    fn engine(&'static self, user_rules: impl RuleList<Self>) -> &'static dyn Engine {
        mayan::engine(user_rules)
    }
}

impl<const TILES: usize> BuiltIn for Tiles<TILES> {
    const IS_GENERAL: bool = true;

    fn engine(&'static self, user_rules: impl RuleList<Self>) -> &'static dyn Engine {
        general::engine(self, (Rules::<Self, _>::into_list(tiles::rules::all(self)), user_rules))
    }
}
