//! Claiming a run's folder: a new one, or one that holds the same run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::schedule::Numbering;
use super::{Job, Request, identity, journal};
use crate::dataset;
use crate::format::lock::Lock;
use crate::format::manifest::{Manifest, SEARCH_SIGNATURE, TableSetUp};
use crate::format::output::{self, TEMPORARY};
use crate::format::run_files::{CUTS, DATASET, MANIFEST, PLOTS, REPORTS, RESULTS, TABLES};
use crate::puzzles::PUZZLES;
use crate::terminal::warn;

/// Fails early if no run could be started or continued there.
pub fn check_usable(folder: &Path) -> Result<()> {
    lock(folder).map(drop)
}

/// Whether this very command was interrupted there.
pub fn awaits_this_command(folder: &Path) -> bool {
    let manifest = Manifest::read(folder).ok().flatten();
    manifest.is_some_and(|run| {
        !run.finished
            && run.command_line == identity::command_line()
            && run.search_signature == SEARCH_SIGNATURE
            && check_usable(folder).is_ok()
    })
}

fn lock(folder: &Path) -> Result<Lock> {
    ensure!(!folder.is_file(), "{} is a file; name a folder", folder.display());
    let lock = Lock::on_folder(folder)?;
    let mut outputs = [RESULTS, CUTS].into_iter().chain(REPORTS);
    if let Some(name) = outputs.find(|name| folder.join(name).exists())
        && !folder.join(MANIFEST).exists()
    {
        bail!("{} already holds {name} but no {MANIFEST}; choose another folder", folder.display());
    }
    Ok(lock)
}

pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
    /// What the manifest would say if this process had started the run.
    own: Manifest,
    earlier_seconds: f64,
    started: Instant,
    _lock: Lock,
}

impl Folder {
    pub fn claim(path: &Path, request: &Request, numbering: &Numbering) -> Result<Self> {
        let (started, _lock) = (Instant::now(), lock(path)?);
        let (stored, copy) = (Manifest::read(path)?, path.join(DATASET));
        let hash = if stored.is_none() && !copy.exists() {
            write_dataset(&copy, request.jobs)?
        } else {
            let hash = hash_dataset(request.jobs, io::sink())?;
            ensure!(
                stored.is_some() || hash_file(&copy)? == hash,
                "{} would be overwritten; choose another folder",
                copy.display()
            );
            hash
        };
        let own = identity::manifest(request, numbering, hash);
        match &stored {
            Some(stored) => {
                check_same(path, stored, &own)?;
                journal::settle_sort(path)?;
                if !copy.exists() || hash_file(&copy)? != own.dataset_sha256 {
                    warn(format!("{} is cut off or changed; writing it again", copy.display()));
                    write_dataset(&copy, request.jobs)?;
                }
            }
            None => own.write(path)?,
        }
        for part in ["", PLOTS, TABLES] {
            output::remove_leftovers(&path.join(part), TEMPORARY);
        }
        let manifest = stored.unwrap_or_else(|| own.clone());
        let (path, earlier_seconds) = (path.to_owned(), manifest.wall_seconds);
        Ok(Self { path, manifest, own, earlier_seconds, started, _lock })
    }

    pub fn is_finished(&self) -> bool {
        self.manifest.finished
    }

    /// Records that this machine is about to add rows.
    pub fn take_over(&mut self) -> Result<()> {
        let (machines, machine) = (&mut self.manifest.machines, &self.own.machines[0]);
        if let Some(last) = machines.last().filter(|last| last.processor != machine.processor) {
            warn(format!(
                "the run's times so far are from a {}, but this is a {}; \
                 for comparable times, start again in another folder",
                last.processor, machine.processor
            ));
        }
        let is_new = !machines.contains(machine);
        if is_new {
            machines.push(machine.clone());
        }
        if is_new || self.manifest.finished { self.save(false) } else { Ok(()) }
    }

    /// Brings the manifest up to date.
    pub fn save(&mut self, finished: bool) -> Result<()> {
        if finished {
            // Reports on the unfinished run must not pass for final ones.
            REPORTS.iter().for_each(|name| drop(fs::remove_file(self.path.join(name))));
        }
        add_tables(&mut self.manifest, PUZZLES.iter().flat_map(|puzzle| puzzle.tables_in_use()));
        self.manifest.finished = finished;
        self.manifest.wall_seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
        self.manifest.write(&self.path)
    }
}

/// Each table keeps the record of its first set-up.
pub fn add_tables(manifest: &mut Manifest, tables: impl IntoIterator<Item = TableSetUp>) {
    for table in tables {
        if !manifest.tables.iter().any(|known| known.name == table.name) {
            manifest.tables.push(table);
        }
    }
}

fn check_same(folder: &Path, stored: &Manifest, own: &Manifest) -> Result<()> {
    let mut lines = identity::differences(stored, own);
    if stored.shard != own.shard {
        let [stored, own] = [stored, own].map(|run| identity::flag("--shard", run.shard));
        lines.push(format!("the shard: {stored}, not {own}"));
    }
    ensure!(
        lines.is_empty(),
        "{} already holds a run that differs in\n  {}\nChoose another folder. That run's command \
         was: {}",
        folder.display(),
        lines.join("\n  "),
        stored.command_line.join(" ")
    );
    Ok(())
}

/// Hashes what passes through it.
struct Hashing<W>(Sha256, W);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.write(bytes).inspect(|&written| self.0.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

fn hash_dataset(jobs: &[Job], output: impl Write + Send) -> Result<String> {
    let mut output = Hashing(Sha256::new(), output);
    dataset::batches::write(&mut output, jobs, |job| job.instance)?;
    Ok(hex::encode(output.0.finalize()))
}

fn write_dataset(path: &Path, jobs: &[Job]) -> Result<String> {
    let mut hash = String::new();
    output::replace(path, |file| hash_dataset(jobs, file).map(|written| hash = written))?;
    Ok(hash)
}

pub fn hash_file(path: &Path) -> Result<String> {
    let mut output = Hashing(Sha256::new(), io::sink());
    let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut output));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(hex::encode(output.0.finalize()))
}
