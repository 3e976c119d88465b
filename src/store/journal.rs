//! Append-only files from which a long job resumes. Worker threads add entries to buffers, and a
//! writer thread appends them to the files.
//!
//! An entry has some text in each of the journal's files, and all files hold their entries in the
//! same order. A kill can leave the last entry incomplete, but no other.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::file::cannot_write;
use crate::parallel;
use crate::sorting;

/// How often the buffered entries are written to the files.
const FLUSH_INTERVAL: Duration = Duration::from_millis(200);
/// How often the files are synced, so that they survive a power cut.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);
/// A thread whose buffer grows past this many bytes writes the entries itself. Otherwise, quick
/// solves would fill the memory while the writer thread waits for a sync.
const BUFFER_BYTES: usize = 2 << 20;

/// Entries with consecutive numbers, and where their bytes lie in each file.
#[derive(Clone)]
pub struct Stretch<const FILES: usize> {
    pub numbers: Range<u64>,
    pub bytes: [Range<u64>; FILES],
}

impl<const FILES: usize> Stretch<FILES> {
    /// Appends this stretch to a list, and merges it with the last one if their numbers are
    /// consecutive. Its bytes must directly follow those of the last one.
    pub fn append_to(self, stretches: &mut Vec<Self>) {
        match stretches.last_mut() {
            Some(last) if last.numbers.end == self.numbers.start => {
                last.numbers.end = self.numbers.end;
                for (bytes, next) in last.bytes.iter_mut().zip(self.bytes) {
                    bytes.end = next.end;
                }
            }
            _ => stretches.push(self),
        }
    }
}

/// One thread's entries that are not yet on disk.
struct Pending<const FILES: usize> {
    texts: [Vec<u8>; FILES],
    stretches: Vec<Stretch<FILES>>,
    entries: u64,
}

impl<const FILES: usize> Default for Pending<FILES> {
    fn default() -> Self {
        Self { texts: [const { Vec::new() }; FILES], stretches: Vec::new(), entries: 0 }
    }
}

/// One thread's buffer. It has a cache line to itself, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct ThreadBuffer<const FILES: usize>(Mutex<Pending<FILES>>);

/// What the files hold.
struct Written<const FILES: usize> {
    lengths: [u64; FILES],
    stretches: Vec<Stretch<FILES>>,
    entries: u64,
    /// The entries of a write that failed. The next write starts with them.
    failed: Vec<Pending<FILES>>,
}

/// A set of `FILES` files that grow together, an entry at a time.
pub struct Journal<const FILES: usize> {
    files: [(PathBuf, File); FILES],
    buffers: Vec<ThreadBuffer<FILES>>,
    written: Mutex<Written<FILES>>,
}

/// What the writer thread has just done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tick {
    Flushed,
    Synced,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic under this lock")
}

impl Journal<1> {
    /// Opens a journal of one file whose entries have no numbers. It keeps the first `entries`,
    /// which take up the file to the byte `end`, and drops the rest.
    pub fn open_after(
        path: PathBuf,
        file: File,
        header: &str,
        (entries, end): (u64, u64),
    ) -> Result<Self> {
        let mut kept = Vec::new();
        if entries > 0 {
            kept.push(Stretch { numbers: 0..0, bytes: std::array::from_fn(|_| 0..end) });
        }
        Self::open([(path, file)], [header], (kept, entries))
    }
}

impl<const FILES: usize> Journal<FILES> {
    /// Opens a journal that keeps the complete `stretches`, which hold `entries` entries, and drops
    /// whatever follows them. If there are none, the files start again with their `headers`.
    pub fn open(
        files: [(PathBuf, File); FILES],
        headers: [&str; FILES],
        (stretches, entries): (Vec<Stretch<FILES>>, u64),
    ) -> Result<Self> {
        let mut lengths = headers.map(|header| header.len() as u64);
        for (index, (path, file)) in files.iter().enumerate() {
            match stretches.last() {
                Some(last) => {
                    lengths[index] = last.bytes[index].end;
                    file.set_len(lengths[index])
                }
                None => file.set_len(0).and(file.write_all_at(headers[index].as_bytes(), 0)),
            }
            .with_context(|| cannot_write(path))?;
        }
        let buffers = (0..rayon::current_num_threads()).map(|_| ThreadBuffer::default()).collect();
        let written = Mutex::new(Written { lengths, stretches, entries, failed: Vec::new() });
        Ok(Self { files, buffers, written })
    }

