//! Opens a file or standard input and decodes it to UTF-8 with `\n` line ends, whatever its
//! byte-order mark and line ends were.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The largest file of instances that is read. It holds about seven million cubes.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;
/// A file's format and header are detected from this many of its first bytes.
pub const HEAD_BYTES: usize = 1 << 16;
pub const NOT_UTF8: &str = "this is not UTF-8 text; save the file as UTF-8";

const PARQUET: &[u8] = b"PAR1";
/// The first bytes of common binary formats, each with advice. Without this list, such files would
/// get a misleading error about their encoding.
const NOT_TEXT: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "a workbook or a zip archive; save it as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "a workbook; save it as CSV"),
    (b"\x1f\x8b", "compressed with gzip; unpack it"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it"),
    (b"\xfd7zXZ", "compressed with xz; unpack it"),
    (b"BZh9", "compressed with bzip2; unpack it"),
    (b"ARROW1", "an Arrow or Feather file; save it as Parquet"),
    (b"\xff\xff\xff\xff", "an Arrow stream; save it as Parquet"),
    (b"\x93NUMPY", "a NumPy array; save it as CSV"),
    (b"SQLite", "a database; save its table as CSV"),
];
/// Ctrl-Z, which marks the end of a file in DOS.
const END_OF_FILE: u8 = 0x1a;

/// Converts CRLF and a lone CR to LF, so that lines are counted as an editor counts them. It also
/// drops a Ctrl-Z that ends the file or starts a line. Any other Ctrl-Z is kept, since it may stand
/// for a character that an earlier conversion lost.
struct LineFeeds<R> {
    source: R,
    previous: u8,
}

