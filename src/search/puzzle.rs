//! The trait that defines a puzzle: its positions, its moves and how they are written.

use std::hash::Hash;

use super::moves::{Move, Moves};
use super::query::Query;
use crate::simd::Simd;

/// Any error. A message becomes one with `"cause".into()`.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// Makes an [`Error`] whose message includes its causes.
pub fn in_full(error: anyhow::Error) -> Error {
    format!("{error:#}").into()
}

/// A puzzle: positions, moves that cost one each, and a solved position or a
/// [goal test](Self::goal_test).
///
/// The generator and the audit find positions by walking away from the solved one, and tables are
/// built that way too. If some move cannot be taken back, implement
/// [`predecessors`](Self::predecessors) or [`generate`](Self::generate).
///
/// ```
/// use prunelab::{Error, Lab, Move, Moves, Puzzle, rules::Undo};
///
/// /// A dial with 100 marks, to be turned to 0.
/// struct Dial;
///
/// impl Puzzle for Dial {
///     type State = u8;
///
///     fn name(&self) -> &'static str {
///         "dial"
///     }
///     fn move_names(&self) -> Vec<String> {
///         ["up1", "down1", "up7", "down7"].map(String::from).into()
///     }
///     fn solved(&self) -> u8 {
///         0
///     }
///     fn moves(&self, _: &u8) -> Moves {
///         Moves::first(4)
///     }
///     fn play(&self, mark: &u8, played: Move) -> u8 {
///         (mark + [1, 99, 7, 93][usize::from(played)]) % 100
///     }
///     fn parse(&self, text: &str) -> Result<u8, Error> {
///         text.parse().ok().filter(|&mark| mark < 100).ok_or("expected 0 to 99".into())
///     }
///     fn text(&self, mark: &u8) -> String {
///         mark.to_string()
///     }
/// }
///
/// let lab = Lab::new().puzzle(Dial, Undo);
/// assert_eq!(lab.search("dial")?.solve("13")?.solution(), Some("up1 down7 down7"));
/// # Ok::<(), Error>(())
/// ```
pub trait Puzzle: Send + Sync + 'static {
    /// A position. The search copies it at every node, so keep it small.
    type State: Copy + Eq + Hash + Send + Sync + 'static;

    /// The puzzle's name in commands and datasets: lowercase letters, digits and `_`.
    fn name(&self) -> &'static str;

    /// Tells apart puzzles of one name that count moves differently.
    fn metric(&self) -> Option<&'static str> {
        None
    }

    /// A word for each move, in move order: at most [`Moves::CAPACITY`].
    fn move_names(&self) -> Vec<String>;

    /// The position to reach. With a [goal test](Self::goal_test), it is any position that passes it.
    fn solved(&self) -> Self::State;

    /// For a puzzle with several solved positions: whether this is one. Return `Some` for every
    /// position, or for none. The default leaves [`solved`](Self::solved) as the only goal.
    #[inline(always)]
    fn goal_test(&self, _state: &Self::State) -> Option<bool> {
        None
    }

    /// Whether `--goal exact` may be chosen: a solution of exactly as many moves as the instance's
    /// limit. `generate` then gives each instance its depth as the limit.
    fn supports_exact_goal(&self) -> bool {
        false
    }

    /// The legal moves.
    fn moves(&self, state: &Self::State) -> Moves;

    /// The position after a legal move.
    fn play(&self, state: &Self::State, played: Move) -> Self::State;

    /// The move that takes this one back in every position. Naming it saves
    /// [`Undo`](crate::rules::Undo) from trying them all.
    #[inline(always)]
    fn inverse(&self, _played: Move) -> Option<Move> {
        None
    }

    /// The positions from which one move leads to this one. The default suits a puzzle in which
    /// some move takes each move back.
    fn predecessors(&self, state: &Self::State) -> Vec<Self::State> {
        self.moves(state).map(|played| self.play(state, played)).collect()
    }

    /// Draws a position that may need about `depth` moves, in place of a walk away from the solved one.
    /// It need not be solvable: `generate` keeps only those that it proves to have the depth. `below(n)`
    /// returns a random number from 0 to `n - 1`, and must be the only source of randomness. Return `Some`
    /// always, or never.
    fn generate(&self, _depth: u32, _below: &mut dyn FnMut(usize) -> usize) -> Option<Self::State> {
        None
    }

    /// The most moves that any position needs, if that is known. `generate` then refuses a greater
    /// depth at once.
    fn diameter(&self) -> Option<u32> {
        None
    }

    /// What the names of this puzzle's tables start with, after its name and metric. It tells apart
    /// variants whose tables differ.
    #[doc(hidden)]
    fn table_prefix(&self) -> String {
        String::new()
    }

    /// Reads what [`text`](Self::text) writes. It should refuse a position that has no solution,
    /// since only a limit would end its search.
    fn parse(&self, text: &str) -> Result<Self::State, Error>;

    /// The position on one line, as datasets hold it.
    fn text(&self, state: &Self::State) -> String;

    /// [`play`](Self::play), for a puzzle whose moves use the processor's vector instructions.
    #[doc(hidden)]
    #[inline(always)]
    fn play_into<S: Simd>(&self, _s: S, state: &Self::State, played: Move, child: &mut Self::State)
    where
        Self: Sized,
    {
        *child = self.play(state, played);
    }

    /// The position in one word, if all positions fit into one. A* then stores only that.
    #[doc(hidden)]
    #[inline(always)]
    fn as_word(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// The position that [`as_word`](Self::as_word) turned into this word.
    #[doc(hidden)]
    fn position_of_word(&self, _word: u64) -> Self::State {
        self.solved()
    }

    /// Writes the position as a row of a numeric array, and returns false if the puzzle has no such rows.
    #[doc(hidden)]
    fn write_row(&self, _state: &Self::State, _row: &mut [u8]) -> bool {
        false
    }

    /// How many positions to store where one would usually store this many. A puzzle with large
    /// positions lowers the number.
    #[doc(hidden)]
    fn scaled(&self, positions: usize) -> usize {
        positions
    }

    /// The names of the rules that a quick query leaves out of an iteration of this length, because they
    /// cost more time than they save.
    #[doc(hidden)]
    fn slow_rules(&self, _length: u32) -> &'static [&'static str] {
        &[]
    }

    /// For a puzzle whose tables come in several sizes: the size that an iteration of this length
    /// reads. Rules find it in their nodes.
    #[doc(hidden)]
    #[inline(always)]
    fn table_tier(&self, _length: u32, _query: &Query) -> u32 {
        0
    }
}