    /// Adds an entry, whose text `write` appends to the buffer of each file. The `number` lets the
    /// caller find and sort entries later, and is `None` if their order does not matter.
    pub fn add(&self, number: Option<u64>, write: impl FnOnce(&mut [Vec<u8>; FILES])) {
        self.add_to(rayon::current_thread_index().unwrap_or(0), number, write);
    }

    /// Adds an entry that will follow all those added by earlier calls of this method, whichever
    /// thread made them.
    pub fn add_in_order(&self, write: impl FnOnce(&mut [Vec<u8>; FILES])) {
        self.add_to(0, None, write);
    }

    fn add_to(
        &self,
        buffer: usize,
        number: Option<u64>,
        write: impl FnOnce(&mut [Vec<u8>; FILES]),
    ) {
        let mut pending = locked(&self.buffers[buffer].0);
        let Pending { texts, stretches, entries } = &mut *pending;
        let starts = texts.each_ref().map(|text| text.len() as u64);
        write(texts);
        let bytes = std::array::from_fn(|file| starts[file]..texts[file].len() as u64);
        Stretch { numbers: number.map_or(0..0, |n| n..n + 1), bytes }.append_to(stretches);
        *entries += 1;
        let is_full = texts.iter().map(Vec::len).sum::<usize>() > BUFFER_BYTES;
        drop(pending);
        if is_full {
            // After a failure, the writer thread tries again and reports the error.
            let _ = self.flush(false);
        }
    }

    /// The number of entries that have been written to the files.
    pub fn entries(&self) -> u64 {
        locked(&self.written).entries
    }

    /// The written entries, in the order in which they lie in the files.
    pub fn stretches(&self) -> Vec<Stretch<FILES>> {
        locked(&self.written).stretches.clone()
    }

    /// Runs `work` while a writer thread appends its entries to the files and calls `tick` after
    /// each write. If writing or `tick` fails, `on_failure` is called and must make the work end.
    /// Otherwise, every entry is in the files when this returns.
    pub fn keep<T>(
        &self,
        work: impl FnOnce() -> Result<T>,
        mut tick: impl FnMut(Tick) -> Result<()> + Send,
        on_failure: impl Fn() + Send,
    ) -> Result<T> {
        let mut result = None;
        let work = Box::new(|| {
            result = Some(work()?);
            Ok(())
        });
        self.keep_boxed(work, &mut tick, Box::new(on_failure))?;
        Ok(result.expect("the work has succeeded"))
    }

    /// The body of [`Self::keep`], which is not compiled again for each caller.
    fn keep_boxed(
        &self,
        work: Box<dyn FnOnce() -> Result<()> + '_>,
        tick: &mut (dyn FnMut(Tick) -> Result<()> + Send),
        on_failure: Box<dyn Fn() + Send + '_>,
    ) -> Result<()> {
        let (worked, written) = std::thread::scope(|scope| {
            // Dropping the sender, also in a panic, tells the writer thread to end.
            let (working, ended) = mpsc::channel();
            let writer =
                scope.spawn(move || self.write_until(&ended, tick).inspect_err(|_| on_failure()));
            let worked = work();
            drop(working);
            (worked, writer.join().expect("no panic in the writer thread"))
        });
        written?;
        self.flush(true)?;
        worked
    }

