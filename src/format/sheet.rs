//! Reading text and CSV files as people and spreadsheets save them.

use std::fmt::Display;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cell::unguard;
use super::spelling::nearest;

/// The most that a file of instances may hold: about seven million cubes.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;
/// The header must lie within this much of a file's start.
const HEAD_BYTES: u64 = 1 << 16;

/// UTF-8, or UTF-16 with a byte-order mark.
fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

fn open(path: &Path, max_bytes: u64) -> Result<File> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(file.metadata()?.len() <= max_bytes, too_large(path.display(), max_bytes));
    Ok(file)
}

fn too_large(name: impl Display, max_bytes: u64) -> String {
    format!("{name} is larger than the limit of {} MiB; split it", max_bytes >> 20)
}

/// A whole text file, or standard input, with the name that messages call it by.
pub fn read_text(path: Option<&Path>) -> Result<(String, String)> {
    let (name, source): (String, Box<dyn Read>) = match path {
        Some(path) => (path.display().to_string(), Box::new(open(path, MAX_INPUT_BYTES)?)),
        None => ("standard input".to_owned(), Box::new(std::io::stdin())),
    };
    let mut text = String::new();
    let read = decoded(source.take(MAX_INPUT_BYTES + 1)).read_to_string(&mut text);
    ensure!(
        read.with_context(|| format!("cannot read {name}"))? as u64 <= MAX_INPUT_BYTES,
        too_large(&name, MAX_INPUT_BYTES)
    );
    Ok((name, text))
}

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

fn column_names(row: &csv::ByteRecord) -> Vec<String> {
    row.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_lowercase()).collect()
}

impl Sheet {
    /// The header is the first row that, split at commas, semicolons or tabs, holds the most of
    /// the `required` names. Whatever stands above it is a title.
    pub fn open(path: &Path, required: &[&str], max_bytes: u64) -> Result<Self> {
        let name = path.display().to_string();
        let mut source = decoded(open(path, max_bytes)?);
        let mut head = Vec::new();
        source
            .by_ref()
            .take(HEAD_BYTES)
            .read_to_end(&mut head)
            .with_context(|| format!("cannot read {name}"))?;

        let rows = [b',', b';', b'\t'].into_iter().flat_map(|delimiter| {
            let rows = reader(&head[..], delimiter).into_byte_records().map_while(Result::ok);
            rows.take(100).enumerate().map(move |(place, row)| (delimiter, place, row))
        });
        let missing = |row: &csv::ByteRecord| {
            let names = column_names(row);
            required
                .iter()
                .filter(|&&wanted| !names.iter().any(|name| name == wanted))
                .collect::<Vec<_>>()
        };
        let (delimiter, place, header) =
            (rows.min_by_key(|(_, place, row)| (missing(row).len(), *place))).with_context(
                || format!("{name} is empty; expected a header with {}", required.join(",")),
            )?;
        let names = column_names(&header);
        let line = header.position().map_or(1, csv::Position::line);
        if let Some(wanted) = missing(&header).first() {
            let near = names.iter().find(|name| nearest(name, [**wanted]).is_some());
            let hint = near
                .map(|near| format!("; is `{near}` meant to be `{wanted}`?"))
                .unwrap_or_default();
            bail!("{name}, line {line}: the header has no column `{wanted}`{hint}");
        }
        if let Some(twice) =
            (1..names.len()).find(|&i| !names[i].is_empty() && names[..i].contains(&names[i]))
        {
            bail!("{name}, line {line}: the header has the column `{}` twice", names[twice]);
        }

        let mut reader =
            reader(Box::new(Cursor::new(head).chain(source)) as Box<dyn Read>, delimiter);
        reader
            .byte_records()
            .nth(place)
            .transpose()
            .with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, reader, header: names, row: StringRecord::new() })
    }

    pub fn column(&self, name: &'static str) -> Column {
        Column { name, place: self.header.iter().position(|own| own == name) }
    }

    /// Moves to the next row that is not empty. Returns false at the end.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            match self.reader.read_record(&mut self.row) {
                Ok(false) => return Ok(false),
                Ok(true) if self.row.iter().all(|cell| cell.trim().is_empty()) => {}
                Ok(true) => break,
                Err(error) => match error.kind() {
                    csv::ErrorKind::Utf8 { pos: Some(position), .. } => {
                        bail!(
                            "{}, line {}: this is not UTF-8 text; save the file as UTF-8",
                            self.name,
                            position.line()
                        )
                    }
                    _ => return Err(error).with_context(|| format!("cannot read {}", self.name)),
                },
            }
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
        self.row.position().map_or(0, csv::Position::line)
    }

    /// Adds the file and the current line to an error.
    pub fn fault(&self, cause: anyhow::Error) -> anyhow::Error {
        cause.context(format!("{}, line {}", self.name, self.line()))
    }

    pub fn text(&self, column: Column) -> &str {
        column.place.map_or("", |place| unguard(self.row[place].trim()))
    }

    /// A whole number, or `None` for an empty cell. Data frames write `5.0` beside empty cells.
    pub fn number<T: FromStr>(&self, column: Column) -> Result<Option<T>> {
        let text = self.text(column);
        let whole = text
            .split_once('.')
            .filter(|(_, decimals)| matches!(*decimals, "0" | "00"))
            .map_or(text, |parts| parts.0);
        match whole.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) if text.is_empty() => Ok(None),
            Err(_) => {
                bail!("`{text}` in the column `{}` is not a whole number from 0 up", column.name)
            }
        }
    }

    pub fn required_number<T: FromStr>(&self, column: Column) -> Result<T> {
        self.number(column)?.with_context(|| format!("the column `{}` is empty", column.name))
    }
}
