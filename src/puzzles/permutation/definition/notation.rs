//! Reads the entries of a defined puzzle that users give, alone or in a list.

use anyhow::{Result, anyhow};

use super::ksolve::{self, Block};
use super::model::DefinedPuzzle;
use super::position_forms::{is_state, read};
use super::{kpuzzle, pieces, state_text};
use crate::domain::State;
use crate::domain::notation::{Entry, Notation, Scramble};
use crate::input::position::{ParseError, without_comment, without_line_number};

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
        if line.contains('\r') && (ksolve::is_block(line) || line.starts_with('{')) {
            let entry = self.parse_entry(&line.replace('\r', "\n"));
            return entry.map_err(|cause| anyhow!("in this block, {cause:#}"));
        }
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

    /// Puts a KPattern, or each block of a twsearch scramble file, on its first line, as a scramble
    /// or a state. A faulty block is kept, with carriage returns between its lines, so that reading
    /// it fails.
    fn one_entry_per_line(&self, text: &str) -> Option<String> {
        if kpuzzle::is_pattern(&self.definition.sets, text) {
            return Some(match kpuzzle::read_position(self.definition, text) {
                Ok(pattern) => self.pattern_text(&pattern),
                Err(_) => Vec::from_iter(text.trim().lines()).join("\r"),
            });
        }
        // The header of a table may be `scramble` too.
        let has_end = || text.lines().any(|line| line.trim().eq_ignore_ascii_case("End"));
        if !ksolve::is_block(text) || !has_end() {
            return None;
        }
        let lines = Vec::from_iter(text.lines());
        let mut entries = vec![String::new(); lines.len()];
        for block in ksolve::blocks(text) {
            let joined = lines.get(block.clone())?.join("\r");
            entries[block.start] = match ksolve::read_position(self.definition, &joined) {
                Ok(Block::Pattern(pattern)) => self.pattern_text(&pattern),
                Ok(Block::Scramble(moves)) if !moves.is_empty() => {
                    let lines = moves.lines().map(without_comment);
                    Vec::from_iter(lines.filter(|line| !line.starts_with("//"))).join(" ")
                }
                _ => joined,
            };
        }
        Some(entries.join("\n"))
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
