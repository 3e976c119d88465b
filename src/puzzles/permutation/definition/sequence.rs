//! Reads sequences of moves: scrambles, solutions, and the moves that a definition derives.
//!
//! `R2'` has an amount, `(R U)3` is a group, `[R, U]` a commutator and `[R: U]` a conjugate. `//`
//! starts a comment that ends with the line, and `/*` one that ends with `*/`.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};

use crate::input::position::ParseError;
use crate::wording::{counted, quoted, unknown_name};

/// The most moves in a sequence, once its groups are written out.
pub const MOST_TURNS: usize = 100_000;

const MOST_NESTING: usize = 50;

/// The symbols that end a move's name, besides white space.
const PUNCTUATION: &str = "()[],:";

/// A power of a move or a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// An index into [`MoveNames`].
    pub base: usize,
    pub amount: i32,
}

/// The names that a definition gives to its moves and rotations.
#[derive(Default)]
pub struct MoveNames {
    names: Vec<String>,
    indices: HashMap<String, usize>,
    /// The order of each move. It is empty while the moves are still being derived.
    pub orders: Vec<u128>,
}

impl MoveNames {
    pub fn add(&mut self, name: &str) -> Result<()> {
        let shown = quoted(name);
        ensure!(
            !name.is_empty()
                && !name.contains(|c| ends_name(c) || c == '"')
                && !name.starts_with("//")
                && !name.starts_with("/*"),
            "a sequence could not hold the move {shown}; a name has no space, quote or any of \
             {PUNCTUATION}"
        );
        let earlier = self.indices.insert(name.to_owned(), self.names.len());
        ensure!(earlier.is_none(), "the move {shown} is defined twice");
        self.names.push(name.to_owned());
        Ok(())
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// Reads a name with its amount. The longest name wins. Letter case always matters, because
    /// `r` is another move than `R` on most puzzles that have it.
    pub fn turn(&self, word: &str) -> Option<Turn> {
        if let Some(base) = self.index(word) {
            return Some(Turn { base, amount: 1 });
        }
        let (word, sign) = without_prime(word);
        let digits = word.bytes().rev().take(10).take_while(u8::is_ascii_digit).count();
        (0..=digits).find_map(|digits| {
            let (name, amount) = word.split_at(word.len() - digits);
            let base = self.index(name)?;
            let amount: i32 = if digits == 0 { 1 } else { amount.parse().ok()? };
            // Among flips named `F2` to `F20`, `F25` is a mistake, and not five times `F2`.
            let is_doubtful = digits > 0
                && name.ends_with(|c: char| c.is_ascii_digit())
                && (self.orders.get(base))
                    .is_some_and(|order| !(2..=order / 2).contains(&(amount as u128)));
            (!is_doubtful).then_some(Turn { base, amount: sign * amount })
        })
    }

    /// Writes a turn as twsearch does, or as `(R)2` if `R2` would be read as another move.
    pub fn text(&self, turn: Turn) -> String {
        let name = &self.names[turn.base];
        let count =
            if turn.amount.abs() == 1 { String::new() } else { turn.amount.abs().to_string() };
        let prime = if turn.amount < 0 { "'" } else { "" };
        let text = format!("{name}{count}{prime}");
        if self.turn(&text) == Some(turn) { text } else { format!("({name}){count}{prime}") }
    }

    pub fn parse(&self, text: &str) -> Result<Vec<Turn>> {
        let mut parser = SequenceParser { names: self, text, offset: 0, depth: 0, written: 0 };
        let turns = parser.sequence(false)?;
        match parser.peek() {
            None => Ok(turns),
            Some(symbol) => Err(parser.error(parser.offset, format!("unexpected `{symbol}`"))),
        }
    }
}

fn ends_name(symbol: char) -> bool {
    symbol.is_whitespace() || PUNCTUATION.contains(symbol)
}

/// Removes a final prime, also as word processors write it, and returns the sign that it means.
fn without_prime(word: &str) -> (&str, i32) {
    word.strip_suffix(['\'', '’', '′']).map_or((word, 1), |rest| (rest, -1))
}

pub fn inverse(turns: &[Turn]) -> Vec<Turn> {
    turns.iter().rev().map(|turn| Turn { amount: -turn.amount, ..*turn }).collect()
}

struct SequenceParser<'a> {
    names: &'a MoveNames,
    text: &'a str,
    offset: usize,
    /// How many brackets are open.
    depth: usize,
    /// How many moves have been written out, in all open brackets together.
    written: usize,
}

