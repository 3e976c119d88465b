//! JSON Lines, a line at a time, for files that are too large to hold.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, anyhow, ensure};

use super::raw;
use crate::input::rows::{Rows, places_of};
use crate::input::sheet::Sheet;
use crate::input::text::{NOT_UTF8, Source};
use crate::wording::quoted;

const LONGEST_LINE: u64 = 64 << 20;

/// Whether the file seems to have an object a line, the first of them with this key.
pub fn first_has(source: &Source, key: &str) -> bool {
    let head = String::from_utf8_lossy(source.head());
    let (line, is_whole) =
        head.trim_start().split_once('\n').map_or((&*head, false), |own| (own.0, true));
    line.starts_with('{')
        && (!is_whole || line.trim_end().ends_with('}'))
        && line.to_lowercase().contains(&format!("\"{key}\""))
}

/// The columns are those of the `keys` that the first line has. The first key is required.
pub fn read(source: Source, keys: &[&str]) -> Result<Sheet> {
    let (name, text) =
        (source.name.clone(), BufReader::with_capacity(1 << 16, source.into_reader()));
    let titles = Vec::from_iter(keys.iter().map(|&key| key.to_owned()));
    let mut rows =
        Lines { text, titles, buffer: Vec::new(), cells: Vec::new(), line: 0, is_ahead: false };
    rows.is_ahead = rows.advance().with_context(|| format!("{name}, line {}", rows.line))?;
    let first = rows.titles.into_iter().zip(rows.cells).filter(|(_, cell)| cell.is_some());
    (rows.titles, rows.cells) = first.unzip();
    places_of(&keys[..1], &rows.titles, "the first row has no key").context(name.clone())?;
    Ok(Sheet::new(name, rows.titles.clone(), rows))
}

struct Lines<R> {
    text: R,
    titles: Vec<String>,
    buffer: Vec<u8>,
    cells: Vec<Option<String>>,
    line: u64,
    /// Whether the next row has been read already.
    is_ahead: bool,
}

impl<R: BufRead> Rows for Lines<R> {
    fn advance(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.is_ahead) {
            return Ok(true);
        }
        self.cells = vec![None; self.titles.len()];
        self.buffer.clear();
        while self.buffer.trim_ascii().is_empty() {
            self.line += 1;
            self.buffer.clear();
            let read = (&mut self.text).take(LONGEST_LINE).read_until(b'\n', &mut self.buffer)?;
            ensure!(
                (read as u64) < LONGEST_LINE,
                "the line is longer than the limit of {} MiB",
                LONGEST_LINE >> 20
            );
            if read == 0 {
                return Ok(false);
            }
        }
        let line = str::from_utf8(&self.buffer).map_err(|_| anyhow!(NOT_UTF8))?;
        for (key, value) in raw::members(line.trim())? {
            if let Some(place) =
                self.titles.iter().position(|own| own.eq_ignore_ascii_case(key.trim()))
            {
                let earlier = self.cells[place].replace(raw::cell(value)?);
                ensure!(earlier.is_none(), "the key {} occurs twice", quoted(key));
            }
        }
        Ok(true)
    }

    fn cell(&self, place: usize) -> Option<&str> {
        self.cells[place].as_deref().map(str::trim)
    }

    fn line(&self) -> u64 {
        self.line
    }
}
