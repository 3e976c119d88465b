//! Tells apart the forms in which people have a position: a scramble, a state's text, a block of
//! twsearch and a KPattern.

use anyhow::{Result, ensure};

use super::contents::Definition;
use super::ksolve::{self, Block};
use super::pieces::{self, Pattern};
use super::{kpuzzle, state_text};

/// Whether the text is meant as a state. Numbers alone are, unless they can be moves.
pub fn is_state(definition: &Definition, text: &str) -> bool {
    state_text::starts_with_a_set(&definition.sets, text)
        || (state_text::count_pieces(text).is_some() && definition.names.parse(text).is_err())
}

pub fn read(definition: &Definition, text: &str) -> Result<Block> {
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
