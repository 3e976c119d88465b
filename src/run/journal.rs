//! Streaming rows to `results.csv` and `cuts.csv`, and putting them in order at the end.
//!
//! At every moment both files hold their solves in the same order, so that [`super::recovery`]
//! can read them side by side.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::outbox::{Counts, Outbox, Pending, Stretch};
use crate::format::output::{TEMPORARY, cannot_write};
use crate::format::results::{COLUMNS, CUT_COLUMNS};
use crate::format::{run_files, stream};

/// Every pair of texts, lengths or byte ranges is in this order.
pub const FILES: [(&str, &[&str]); 2] =
    [(run_files::CUTS, &CUT_COLUMNS), (run_files::RESULTS, &COLUMNS)];

/// The whole solves in a folder's files.
#[derive(Default)]
pub struct Contents {
    /// In the order in which they lie there.
    pub stretches: Vec<Stretch>,
    pub counts: Counts,
}

impl Contents {
    /// How long each file is without what follows the last whole solve.
    pub fn lengths(&self) -> [u64; 2] {
        [0, 1].map(|file| match self.stretches.last() {
            Some(last) => last.bytes[file].end,
            None => stream::header(FILES[file].1).len() as u64,
        })
    }

    /// Whether the folder's files hold these solves in order, and nothing else.
    pub fn is_all_of(&self, folder: &Path) -> bool {
        let stored = FILES.map(|(name, _)| fs::metadata(folder.join(name)).ok().map(|m| m.len()));
        self.is_in_order() && stored == self.lengths().map(Some)
    }

    fn is_in_order(&self) -> bool {
        self.stretches.is_sorted_by_key(|stretch| stretch.numbers.start)
    }
}

pub struct Journal {
    folder: PathBuf,
    files: Vec<File>,
    contents: Contents,
}

impl Journal {
    /// Opens or creates the files, and drops whatever follows their `contents`.
    pub fn open(folder: &Path, contents: Contents) -> Result<Self> {
        let open = |((name, columns), length): ((&str, &[&str]), u64)| {
            let path = folder.join(name);
            let mut options = File::options();
            let file = options.write(true).create(true).open(&path).and_then(|file| {
                file.write_all_at(stream::header(columns).as_bytes(), 0)?;
                file.set_len(length).map(|()| file)
            });
            file.with_context(|| cannot_write(&path))
        };
        let files = FILES.into_iter().zip(contents.lengths()).map(open).collect::<Result<_>>()?;
        Ok(Self { folder: folder.to_owned(), files, contents })
    }

    pub fn counts(&self) -> Counts {
        self.contents.counts
    }

    /// Empties the outboxes into the files: all of their rows or, if the disk is full, none.
    /// The last time, the workers are idle and help.
    pub fn flush(&mut self, outboxes: &[Outbox], is_last: bool) -> Result<()> {
        let taken: Vec<Pending> = outboxes.iter().map(Outbox::take).collect();
        let mut pieces: Vec<_> = (taken.iter())
            .flat_map(|pending| pending.stretches.iter().map(move |piece| (piece, pending)))
            .collect();
        pieces.sort_by_key(|(piece, _)| piece.numbers.start);

        let starts = self.contents.lengths();
        let append = |file: usize| {
            let mut writer = BufWriter::with_capacity(1 << 16, &self.files[file]);
            writer.seek(SeekFrom::Start(starts[file]))?;
            for (Stretch { bytes, .. }, pending) in &pieces {
                let (start, end) = (bytes[file].start as usize, bytes[file].end as usize);
                writer.write_all(&pending.texts[file][start..end])?;
            }
            writer.flush()
        };
        let written = if is_last {
            rayon::join(|| append(0), || append(1)).into()
        } else {
            [0, 1].map(append)
        };
        for (written, (name, _)) in written.into_iter().zip(FILES) {
            let undo = |_: &_| drop([1, 0].map(|file| self.files[file].set_len(starts[file])));
            written.inspect_err(undo).with_context(|| cannot_write(&self.folder.join(name)))?;
        }

        let mut ends = starts;
        for (piece, _) in pieces {
            let bytes = [0, 1].map(|file| {
                let start = ends[file];
                ends[file] += piece.bytes[file].end - piece.bytes[file].start;
                start..ends[file]
            });
            Stretch { numbers: piece.numbers.clone(), bytes }
                .append_to(&mut self.contents.stretches);
        }
        taken.iter().for_each(|pending| self.contents.counts += pending.counts);
        Ok(())
    }

    /// Makes the rows so far outlast the machine, too.
    pub fn sync(&self) -> Result<()> {
        self.files.iter().try_for_each(File::sync_data).with_context(|| cannot_write(&self.folder))
    }

    /// Sorts the rows, so that the files depend on neither threads nor interruptions.
    pub fn put_in_order(self) -> Result<()> {
        if self.contents.is_in_order() {
            return Ok(());
        }
        let copies = sorted_copies(&self.folder);
        let written = write_in_order(&[(&self.folder, &self.contents)], &copies);
        written.inspect_err(|_| discard(&copies))?;
        for (copy, (name, _)) in copies.iter().zip(FILES) {
            fs::rename(copy, self.folder.join(name)).with_context(|| cannot_write(&self.folder))?;
        }
        Ok(())
    }
}

fn sorted_copies(folder: &Path) -> [PathBuf; 2] {
    FILES.map(|(name, _)| folder.join(format!("{TEMPORARY}sorted-{name}")))
}

/// The results go first: left alone, their copy would pass for a whole one.
fn discard(copies: &[PathBuf; 2]) {
    let _ = fs::remove_file(&copies[1]);
    let _ = fs::remove_file(&copies[0]);
}

/// Completes or undoes a sort that was killed. Both copies are whole before the first is renamed,
/// so a lone copy of the results belongs with the cuts that are now in place.
pub fn settle_sort(folder: &Path) -> Result<()> {
    let copies = sorted_copies(folder);
    if copies[1].exists() && !copies[0].exists() {
        let results = folder.join(run_files::RESULTS);
        fs::rename(&copies[1], &results).with_context(|| cannot_write(&results))?;
    }
    discard(&copies);
    Ok(())
}

/// Writes the solves of one or more folders to two new files, by number.
pub fn write_in_order(sources: &[(&Path, &Contents)], targets: &[PathBuf; 2]) -> Result<()> {
    let mut stretches: Vec<_> = (sources.iter().enumerate())
        .flat_map(|(source, (_, contents))| contents.stretches.iter().map(move |s| (source, s)))
        .collect();
    stretches.sort_by_key(|(_, stretch)| stretch.numbers.start);
    let mut buffer = vec![0; 1 << 16];
    for (file, ((name, columns), target)) in FILES.into_iter().zip(targets).enumerate() {
        let mut write = || {
            let inputs = sources.iter().map(|(folder, _)| File::open(folder.join(name)));
            let inputs: Vec<File> = inputs.collect::<io::Result<_>>()?;
            let mut output = BufWriter::with_capacity(1 << 16, File::create(target)?);
            output.write_all(stream::header(columns).as_bytes())?;
            for &(source, Stretch { bytes, .. }) in &stretches {
                for start in bytes[file].clone().step_by(buffer.len()) {
                    let length = buffer.len().min((bytes[file].end - start) as usize);
                    inputs[source].read_exact_at(&mut buffer[..length], start)?;
                    output.write_all(&buffer[..length])?;
                }
            }
            output.into_inner()?.sync_data()
        };
        write().with_context(|| cannot_write(&target.with_file_name(name)))?;
    }
    Ok(())
}
