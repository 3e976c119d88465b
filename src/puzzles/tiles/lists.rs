//! Reads boards of sliding tiles as they appear in people's files: as scrambles, between a number and
//! a solution's length, or as grids. `notation.rs` reads a single board.

use anyhow::{Result, ensure};

use super::grids;
use super::notation::{self, cells, number, words};
use super::shape::Shape;
use super::target::Target;
use crate::Moves;
use crate::domain::notation::{Entry, Notation, Scramble};
use crate::domain::{Model, State};
use crate::input::position::{ParseError, without_comment, without_line_number};

pub struct TileNotation {
    pub model: &'static dyn Model,
    pub target: &'static Target,
    /// The moves that a solution may have. A scramble may have any.
    pub allowed: Moves,
}

/// The number of cells, if the text holds nothing but tiles and blanks.
fn count_of_cells(text: &str, shape: &Shape) -> Option<usize> {
    cells(text, shape.places()).try_fold(0, |count, cell| number(cell).map(|_| count + 1))
}

impl TileNotation {
    fn parse_scramble(&self, text: &str) -> Result<Entry> {
        let shape = &self.target.shape;
        let moves = self.model.parse_moves(text)?;
        let mut tiles = shape.arrangement(|place| place);
        let mut blank = shape.blank;
        for (&played, position) in moves.iter().zip(1..) {
            ensure!(
                shape.moves_from(blank).has(played),
                "move {position}, {}, cannot be played: it would take the blank off the board",
                self.model.move_name(played)
            );
            let next = blank.wrapping_add_signed(shape.offset(played));
            tiles.swap(std::mem::replace(&mut blank, next), next);
        }
        let state = self.model.parse_state(&notation::text(&tiles, self.target))?;
        let back = moves.iter().rev().map(|played| 3 - played);
        let undone = back.map(|played| self.allowed.has(played).then_some(played));
        let undone = undone.collect::<Option<_>>().unwrap_or_default();
        Ok(Entry { state, scramble: Some(Scramble { length: moves.len() as u32, undone }) })
    }

    /// Splits a line of a list into the entry's offset, the entry, and the length that follows it. A
    /// leading number is a line number only if the line is not a board with it. A length can only
    /// follow a numbered board, as in the lists of Korf's instances.
    fn split_line<'a>(&self, line: &'a str) -> (usize, &'a str, Option<u32>) {
        let shape = &self.target.shape;
        let whole = without_comment(line).trim_end();
        let (line_number, body) = without_line_number(whole);
        let has_mark = line_number
            .is_some_and(|digits| whole.trim_start()[digits.len()..].starts_with(['.', ')', ':']));
        if !has_mark && count_of_cells(whole, shape) == Some(shape.places()) {
            return (0, whole, None);
        }
        let offset = whole.len() - body.len();
        if let Some((board, length)) = body.rsplit_once(char::is_whitespace)
            && line_number.is_some()
            && count_of_cells(board, shape) == Some(shape.places())
            && let Ok(length) = length.parse()
        {
            (offset, board, Some(length))
        } else if !has_mark && notation::written_size(whole).is_some() {
            (0, whole, None)
        } else {
            (offset, body, None)
        }
    }
}

impl Notation for TileNotation {
    /// Text with a digit is never read as a scramble, since it may be a mistyped board.
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        if !text.contains(|symbol: char| symbol.is_ascii_digit()) {
            return self.parse_scramble(text);
        }
        Ok(Entry { state: self.model.parse_state(text)?, scramble: None })
    }

    fn scrambled(&self, moves: &str) -> Result<State> {
        Ok(self.parse_scramble(moves)?.state)
    }

    fn parse_line(&self, line: &str) -> Result<Entry> {
        let (offset, entry, _) = self.split_line(line);
        self.parse_entry(entry).map_err(|error| ParseError::within(error, line, offset))
    }

    fn claimed_depth(&self, line: &str) -> Option<u32> {
        self.split_line(line).2
    }

    fn one_entry_per_line(&self, text: &str) -> Option<String> {
        grids::join(text, &self.target.shape)
    }

    fn claims(&self, text: &str) -> bool {
        let shape = &self.target.shape;
        // Any puzzle of tiles can say which `--puzzle` such a board needs.
        let is_never_guessed = |(rows, columns)| rows != columns || rows == 2;
        // A cube's `x x x` has no digit.
        text.contains(|symbol: char| symbol.is_ascii_digit())
            && (count_of_cells(text, shape) == Some(shape.places())
                || self.claimed_depth(text).is_some()
                || notation::written_size(text).is_some_and(is_never_guessed))
    }

    fn assumed_goal(&self) -> Option<String> {
        self.target.is_default().then(|| {
            format!(
                "the goal is taken to be {}, with the blank first; choose another with --target \
                 blank-last, --target spiral or --target BOARD, or confirm it with --target \
                 blank-first",
                notation::goal_text(self.target)
            )
        })
    }

    /// The items may be the board's cells or its rows.
    fn is_one_entry(&self, items: &[String]) -> bool {
        let shape = &self.target.shape;
        let has_width = |width| items.iter().all(|item| words(item).count() == width);
        let board = items.join(" ");
        (has_width(1) || has_width(shape.columns))
            && self.claims(&board)
            && count_of_cells(&board, shape) == Some(shape.places())
    }
}
