//! Streaming rows to `results.csv` and `cuts.csv`, and putting them in order at the end.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::format::output::{self, cannot_write};
use crate::format::results::{self, COLUMNS, CUT_COLUMNS};
use crate::format::run_files;

/// In the order in which they are written: a solve's row in the results says that its cuts are in.
const FILES: [(&str, &[&str]); 2] =
    [(run_files::CUTS, &CUT_COLUMNS), (run_files::RESULTS, &COLUMNS)];

/// Solves with consecutive row numbers, and where their bytes lie in each file.
#[derive(Clone)]
struct Stretch {
    rows: Range<u64>,
    bytes: [Range<usize>; 2],
}

struct Pending {
    writers: [csv::Writer<Vec<u8>>; 2],
    solves: Vec<Stretch>,
}

impl Default for Pending {
    fn default() -> Self {
        let writer = |_| csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        Self { writers: std::array::from_fn(writer), solves: Vec::new() }
    }
}

/// One worker's rows that are not yet on disk, on a cache line of their own.
#[derive(Default)]
#[repr(align(128))]
pub struct Outbox(Mutex<Pending>);

impl Outbox {
    /// `number` is the row's place in the finished run.
    pub fn add<'a>(
        &self,
        number: u64,
        row: &results::Row,
        cuts: impl Iterator<Item = (&'a str, u64)>,
    ) {
        const IN_MEMORY: &str = "writing to memory";
        let Pending { writers, solves } = &mut *self.0.lock().expect("no panic under this lock");
        let starts = writers.each_ref().map(|writer| writer.get_ref().len());
        for (rule, cuts) in cuts {
            writers[0].serialize((row.id, row.config, rule, cuts)).expect(IN_MEMORY);
        }
        writers[1].serialize(row).expect(IN_MEMORY);
        let bytes = std::array::from_fn(|file| {
            writers[file].flush().expect(IN_MEMORY);
            starts[file]..writers[file].get_ref().len()
        });
        solves.push(Stretch { rows: number..number + 1, bytes });
    }
}

struct Stream {
    path: PathBuf,
    file: File,
    header_bytes: usize,
    length: usize,
}

impl Stream {
    /// All of the bytes or, if the disk is full, none.
    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.file.write_all_at(bytes, self.length as u64);
        written
            .inspect_err(|_| drop(self.file.set_len(self.length as u64)))
            .with_context(|| cannot_write(&self.path))?;
        self.length += bytes.len();
        Ok(())
    }

    fn copy(&self, bytes: Range<usize>, buffer: &mut [u8], output: &mut dyn Write) -> Result<()> {
        for start in bytes.clone().step_by(buffer.len()) {
            let length = buffer.len().min(bytes.end - start);
            self.file.read_exact_at(&mut buffer[..length], start as u64)?;
            output.write_all(&buffer[..length])?;
        }
        Ok(())
    }
}

pub struct Journal {
    streams: Vec<Stream>,
    /// In the order in which they lie in the files.
    stretches: Vec<Stretch>,
    rows: u64,
}

impl Journal {
    pub fn create(folder: &Path) -> Result<Self> {
        let stream = |(name, columns): (&str, &[&str])| {
            let (path, header) = (folder.join(name), columns.join(",") + "\n");
            let file = File::create_new(&path).with_context(|| cannot_write(&path))?;
            let mut stream = Stream { path, file, header_bytes: header.len(), length: 0 };
            stream.append(header.as_bytes()).map(|()| stream)
        };
        Ok(Self {
            streams: FILES.into_iter().map(stream).collect::<Result<_>>()?,
            stretches: Vec::new(),
            rows: 0,
        })
    }

    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Empties the outboxes into the files.
    pub fn flush(&mut self, outboxes: &[Outbox]) -> Result<()> {
        let take = |outbox: &Outbox| {
            std::mem::take(&mut *outbox.0.lock().expect("no panic under this lock"))
        };
        let taken: Vec<Pending> = outboxes.iter().map(take).collect();
        let mut solves: Vec<_> = taken
            .iter()
            .flat_map(|pending| pending.solves.iter().map(move |solve| (solve, pending)))
            .collect();
        solves.sort_by_key(|(solve, _)| solve.rows.start);

        let mut texts = [Vec::new(), Vec::new()];
        for (solve, pending) in &solves {
            let bytes: [Range<usize>; 2] = std::array::from_fn(|file| {
                let start = self.streams[file].length + texts[file].len();
                texts[file]
                    .extend_from_slice(&pending.writers[file].get_ref()[solve.bytes[file].clone()]);
                start..start + solve.bytes[file].len()
            });
            match self.stretches.last_mut() {
                Some(last) if last.rows.end == solve.rows.start => {
                    (last.rows.end, last.bytes[0].end, last.bytes[1].end) =
                        (solve.rows.end, bytes[0].end, bytes[1].end);
                }
                _ => self.stretches.push(Stretch { rows: solve.rows.clone(), bytes }),
            }
        }
        for (stream, text) in self.streams.iter_mut().zip(&texts) {
            stream.append(text)?;
        }
        self.rows += solves.len() as u64;
        Ok(())
    }

    /// Sorts the rows, so that the files do not depend on the threads.
    pub fn put_in_order(mut self) -> Result<()> {
        if self.stretches.is_sorted_by_key(|stretch| stretch.rows.start) {
            return Ok(());
        }
        self.stretches.sort_by_key(|stretch| stretch.rows.start);
        let mut buffer = vec![0; 1 << 16];
        for (file, stream) in self.streams.iter().enumerate() {
            output::replace(&stream.path, |output| {
                stream.copy(0..stream.header_bytes, &mut buffer, output)?;
                self.stretches.iter().try_for_each(|stretch| {
                    stream.copy(stretch.bytes[file].clone(), &mut buffer, output)
                })
            })?;
        }
        Ok(())
    }
}
