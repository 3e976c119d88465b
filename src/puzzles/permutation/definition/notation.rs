//! Reads a position of a defined puzzle in the forms that people have: a scramble, a state's text, a
//! block of twsearch or a KPattern.

use anyhow::{Result, ensure};

use super::contents::Definition;
use super::ksolve::{self, Block};
use super::model::DefinedPuzzle;
use super::pieces::{self, Pattern};
use super::{kpuzzle, state_text};
use crate::domain::State;
use crate::domain::notation::{Entry, Notation, Scramble};
use crate::input::position::{ParseError, without_comment, without_line_number};

/// Whether the text is meant as a state. Numbers alone are, unless they can be moves.
fn is_state(definition: &Definition, text: &str) -> bool {
    state_text::starts_with_a_set(&definition.sets, text)
        || (state_text::count_pieces(text).is_some() && definition.names.parse(text).is_err())
}

fn read(definition: &Definition, text: &str) -> Result<Block> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        kpuzzle::read_position(definition, text).map(Block::Pattern)
    } else if is_state(definition, text) {
        state_text::read(&definition.sets, text).map(Block::Pattern)
    } else if ksolve::is_block(text) && definition.names.parse(text).is_err() {
        ksolve::read_position(definition, text)
    } else {
        Ok(Block::Scramble(text.to_owned()))
    }
}

/// Reads the value of `--target`. Moves are played on the definition's solved position.
pub fn read_target(definition: &Definition, text: &str) -> Result<Pattern> {
    match read(definition, text)? {
        Block::Pattern(pattern) => {
            for (set, pieces) in definition.sets.iter().zip(&pattern) {
                set.check_moduli(pieces, 1)?;
            }
            Ok(pattern)
        }
        Block::Scramble(moves) => {
            let turns = definition.names.parse(&moves)?;
            ensure!(!turns.is_empty(), "the target is empty");
            Ok(pieces::play(&definition.sets, &definition.solved, &definition.product(&turns)))
        }
    }
}

impl DefinedPuzzle {
    /// Plays a scramble on the target. It may have rotations, and moves that a solution may not.
    fn read_scramble(&self, text: &str) -> Result<Entry> {
        let definition = self.definition;
        let turns = definition.names.parse(text)?;
        let pattern =
            pieces::play(&definition.sets, &self.target.pattern, &definition.product(&turns));
        let undone = self.moves.undo(&turns);
        if undone.is_none() {
            self.reachability().check(&self.target, &pattern)?;
        }
        let length = self.moves.length(&turns);
        let scramble = Some(Scramble { length, undone: undone.unwrap_or_default() });
        Ok(Entry { state: self.state(&pattern), scramble })
    }
}

impl Notation for DefinedPuzzle {
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        match read(self.definition, text)? {
            Block::Scramble(moves) => self.read_scramble(&moves),
            Block::Pattern(pattern) => {
                Ok(Entry { state: self.state(&self.checked(pattern)?), scramble: None })
            }
        }
    }

    fn scrambled(&self, moves: &str) -> Result<State> {
        Ok(self.parse_entry(moves)?.state)
    }

    /// A leading number is a line number, unless it is a move or one of the pieces.
    fn parse_line(&self, line: &str) -> Result<Entry> {
        let whole = without_comment(line);
        let slots: usize = self.definition.sets.iter().map(|set| set.orbit.pieces).sum();
        let (number, body) = without_line_number(line);
        let is_part_of_entry = number.is_some()
            && (self.definition.names.parse(whole).is_ok()
                || state_text::count_pieces(whole).is_some_and(|count| count != slots + 1));
        let text = if is_part_of_entry { line } else { body };
        let entry = self.parse_entry(without_comment(text));
        entry.map_err(|error| ParseError::within(error, line, line.len() - text.len()))
    }

    fn claims(&self, text: &str) -> bool {
        let sets = &self.definition.sets;
        state_text::starts_with_a_set(sets, text) && state_text::read(sets, text).is_ok()
    }

    fn is_one_entry(&self, items: &[String]) -> bool {
        items.iter().all(|item| state_text::count_pieces(item) == Some(1))
    }

    fn describes_position(&self, _lead_in: &str, text: &str) -> bool {
        is_state(self.definition, text)
    }
}
