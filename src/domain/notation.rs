//! Reads positions in the forms that people write, such as scrambles. Datasets have a single form,
//! which `model.rs` reads.

use anyhow::Result;

use super::model::State;
use crate::input::position::{ParseError, without_comment, without_line_number};
use crate::search::Move;

/// A position as a user wrote it.
pub struct Entry {
    pub state: State,
    /// The scramble, if the position was written as one.
    pub scramble: Option<Scramble>,
}

/// A sequence of moves that leads from the solved position to an entry.
pub struct Scramble {
    /// The number of moves in the puzzle's metric, including moves that cancel each other.
    pub length: u32,
    /// A solution, made by reversing the scramble and dropping the moves that cancel.
    pub undone: Vec<Move>,
}

/// Whether an event of a competition or a timer app, such as `333` or `Pyraminx`, uses this puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The event's scrambles are for this puzzle.
    ThisPuzzle,
    /// The event's scrambles are for another puzzle, even if they parse as this one's.
    OtherPuzzle,
}

pub trait Notation: Send + Sync {
    /// Reads a position in any of the ways in which people write one.
    fn parse_entry(&self, text: &str) -> Result<Entry>;

    /// Returns the position that results from playing these moves on the solved one.
    fn scrambled(&self, moves: &str) -> Result<State>;

    /// Reads one line of a list. The entry may have a number before it and a comment after it.
    fn parse_line(&self, line: &str) -> Result<Entry> {
        let (_, body) = without_line_number(line);
        let entry = self.parse_entry(without_comment(body));
        entry.map_err(|error| ParseError::within(error, line, line.len() - body.len()))
    }

    /// The length of a shortest solution, if a line of a list gives one beside its entry.
    fn claimed_depth(&self, _line: &str) -> Option<u32> {
        None
    }

    /// If a list has entries that span several lines, rewrites it with each on one line. The text
    /// keeps its number of lines, so messages name the right ones.
    fn one_entry_per_line(&self, _text: &str) -> Option<String> {
        None
    }

    /// Whether the text looks like a position of this puzzle, even if it is not a valid one. This
    /// is used to guess the puzzle of an input.
    fn claims(&self, _text: &str) -> bool {
        false
    }

    /// A warning for positions that come without `--target`, if people use several goals for this
    /// puzzle. It names the goal that was taken.
    fn assumed_goal(&self) -> Option<String> {
        None
    }

    /// Whether to assume this puzzle for text that no puzzle claims. That suits a puzzle with too
    /// many notations to recognize.
    fn is_fallback(&self) -> bool {
        false
    }

    /// Whether an entry can start with `//`, as a comment does.
    fn may_start_like_a_comment(&self) -> bool {
        false
    }

    /// Whether the items of a list together form one position, as a list of single moves does.
    fn is_one_entry(&self, _items: &[String]) -> bool {
        false
    }

    /// Whether text from a language model restates parts of the position in the prompt's terms.
    /// Such text may parse as moves, but is not an answer. `lead_in` is the text just before it.
    fn describes_position(&self, _lead_in: &str, _text: &str) -> bool {
        false
    }

    /// Classifies the name of an event. Returns `None` for an unknown name.
    fn event(&self, _name: &str) -> Option<Event> {
        None
    }
}
