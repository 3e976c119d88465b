//! A puzzle's judge format: what a contest's programs read and print.

use anyhow::Result;

use super::model::State;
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

    /// The limit of a format that has no place for one.
    fn limit(&self) -> Option<u32>;

    /// Reads an answer other than -1.
    fn read_solution(&self, output: &str) -> Result<Vec<Move>, Garbled>;

    fn answer(&self, solution: Option<&[Move]>) -> String;
}

/// The words of an answer that consists of whole numbers.
pub fn numbers(output: &str) -> Result<Vec<i64>, Garbled> {
    let number = |word: &str| {
        let start = String::from_iter(word.chars().take(20));
        word.parse().map_err(|_| Garbled::Unreadable(format!("`{start}` is not a whole number")))
    };
    output.split_whitespace().map(number).collect()
}
