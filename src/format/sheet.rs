//! Reading CSV files as people and spreadsheets save them.

use std::collections::HashSet;
use std::io::{Cursor, Read};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};
use csv::{ReaderBuilder, StringRecord};

use super::cell::unguard;
use super::spelling::nearest;
pub use super::text::{MAX_INPUT_BYTES, read_text};
use super::text::{NOT_UTF8, decoded, open};

/// The header must lie within this much of a file's start.
const HEAD_BYTES: u64 = 1 << 16;
/// Follows every file. It is an empty row, unless an open quote has drawn it into a cell.
const END_MARK: &str = "\n\x0c\n";

/// A column's place, or nothing if the file lacks it. Its cells then read as empty.
#[derive(Clone, Copy)]
pub struct Column {
    name: &'static str,
    place: Option<usize>,
}

/// A CSV file, read a row at a time. Columns are found by name, in any letter case.
pub struct Sheet {
    name: String,
    reader: csv::Reader<Box<dyn Read>>,
    /// The names as the file spells them.
    titles: Vec<String>,
    header: Vec<String>,
    row: StringRecord,
}

fn reader<R: Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(source)
}

fn titles(row: &csv::ByteRecord) -> impl Iterator<Item = String> {
    row.iter().map(|cell| unguard(String::from_utf8_lossy(cell).trim()).to_owned())
}

/// The line on which the row that `reader` has just read starts. The row's own position would
/// count from the empty lines before it.
fn line_of<R: Read>(reader: &csv::Reader<R>, row: &csv::ByteRecord) -> u64 {
    let inner_breaks = if reader.position().line() > row.position().map_or(0, |at| at.line()) + 1 {
        row.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64
    } else {
        0
    };
    let ended = u64::from(!row.as_slice().ends_with(END_MARK.as_bytes()));
    reader.position().line().saturating_sub(ended + inner_breaks).max(1)
}

/// The row that is most like a header.
struct Header {
    delimiter: u8,
    place: usize,
    names: Vec<String>,
    missing: Vec<String>,
}

impl Header {
    /// The first row that, split at tabs, commas or semicolons, holds the most of the `required`
    /// names. A row of one cell loses a tie, since it may be a title.
    fn find(head: &[u8], required: &[&str]) -> Option<Self> {
        let rows = [b'\t', b',', b';'].into_iter().flat_map(|delimiter| {
            let rows = reader(head, delimiter).into_byte_records().map_while(Result::ok);
            rows.take(100).enumerate().map(move |(place, row)| {
                let names: Vec<_> = titles(&row).map(|title| title.to_lowercase()).collect();
                let wanted = required.iter().map(|wanted| wanted.to_lowercase());
                let missing = wanted.filter(|wanted| !names.contains(wanted)).collect();
                Self { delimiter, place, names, missing }
            })
        });
        let filled = |row: &Self| row.names.iter().filter(|name| !name.is_empty()).count();
        rows.filter(|row| filled(row) > 0)
            .min_by_key(|row| (row.missing.len(), filled(row) == 1, row.place))
    }
}

impl Sheet {
    /// Whatever stands above the header is a title.
    pub fn open(path: &Path, required: &[&str], max_bytes: u64) -> Result<Self> {
        Self::new(path.display().to_string(), decoded(open(path, max_bytes)?), required)
    }

    /// Whether the text has a header with this column.
    pub fn has_column(text: &str, name: &str) -> bool {
        let head = &text.as_bytes()[..text.len().min(HEAD_BYTES as usize)];
        Header::find(head, &[name]).is_some_and(|header| header.missing.is_empty())
    }