impl<'a> SequenceParser<'a> {
    fn error(&self, offset: usize, cause: String) -> anyhow::Error {
        anyhow!(ParseError::new(self.text, offset, cause))
    }

    fn peek(&self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }

    fn take(&mut self, symbol: char) -> bool {
        let is_next = self.peek() == Some(symbol);
        self.offset += usize::from(is_next);
        is_next
    }

    fn word(&mut self) -> &'a str {
        let rest = &self.text[self.offset..];
        let word = &rest[..rest.find(ends_name).unwrap_or(rest.len())];
        self.offset += word.len();
        word
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let rest = self.text[self.offset..].trim_start();
            self.offset = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.offset += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let unclosed = || self.error(self.offset, "this comment has no `*/`".to_owned());
                self.offset += comment.find("*/").ok_or_else(unclosed)? + "/**/".len();
            } else {
                return Ok(());
            }
        }
    }

    /// Counts moves before they are written out, so that a huge amount takes no time or memory.
    fn reserve(&mut self, start: usize, turns: usize) -> Result<()> {
        self.written = self.written.saturating_add(turns);
        if self.written > MOST_TURNS {
            let limit = counted(MOST_TURNS, "move");
            return Err(self.error(start, format!("the sequence is above the limit of {limit}")));
        }
        Ok(())
    }

    /// Reads up to the end or to a symbol that the caller must handle. Outside square brackets, a
    /// comma only separates moves.
    fn sequence(&mut self, is_in_square_brackets: bool) -> Result<Vec<Turn>> {
        let mut turns = Vec::new();
        loop {
            self.skip_blanks()?;
            let start = self.offset;
            match self.peek() {
                Some(',') if !is_in_square_brackets => self.offset += 1,
                None | Some(')' | ']' | ',' | ':') => return Ok(turns),
                Some('(' | '[') => {
                    let group = self.group()?;
                    turns.extend(self.repeated(group)?);
                }
                Some(_) => {
                    let word = self.word();
                    self.reserve(start, 1)?;
                    match self.names.turn(word) {
                        Some(turn) => turns.push(turn),
                        // A pause, in the notation of cubing.js.
                        None if word == "." => {}
                        None => {
                            let known = self.names.all().iter().map(String::as_str);
                            return Err(self.error(start, unknown_name("move", word, known)));
                        }
                    }
                }
            }
        }
    }

    fn group(&mut self) -> Result<Vec<Turn>> {
        let start = self.offset;
        let is_square = self.peek() == Some('[');
        self.offset += 1;
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return Err(
                self.error(start, format!("brackets are nested more than {MOST_NESTING} deep"))
            );
        }
        let mut turns = self.sequence(is_square)?;
        let is_commutator = is_square && self.take(',');
        if is_commutator || (is_square && self.take(':')) {
            let second = self.sequence(true)?;
            let mut undone = inverse(&turns);
            if is_commutator {
                undone.extend(inverse(&second));
            }
            self.reserve(start, undone.len())?;
            turns.extend(second);
            turns.extend(undone);
        }
        let closing = if is_square { ']' } else { ')' };
        if !self.take(closing) {
            return Err(self.error(start, format!("this bracket has no matching `{closing}`")));
        }
        self.depth -= 1;
        Ok(turns)
    }

    /// Applies the amount that follows a group.
    fn repeated(&mut self, turns: Vec<Turn>) -> Result<Vec<Turn>> {
        let start = self.offset;
        let word = self.word();
        let (digits, sign) = without_prime(word);
        let count = if digits.is_empty() { Some(1) } else { digits.parse::<i32>().ok() };
        let Some(count) = count.filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit())) else {
            let cause = format!("expected an amount such as `2` or `'`, not {}", quoted(word));
            return Err(self.error(start, cause));
        };
        if let [Turn { base, amount: 1 }] = turns[..] {
            return Ok(vec![Turn { base, amount: sign * count }]);
        }
        self.reserve(start, turns.len().saturating_mul((count as usize).saturating_sub(1)))?;
        Ok(if sign < 0 { inverse(&turns) } else { turns }.repeat(count as usize))
    }
}
