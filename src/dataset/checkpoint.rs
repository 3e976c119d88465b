//! Remembering the finished steps of a long job, so that the same command can continue it.
//!
//! A job that is continued runs again from the top, and takes each step that it finds here
//! instead of searching. Its output therefore cannot depend on where it was interrupted, nor on
//! which shard made a step.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::format::checkpoint::{END, Header, Reader, Steps};
use crate::format::lock::open_locked;
use crate::format::output::{self, cannot_write};
use crate::format::shard::Shard;
use crate::terminal::{counted, note};

/// One thread's steps that are not yet on disk, on a cache line of their own.
#[derive(Default)]
#[repr(align(128))]
struct Pending(Mutex<(Vec<u8>, u64)>);

struct Log {
    file: File,
    bytes: u64,
    steps: u64,
}

/// The default remembers nothing.
#[derive(Default)]
pub struct Checkpoint {
    recalled: Steps,
    path: PathBuf,
    pending: Vec<Pending>,
    log: Option<Mutex<Log>>,
    failure: OnceLock<String>,
}

impl Checkpoint {
    /// Opens the checkpoint beside `output`, or starts one. One of another job is refused, or
    /// with `force` discarded. `recalled` are steps from elsewhere.
    pub fn open(output: &Path, header: &Header, force: bool, mut recalled: Steps) -> Result<Self> {
        let mut path = output.as_os_str().to_owned();
        path.push(".checkpoint");
        let path = PathBuf::from(path);
        let file = open_locked(&path, output)?;
        output::remove_leftovers(output::folder_of(output), &output::temporary_prefix(output));

        let mut reader = Reader::new(&path, &file);
        let differences = reader.header()?.map(|stored| {
            let mut lines = stored.differences(header);
            let [was, is] = [&stored, header].map(|own| own.machine.shard.unwrap_or(Shard::WHOLE));
            lines.extend((was != is).then(|| format!("the shard: {was}, not {is}")));
            lines
        });
        let (bytes, steps) = match differences {
            Some(lines) if lines.is_empty() => {
                let read = reader.steps(&mut recalled);
                read.with_context(|| format!("remove {} to start again", path.display()))?;
                (reader.bytes, reader.lines - 1)
            }
            Some(lines) if !force && file.metadata()?.len() > reader.bytes => bail!(
                "{} holds an interrupted job that differs in\n  {}\n\
                 Choose another name, or add --force to discard it.",
                path.display(),
                lines.join("\n  ")
            ),
            _ => (0, 0),
        };
        let mut log = Log { file, bytes, steps };
        log.file.set_len(bytes).with_context(|| cannot_write(&path))?;
        if bytes == 0 {
            let line = serde_json::to_string(header)? + "\n";
            log.append(line.as_bytes(), 0).with_context(|| cannot_write(&path))?;
        } else if steps > 0 {
            note(format_args!("Resuming with {} from {}", counted(steps, "step"), path.display()));
        }
        let pending = (0..rayon::current_num_threads()).map(|_| Pending::default()).collect();
        Ok(Self { recalled, path, pending, log: Some(Mutex::new(log)), failure: OnceLock::new() })
    }

    /// The result of `work`, which is skipped if this stage and key have been done before.
    /// `store` and `load` turn the result into what the file keeps, and back.
    pub fn recall_or<T, Stored: Serialize + DeserializeOwned>(
        &self,
        (stage, key): (&str, u64),
        work: impl FnOnce() -> T,
        store: impl FnOnce(&T) -> Stored,
        load: impl FnOnce(Stored) -> Result<T>,
    ) -> Result<T> {
        if let Some(failure) = self.failure.get() {
            bail!(std::io::Error::other(failure.clone()));
        }
        if let Some(value) = self.recalled.get(stage).and_then(|steps| steps.get(&key)) {
            let loaded = serde_json::from_str(value.get()).map_err(Into::into).and_then(load);
            return loaded.with_context(|| format!("the stored step {key} of {stage} is damaged"));
        }
        let result = work();
        if let Some(pending) = self.pending.get(rayon::current_thread_index().unwrap_or(0)) {
            let (text, steps) = &mut *pending.0.lock().expect("no panic under this lock");
            serde_json::to_writer(&mut *text, &(stage, key, store(&result)))?;
            text.push(b'\n');
            *steps += 1;
        }
        Ok(result)
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.as_ref().expect("an opened checkpoint").lock().expect("no panic under this lock")
    }

    /// Puts the steps so far on disk. If that fails, so does every later step.
    pub fn flush(&self) -> Result<()> {
        let mut log = self.log();
        for pending in &self.pending {
            let (text, steps) =
                std::mem::take(&mut *pending.0.lock().expect("no panic under this lock"));
            let written = log.append(&text, steps).with_context(|| cannot_write(&self.path));
            written.inspect_err(|error| drop(self.failure.set(format!("{error:#}"))))?;
        }
        Ok(())
    }

    /// Makes the file a finished shard of the name `output`.
    pub fn keep_as_shard(&self, output: &Path) -> Result<()> {
        self.flush()?;
        let mut log = self.log();
        let end = serde_json::to_string(&(END, log.steps, ()))? + "\n";
        let written = log.append(end.as_bytes(), 0).and_then(|()| log.file.sync_data());
        written.and_then(|()| fs::rename(&self.path, output)).with_context(|| cannot_write(output))
    }

    pub fn is_empty(&self) -> bool {
        self.log().steps == 0
    }

    pub fn discard(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Log {
    /// All of the text or, if the disk is full, none.
    fn append(&mut self, text: &[u8], steps: u64) -> std::io::Result<()> {
        self.file.write_all(text).inspect_err(|_| drop(self.file.set_len(self.bytes)))?;
        (self.bytes, self.steps) = (self.bytes + text.len() as u64, self.steps + steps);
        Ok(())
    }
}

/// The steps of all shards of one job, with each shard's header, in the shards' order.
pub fn read_shards(paths: &[PathBuf]) -> Result<(Vec<Header>, Steps)> {
    let (mut headers, mut shards, mut steps) = (Vec::<Header>::new(), Vec::new(), Steps::new());
    for path in paths {
        let name = path.display();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let mut reader = Reader::new(path, &file);
        let incomplete = || format!("{name} is unfinished or cut off; generate that shard again");
        let header = reader.header()?.with_context(incomplete)?;
        let lines = header.differences(headers.first().unwrap_or(&header));
        ensure!(
            lines.is_empty(),
            "{name} does not belong with {}. It differs in\n  {}",
            paths[0].display(),
            lines.join("\n  ")
        );
        ensure!(reader.steps(&mut steps)?, incomplete());
        shards.push((path.as_path(), header.machine.shard.with_context(incomplete)?));
        headers.push(header);
    }
    Shard::check_complete(&shards)?;
    headers.sort_by_key(|header| header.machine.shard.map(|shard| shard.index));
    Ok((headers, steps))
}