impl<R: BufRead> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.source.read(buffer)?;
            let Some(&last) = buffer[..read].last() else { return Ok(0) };
            let holds = |byte| buffer[..read].contains(&byte);
            if self.previous != b'\r' && !holds(b'\r') && !holds(END_OF_FILE) {
                self.previous = last;
                return Ok(read);
            }
            let ends_file = last == END_OF_FILE && self.source.fill_buf()?.is_empty();
            let mut kept = 0;
            for index in 0..read - usize::from(ends_file) {
                let byte = buffer[index];
                if byte == END_OF_FILE && matches!(self.previous, b'\r' | b'\n') {
                    continue;
                }
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                // The CR of a CRLF has already become an LF, so the LF after it is dropped.
                kept += usize::from(!(self.previous == b'\r' && byte == b'\n'));
                self.previous = byte;
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// Decodes UTF-8, or UTF-16 that has a byte-order mark.
fn decoded(source: impl Read) -> impl Read {
    let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    LineFeeds { source: BufReader::new(source), previous: b'\n' }
}

pub fn too_large(name: impl Display, max_bytes: u64) -> String {
    format!("{name} is larger than the limit of {} MiB; split it", max_bytes >> 20)
}

/// An open file or standard input, whose start has been read so that its format can be detected.
/// Its bytes are decoded as text unless it is Parquet.
pub struct Source {
    /// The name to use in messages.
    pub name: String,
    /// The bytes that have been read so far.
    read: Vec<u8>,
    /// The unread part, or `None` once the end has been reached.
    rest: Option<Box<dyn Read>>,
}

impl Source {
    /// Opens the file, or standard input if `path` is `None`.
    pub fn open(path: Option<&Path>, max_bytes: u64) -> Result<Self> {
        let name = path.map_or("standard input".to_owned(), |path| path.display().to_string());
        let cannot_read = || format!("cannot read {name}");
        let mut file: Box<dyn Read> = match path {
            Some(path) => {
                let file = File::open(path).with_context(cannot_read)?;
                ensure!(file.metadata()?.len() <= max_bytes, too_large(&name, max_bytes));
                Box::new(file)
            }
            None => Box::new(io::stdin()),
        };
        let mut magic = Vec::new();
        file.by_ref().take(6).read_to_end(&mut magic).with_context(cannot_read)?;
        if let Some((_, kind)) = NOT_TEXT.iter().find(|(start, _)| magic.starts_with(start)) {
            bail!("{name} is {kind}");
        }
        let is_parquet = magic.starts_with(PARQUET);
        let whole = Cursor::new(magic).chain(file);
        let rest: Box<dyn Read> =
            if is_parquet { Box::new(whole) } else { Box::new(decoded(whole)) };
        let mut source = Self { name, read: Vec::new(), rest: Some(rest) };
        source.read_up_to(HEAD_BYTES as u64)?;
        Ok(source)
    }

    fn read_up_to(&mut self, length: u64) -> Result<()> {
        if let Some(rest) = &mut self.rest {
            (rest.take(length - self.read.len() as u64).read_to_end(&mut self.read))
                .with_context(|| format!("cannot read {}", self.name))?;
        }
        // Never read again after the end, because a terminal would then wait for more input.
        if (self.read.len() as u64) < length {
            self.rest = None;
        }
        Ok(())
    }

    /// The start of the contents, up to [`HEAD_BYTES`].
    pub fn head(&self) -> &[u8] {
        &self.read[..self.read.len().min(HEAD_BYTES)]
    }

    pub fn is_parquet(&self) -> bool {
        self.read.starts_with(PARQUET)
    }

    /// Reads the rest into memory, and returns the whole contents.
    pub fn bytes(&mut self) -> Result<&[u8]> {
        self.read_up_to(MAX_INPUT_BYTES + 1)?;
        ensure!(self.rest.is_none(), too_large(&self.name, MAX_INPUT_BYTES));
        Ok(&self.read)
    }

    pub fn text(&mut self) -> Result<&str> {
        self.bytes()?;
        str::from_utf8(&self.read).map_err(|error| {
            let line = self.read[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            anyhow!("{}, line {line}: {NOT_UTF8}", self.name)
        })
    }

    /// Reads the contents into memory, and returns a second source that also holds them.
    pub fn copy(&mut self) -> Result<Self> {
        Ok(Self { read: self.bytes()?.to_vec(), name: self.name.clone(), rest: None })
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.bytes()?;
        Ok(self.read)
    }

    pub fn into_text(mut self) -> Result<String> {
        self.text()?;
        Ok(String::from_utf8(self.read)?)
    }

    pub fn into_reader(self) -> impl Read {
        Cursor::new(self.read).chain(self.rest.unwrap_or_else(|| Box::new(io::empty())))
    }
}

/// Reads a whole text file, or standard input. Returns its name for messages, and its text.
pub fn read_text(path: Option<&Path>) -> Result<(String, String)> {
    let source = Source::open(path, MAX_INPUT_BYTES)?;
    Ok((source.name.clone(), source.into_text()?))
}

/// Reads a whole text file of at most `max_bytes`. `kind` says what it holds, as in "a target".
pub fn read_small_text(path: &Path, max_bytes: u64, kind: &str) -> Result<String> {
    let mut source = Source::open(Some(path), u64::MAX)?;
    source.read_up_to(max_bytes + 1)?;
    let limit = max_bytes >> 20;
    ensure!(source.rest.is_none(), "{} is too large: {kind} has at most {limit} MiB", source.name);
    source.into_text()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_is_one_line_feed_even_across_reads() {
        let source = b"a\r".chain(&b"\n"[..]).chain(&b"b\r\rc\r\n\nd"[..]);
        let text = io::read_to_string(LineFeeds { source, previous: b'\n' }).unwrap();
        assert_eq!(text, "a\nb\n\nc\n\nd");
    }

    #[test]
    fn ctrl_z_is_dropped_only_where_it_ends_a_file() {
        let read = |text: &str| io::read_to_string(decoded(text.as_bytes())).unwrap();
        let texts = ["R U\x1a", "R U\r\n\x1a\x1a", "R\r\n\x1aU\r\n\x1a\r\n", "R\x1a U\x1a\n"];
        assert_eq!(texts.map(read), ["R U", "R U\n", "R\nU\n\n", "R\x1a U\x1a\n"]);
    }
}
