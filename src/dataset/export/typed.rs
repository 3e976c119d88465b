//! Tables whose columns have types, and their forms as text.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::Number;

use crate::input::cell::guard;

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
    /// A column is numeric only if no cell loses by it, as `007`, `3.10` or 54 digits would.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let filled = || cells.clone().filter(|cell| !cell.is_empty());
        // Data frames hold a column of integers with gaps as reals.
        let has_gaps = cells.clone().any(str::is_empty);
        let largest = if has_gaps { 1 << f64::MANTISSA_DIGITS } else { u64::MAX };
        let is_integer = |cell: &str| {
            cell.parse().is_ok_and(|n: i64| n.to_string() == cell && n.unsigned_abs() <= largest)
        };
        // Whole numbers may be `7` or `7.0`, but a column with both would merge the two.
        let all_real = |dropped: &str| {
            filled().all(|cell| {
                let printed = cell.parse().ok().and_then(Number::from_f64).map(|n| n.to_string());
                let printed = printed.filter(|printed| !printed.contains('e'));
                printed.is_some_and(|printed| {
                    printed.strip_suffix(dropped).unwrap_or(&printed) == cell
                })
            })
        };
        if filled().next().is_none() {
            Self::Text
        } else if filled().all(is_integer) {
            Self::Integer
        } else if all_real("") || all_real(".0") {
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

pub fn write_csv(output: impl Write, columns: &[Column], rows: &[usize]) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(output);
    writer.write_record(columns.iter().map(|column| column.name))?;
    for &row in rows {
        let guarded = |cell| match cell {
            Cell::Text(text) => Cell::Text(guard(&text).into_owned().into()),
            other => other,
        };
        writer
            .serialize(Vec::from_iter(columns.iter().map(|column| guarded((column.cell)(row)))))?;
    }
    Ok(writer.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_survives_as_a_number_becomes_one() {
        let kind = |cells: &str| Kind::of(cells.split('|'));
        assert_eq!(["1|-20|", "9007199254740993|1"].map(kind), [Kind::Integer; 2]);
        assert_eq!(["1.5|-0.5|3|", "3.0|0.30000000000000004"].map(kind), [Kind::Real; 2]);
        for cells in ["3.1|3.10", "3|3.0", "1700000000.123456789", "9007199254740993|", "1e-7"] {
            assert_eq!(kind(cells), Kind::Text, "{cells}");
        }
        for cells in ["|", "1|007", "1e5", "nan", "+1", "1.", "1.2.3", &"012345".repeat(9)[1..]] {
            assert_eq!(kind(cells), Kind::Text, "{cells}");
        }
    }
}
