//! Parquet as a table of text. Lists and structs become JSON.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytes::Bytes;
use parquet::basic::Compression;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use serde_json::Value;

use super::rows::{Rows, places_of};
use super::sheet::Sheet;
use super::text::{MAX_INPUT_BYTES, Source, too_large};

pub fn read(source: Source, columns: &[&str]) -> Result<Sheet> {
    let (name, bytes) = (source.name.clone(), Bytes::from(source.into_bytes()?));
    let (titles, rows) = open(bytes, columns).with_context(|| name.clone())?;
    Ok(Sheet::new(name, titles, ParquetRows { rows, cells: Vec::new(), row: 0, bytes: 0 }))
}

fn open(bytes: Bytes, columns: &[&str]) -> Result<(Vec<String>, RowIter<'static>)> {
    let file = decoding(|| SerializedFileReader::new(bytes))?;
    let mut chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns());
    let is_known = |codec| matches!(codec, Compression::UNCOMPRESSED | Compression::SNAPPY);
    if chunks.any(|chunk| !is_known(chunk.compression())) {
        bail!("its compression is not Snappy; save it with Snappy or with none");
    }
    let fields = file.metadata().file_metadata().schema();
    let titles: Vec<_> = decoding(|| {
        Ok(fields.get_fields().iter().map(|field| field.name().trim().to_owned()).collect())
    })?;
    places_of(columns, &titles, "there is no column")?;
    Ok((titles, RowIter::from_file_into(Box::new(file))))
}

/// Runs a step of the decoder, which panics on some damage. That becomes an error, unprinted.
fn decoding<T>(step: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    const DAMAGED: &str = "the Parquet data is damaged, cut off or of an unknown kind";
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                report(panic)
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(step));
    IS_DECODING.set(false);
    outcome.ok().and_then(Result::ok).ok_or_else(|| anyhow!(DAMAGED))
}

fn text_of(field: Field) -> String {
    match field {
        Field::Str(text) => text,
        // As JSON it would be widened, and gain digits.
        Field::Float(real) if real.is_finite() => real.to_string(),
        other => match other.to_json_value() {
            Value::Null => String::new(),
            Value::String(text) => text,
            value => value.to_string(),
        },
    }
}

struct ParquetRows {
    rows: RowIter<'static>,
    cells: Vec<String>,
    row: u64,
    /// What the rows so far would take as CSV. A small file can unpack to any size.
    bytes: u64,
}

impl Rows for ParquetRows {
    fn advance(&mut self) -> Result<bool> {
        self.row += 1;
        let cells = decoding(|| {
            let fields = self.rows.next().transpose()?.map(|row| row.into_columns().into_iter());
            Ok(fields.map(|fields| fields.map(|(_, field)| text_of(field)).collect()))
        })?;
        let Some(cells) = cells else { return Ok(false) };
        self.cells = cells;
        self.bytes += self.cells.iter().map(|cell| cell.len() as u64 + 1).sum::<u64>();
        ensure!(self.bytes <= MAX_INPUT_BYTES, too_large("the unpacked table", MAX_INPUT_BYTES));
        Ok(true)
    }

    fn cell(&self, place: usize) -> Option<&str> {
        self.cells.get(place).map(|cell| cell.trim())
    }

    fn line(&self) -> u64 {
        self.row
    }
}
