//! Turning a file into text, whatever its byte-order mark and line ends.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most that a file of instances may hold: about seven million cubes.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;
pub const NOT_UTF8: &str = "this is not UTF-8 text; save the file as UTF-8";

/// Reads CRLF and a lone CR as LF, so that lines are counted as an editor counts them.
struct LineFeeds<R> {
    source: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.source.read(buffer)?;
            if read == 0 || !self.after_return && !buffer[..read].contains(&b'\r') {
                return Ok(read);
            }
            let mut kept = 0;
            for place in 0..read {
                let byte = buffer[place];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn decoded<R: Read>(source: R) -> impl Read {
    let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    LineFeeds { source, after_return: false }
}

pub fn open(path: &Path, max_bytes: u64) -> Result<File> {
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
        None => ("standard input".to_owned(), Box::new(io::stdin())),
    };
    let mut bytes = Vec::new();
    let read = decoded(source).take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes);
    ensure!(
        read.with_context(|| format!("cannot read {name}"))? as u64 <= MAX_INPUT_BYTES,
        too_large(&name, MAX_INPUT_BYTES)
    );
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        anyhow!("{name}, line {}: {NOT_UTF8}", valid.split(|&byte| byte == b'\n').count())
    })?;
    Ok((name, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_is_one_line_feed_even_across_reads() {
        let source = b"a\r".chain(&b"\n"[..]).chain(&b"b\r\rc\r\n\nd"[..]);
        let text = io::read_to_string(LineFeeds { source, after_return: false }).unwrap();
        assert_eq!(text, "a\nb\n\nc\n\nd");
    }
}
