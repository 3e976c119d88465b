//! The puzzles in one cell of a table: its text, or what its JSON list holds.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::input::json::{COLUMN_ADVICE, nested, words};
use crate::puzzles::PUZZLES;

/// A list of single moves or of stickers is one puzzle. Any other holds a puzzle an item.
pub fn puzzles_in(cell: &str) -> Result<Vec<String>> {
    nested(cell).map_or_else(|| Ok(vec![cell.to_owned()]), |value| puzzles_of(&value))
}

fn puzzles_of(value: &Value) -> Result<Vec<String>> {
    match value {
        Value::Array(items) if !is_one_puzzle(items) => {
            Ok(items.iter().map(puzzles_of).collect::<Result<Vec<_>>>()?.concat())
        }
        Value::Array(_) | Value::String(_) => Ok(vec![words(value)]),
        _ => bail!("this JSON holds more than puzzles; {COLUMN_ADVICE}"),
    }
}

fn is_one_puzzle(items: &[Value]) -> bool {
    // `[["R"], ["U"]]` is two scrambles of one move.
    let is_short_list = |item: &Value| item.as_array().is_some_and(|inner| inner.len() <= 1);
    let parts: Vec<String> = items.iter().map(words).collect();
    !items.iter().any(is_short_list) && PUZZLES.iter().any(|puzzle| puzzle.is_one_entry(&parts))
}
