//! Tables whose columns have types, and their JSON Lines form.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Never null: an empty cell is the empty string.
    Text,
    Integer,
    Real,
    /// A list of strings.
    Words,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Null,
    Text(Cow<'a, str>),
    Integer(i64),
    Real(f64),
    Words(Vec<&'a str>),
}

impl Kind {
    /// A column is numeric only if no cell loses by it, as `007` or 54 digits would.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_integer = |cell: &str| cell.parse().is_ok_and(|n: i64| n.to_string() == cell);
        let is_real = |cell: &str| {
            let (whole, fraction) = cell.split_once('.').unwrap_or((cell, "0"));
            let is_short = whole.len() < 16 && (whole == "-0" || is_integer(whole));
            is_short && !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit())
        };
        let mut filled = cells.filter(|cell| !cell.is_empty());
        if filled.clone().next().is_none() {
            Self::Text
        } else if filled.clone().all(is_integer) {
            Self::Integer
        } else if filled.all(is_real) {
            Self::Real
        } else {
            Self::Text
        }
    }

    pub fn cell(self, text: &str) -> Cell<'_> {
        match self {
            Self::Text => Cell::Text(text.into()),
            Self::Integer => text.parse().map_or(Cell::Null, Cell::Integer),
            Self::Real => text.parse().map_or(Cell::Null, Cell::Real),
            Self::Words => Cell::Words(text.split_whitespace().collect()),
        }
    }
}

pub struct Column<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// By the number of the row.
    pub cell: Box<dyn Fn(usize) -> Cell<'a> + Sync + 'a>,
}

pub fn write_json_lines(mut output: impl Write, columns: &[Column], rows: &[usize]) -> Result<()> {
    let keys = columns.iter().map(|column| serde_json::to_string(column.name));
    let keys: Vec<String> = keys.collect::<Result<_, _>>()?;
    for &row in rows {
        for (place, (key, column)) in keys.iter().zip(columns).enumerate() {
            output.write_all(if place == 0 { b"{" } else { b"," })?;
            output.write_all(key.as_bytes())?;
            output.write_all(b":")?;
            serde_json::to_writer(&mut output, &(column.cell)(row))?;
        }
        output.write_all(b"}\n")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_survives_as_a_number_becomes_one() {
        let kind = |cells: &str| Kind::of(cells.split('|'));
        assert_eq!(["1|-20|", "1.50|-0.5|3"].map(kind), [Kind::Integer, Kind::Real]);
        for cells in ["|", "1|007", "1e5", "nan", "+1", "1.", "1.2.3", &"012345".repeat(9)[1..]] {
            assert_eq!(kind(cells), Kind::Text, "{cells}");
        }
    }
}