    /// `source` is text that has been decoded.
    pub fn new(name: String, mut source: impl Read + 'static, required: &[&str]) -> Result<Self> {
        let cannot_read = || format!("cannot read {name}");
        let mut head = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head).with_context(cannot_read)?;
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PAR1") {
            bail!("{name} is a workbook or another binary file; save it as CSV");
        }
        let Header { delimiter, place, names, missing } = Header::find(&head, required)
            .with_context(|| {
                format!("{name} is empty; expected a header with {}", required.join(","))
            })?;

        let whole = Cursor::new(head).chain(source).chain(END_MARK.as_bytes());
        let mut reader = reader(Box::new(whole) as Box<dyn Read>, delimiter);
        let row = reader.byte_records().nth(place).with_context(cannot_read)?;
        let row = row.with_context(cannot_read)?;
        let line = line_of(&reader, &row);
        if let Some(wanted) = missing.first() {
            let near = names.iter().find(|name| nearest(name, [wanted.as_str()]).is_some());
            let hint = near
                .map(|near| format!("; is `{near}` meant to be `{wanted}`?"))
                .unwrap_or_default();
            bail!("{name}, line {line}: the header has no column `{wanted}`{hint}");
        }
        if row.len() != names.len() {
            bail!("{name}, line {line}: the header ends after the limit of {HEAD_BYTES} bytes");
        }
        let mut seen = HashSet::new();
        if let Some(twice) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            bail!("{name}, line {line}: the header has the column `{twice}` twice");
        }
        let titles = titles(&row).collect();
        Ok(Self { name, reader, titles, header: names, row: StringRecord::new() })
    }

    pub fn titles(&self) -> &[String] {
        &self.titles
    }

    pub fn column(&self, name: &'static str) -> Column {
        Column { name, place: self.header.iter().position(|own| own == name) }
    }

    /// Moves to the next row that is not empty. Returns false at the end.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            match self.reader.read_record(&mut self.row) {
                Ok(false) => return Ok(false),
                Ok(true) if self.row.as_slice().trim().is_empty() => {}
                Ok(true) => break,
                Err(error) if matches!(error.kind(), csv::ErrorKind::Utf8 { .. }) => {
                    bail!("{}, line {}: {NOT_UTF8}", self.name, self.reader.position().line() - 1)
                }
                Err(error) => return Err(error).context(format!("cannot read {}", self.name)),
            }
        }
        if self.row.as_slice().ends_with(END_MARK) {
            return Err(self.fault(anyhow!("a quotation mark is never closed")));
        }
        let (cells, named) = (
            self.row.len(),
            self.header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
        );
        if cells < named {
            return Err(self.fault(anyhow!(
                "the row has {cells} of the header's {named} cells; is the file cut off?"
            )));
        }
        if self.row.iter().skip(self.header.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(
                self.fault(anyhow!("the row has {cells} cells, but the header has {named}"))
            );
        }
        Ok(true)
    }

    pub fn line(&self) -> u64 {
        line_of(&self.reader, self.row.as_byte_record())
    }

    /// Adds the file and the current line to an error.
    pub fn fault(&self, cause: anyhow::Error) -> anyhow::Error {
        cause.context(format!("{}, line {}", self.name, self.line()))
    }

    pub fn text(&self, column: Column) -> &str {
        column.place.map_or("", |place| self.cell(place))
    }

    pub fn cell(&self, place: usize) -> &str {
        unguard(self.row.get(place).unwrap_or_default().trim())
    }

    pub fn number<T: FromStr>(&self, column: Column) -> Result<Option<T>> {
        whole_number(self.text(column), column.name)
    }

    pub fn required_number<T: FromStr>(&self, column: Column) -> Result<T> {
        self.number(column)?.with_context(|| format!("the column `{}` is empty", column.name))
    }
}

/// `None` for an empty cell. Data frames write `5.0` beside empty cells, and spreadsheets `5E+00`.
pub fn whole_number<T: FromStr>(text: &str, column: &str) -> Result<Option<T>> {
    let from_real = || {
        // `1.000` and `1,000` may be one or a thousand.
        let is_ambiguous = text.ends_with(".000") || text.ends_with(",000");
        let real: f64 = text.replace(',', ".").parse().ok().filter(|_| !is_ambiguous)?;
        (real.fract() == 0.0 && real < 1e15).then(|| real.to_string().parse().ok())?
    };
    if text.is_empty() {
        return Ok(None);
    }
    match text.parse().ok().or_else(from_real) {
        Some(number) => Ok(Some(number)),
        None => bail!("`{text}` in the column `{column}` is not a whole number from 0 up"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_as_spreadsheets_write_them() {
        let read = |text| whole_number::<u32>(text, "limit").ok();
        assert_eq!(["7", "7.0", "7,00", "7E+00", "0.7e1"].map(read), [Some(Some(7)); 5]);
        assert_eq!(["7.5", "-7", "7,000", "NaN", "inf", "1e10"].map(read), [None; 6]);
    }
}