    /// The loop of the writer thread.
    fn write_until(
        &self,
        ended: &mpsc::Receiver<()>,
        tick: &mut dyn FnMut(Tick) -> Result<()>,
    ) -> Result<()> {
        let mut last_sync = Instant::now();
        while ended.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            self.flush(false)?;
            if last_sync.elapsed() < SYNC_INTERVAL {
                tick(Tick::Flushed)?;
            } else {
                last_sync = Instant::now();
                self.sync()?;
                tick(Tick::Synced)?;
            }
        }
        Ok(())
    }

    /// Writes all buffered entries to the files, or none of them if a write fails, as on a full
    /// disk. The last flush writes the files in parallel, since the worker threads are idle by
    /// then.
    fn flush(&self, is_last: bool) -> Result<()> {
        let Written { lengths, stretches, entries, failed } = &mut *locked(&self.written);
        let mut taken = std::mem::take(failed);
        taken.extend(self.buffers.iter().map(|buffer| std::mem::take(&mut *locked(&buffer.0))));
        let mut pieces: Vec<_> = (taken.iter())
            .flat_map(|pending| pending.stretches.iter().map(move |piece| (piece, pending)))
            .collect();
        sorting::by_key(&mut pieces, |(piece, _)| piece.numbers.start);

        let append = |index: usize| {
            let (path, file) = &self.files[index];
            let append = || -> io::Result<()> {
                let mut writer = BufWriter::with_capacity(1 << 16, file);
                writer.seek(SeekFrom::Start(lengths[index]))?;
                for (Stretch { bytes, .. }, pending) in &pieces {
                    let Range { start, end } = bytes[index];
                    writer.write_all(&pending.texts[index][start as usize..end as usize])?;
                }
                writer.flush()
            };
            append().with_context(|| cannot_write(path))
        };
        let appended = if is_last {
            parallel::try_for_each_index(FILES, &append)
        } else {
            (0..FILES).try_for_each(append)
        };
        if let Err(error) = appended {
            // Undo the partial write, so that the files still hold the same entries.
            for ((_, file), length) in self.files.iter().zip(*lengths).rev() {
                let _ = file.set_len(length);
            }
            *failed = taken;
            return Err(error);
        }

        for (piece, _) in pieces {
            let bytes = std::array::from_fn(|index| {
                let start = lengths[index];
                lengths[index] += piece.bytes[index].end - piece.bytes[index].start;
                start..lengths[index]
            });
            Stretch { numbers: piece.numbers.clone(), bytes }.append_to(stretches);
        }
        *entries += taken.iter().map(|pending| pending.entries).sum::<u64>();
        Ok(())
    }

    /// Makes the written entries survive a power cut.
    pub fn sync(&self) -> Result<()> {
        for (path, file) in &self.files {
            file.sync_data().with_context(|| cannot_write(path))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALF_A_BUFFER: usize = BUFFER_BYTES / 2;

    fn empty_journal() -> (tempfile::TempDir, Journal<1>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let file = File::create(&path).unwrap();
        (folder, Journal::open_after(path, file, "", (0, 0)).unwrap())
    }

    fn add_halves(journal: &Journal<1>, letters: &[u8]) {
        for &letter in letters {
            journal.add_in_order(|[text]| text.extend(vec![letter; HALF_A_BUFFER]));
        }
    }

    fn stored_halves(journal: &Journal<1>) -> Vec<u8> {
        std::fs::read(&journal.files[0].0).unwrap().into_iter().step_by(HALF_A_BUFFER).collect()
    }

    #[test]
    fn a_full_buffer_is_written_without_the_writer_thread() {
        let (_folder, journal) = empty_journal();
        add_halves(&journal, b"abcd");
        assert_eq!(stored_halves(&journal), b"abc");
        assert_eq!(journal.entries(), 3);
    }

    #[test]
    fn a_failed_write_loses_no_entry() {
        let (_folder, mut journal) = empty_journal();
        let read_only = File::open(&journal.files[0].0).unwrap();
        let writable = std::mem::replace(&mut journal.files[0].1, read_only);
        add_halves(&journal, b"abcd");
        assert!(journal.flush(false).is_err());
        assert_eq!(journal.entries(), 0);

        journal.files[0].1 = writable;
        add_halves(&journal, b"efg");
        assert_eq!(stored_halves(&journal), b"abcdefg");
        assert_eq!(journal.entries(), 7);
    }
}
