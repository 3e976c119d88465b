//! A puzzle's judge format: what a contest's programs read and print.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::model::State;
use super::recipe::Recipe;
use crate::search::Move;

/// The cases of a file in a judge format.
pub struct JudgeCase {
    pub line: usize,
    /// An error here is a case that is well formed but can never be solved.
    pub state: Result<State>,
    pub limit: u32,
}

/// Why a program's output is no sequence of moves.
#[derive(Debug, PartialEq, Eq)]
pub enum Garbled {
    Unreadable(String),
    NoSuchMove(String),
}

/// What a problem package takes from its puzzle.
pub struct Problem {
    /// By their paths in the package. `MOST_MOVES` in them stands for the highest limit of a test.
    pub files: &'static [(&'static str, &'static str)],
    /// The limits that the accepted submission is good for, where the input gives one.
    pub limits: Option<RangeInclusive<u32>>,
    /// A dataset's text.
    pub traps: &'static str,
    /// The tests to generate, by their folders below `data`.
    pub groups: Vec<(&'static str, Recipe)>,
}

pub trait Contest: Send + Sync {
    /// A sentence for a dataset's card.
    fn summary(&self) -> String;

    /// Whether a file, valid or not, has the shape of this format's input.
    fn recognizes(&self, _text: &str) -> bool {
        false
    }

    /// Errors start with the line at fault.
    fn read_input(&self, text: &str) -> Result<Vec<JudgeCase>>;

    /// One case, as `read_input` reads it.
    fn input(&self, state: &State, limit: Option<u32>) -> String;

    /// Whether any shortest solution is right, and not only the first in move order.
    fn takes_any_shortest(&self) -> bool {
        self.limit().is_some()
    }

    /// The limit of a format that has no place for one.
    fn limit(&self) -> Option<u32>;

    /// The answers to an input of several cases.
    fn split_answers(&self, output: &str) -> Vec<String> {
        output.lines().map(str::to_owned).collect()
    }

    /// Reads an answer other than -1.
    fn read_solution(&self, output: &str) -> Result<Vec<Move>, Garbled>;

    fn answer(&self, solution: Option<&[Move]>) -> String;

    fn problem(&self) -> Option<Problem> {
        None
    }
}

/// The words of an answer that consists of whole numbers.
pub fn numbers(output: &str) -> Result<Vec<i64>, Garbled> {
    let number = |word: &str| {
        let start = String::from_iter(word.chars().take(20));
        word.parse().map_err(|_| Garbled::Unreadable(format!("`{start}` is not a whole number")))
    };
    output.split_whitespace().map(number).collect()
}
