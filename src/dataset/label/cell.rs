//! The puzzles in one cell of a table: its text, or what its JSON list holds.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::domain::Registry;
use crate::input::json::{COLUMN_ADVICE, nested, words};

/// A list of single moves or of stickers is one puzzle. Any other holds a puzzle an item.
pub fn puzzles_in(registry: &Registry, cell: &str) -> Result<Vec<String>> {
    nested(cell).map_or_else(|| Ok(vec![cell.to_owned()]), |value| puzzles_of(registry, &value))
}

fn puzzles_of(registry: &Registry, value: &Value) -> Result<Vec<String>> {
    match value {
        Value::Array(items) if !is_one_puzzle(registry, items) => Ok(items
            .iter()
            .map(|item| puzzles_of(registry, item))
            .collect::<Result<Vec<_>>>()?
            .concat()),
        Value::Array(_) | Value::String(_) => Ok(vec![words(value)]),
        _ => bail!("this JSON holds more than puzzles; {COLUMN_ADVICE}"),
    }
}

fn is_one_puzzle(registry: &Registry, items: &[Value]) -> bool {
    // `[["R"], ["U"]]` is two scrambles of one move.
    let is_short_list = |item: &Value| item.as_array().is_some_and(|inner| inner.len() <= 1);
    let parts: Vec<String> = items.iter().map(words).collect();
    !items.iter().any(is_short_list)
        && registry.domains.iter().any(|puzzle| puzzle.notation.is_one_entry(&parts))
}
