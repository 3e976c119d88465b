//! A run's folder and its manifest. A folder can be used only if it is new, or holds the same run.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use digest_io::IoWrapper;
use sha2::{Digest, Sha256};

use super::identity;
use super::request::RunRequest;
use super::rows::{self, StoredSolves};
use super::schedule::Numbering;
use crate::dataset;
use crate::domain::Registry;
use crate::progress::warn;
use crate::records::manifest::{BUILD, Manifest, SEARCH_SIGNATURE, TableSetUp};
use crate::records::run_files::{
    CUTS, DATASET, ESTIMATES, MANIFEST, PAGE, PROBES, REPORT, REPORTS, RESULTS,
};
use crate::search::tables::set_up;
use crate::store::{Draft, Journal, Lock, NEVER, Output, cannot_write, file, is_taken};

/// Checks, before any slow work, that a run could be started or resumed in this folder.
pub fn check_usable(folder: &Path) -> Result<()> {
    lock(folder, &NEVER).map(drop)
}

/// Whether the folder holds an interrupted run of the same command and build.
pub fn awaits_this_command(registry: &Registry, folder: &Path) -> bool {
    let manifest = Manifest::read(folder).ok().flatten();
    manifest.is_some_and(|run| {
        !run.finished
            && run.command_line == identity::command_line(registry)
            && run.search_signature == SEARCH_SIGNATURE
            && run.build == BUILD
            && (run.outside_signature.is_empty()
                || registry
                    .outside_signature(&registry.domains)
                    .is_ok_and(|signature| signature == run.outside_signature))
            && check_usable(folder).is_ok()
    })
}

fn lock(folder: &Path, stop: &AtomicBool) -> Result<Lock> {
    ensure!(!folder.is_file(), "{} is a file; name a folder", folder.display());
    let lock = Lock::on_folder(folder)?;
    Draft::recover(folder, stop)?;
    let mut outputs =
        [RESULTS, CUTS, ESTIMATES, PROBES].into_iter().chain(REPORTS).chain([MANIFEST]);
    if let Some(name) = outputs.find(|name| is_taken(&folder.join(name)))
        && Manifest::read(folder)?.is_none()
    {
        bail!(
            "{} already holds {name}, but no {MANIFEST} that identifies the run; choose another \
             folder. The command `report` needs only {RESULTS}",
            folder.display()
        );
    }
    Ok(lock)
}

/// A run's folder, which stays locked until this is dropped.
pub struct RunFolder<'a> {
    path: &'a Path,
    pub manifest: Manifest,
    /// What the manifest would say if this process had started the run.
    current: Manifest,
    /// The wall time that earlier processes spent on the run.
    earlier_seconds: f64,
    started: Instant,
    stop: &'a AtomicBool,
    _lock: Lock,
}

impl<'a> RunFolder<'a> {
    /// Locks the folder. A new one gets a copy of the dataset and a manifest. Otherwise this fails
    /// unless the folder holds the requested run.
    pub fn claim(
        path: &'a Path,
        request: &RunRequest,
        numbering: &Numbering,
        stop: &'a AtomicBool,
    ) -> Result<Self> {
        let started = Instant::now();
        let _lock = lock(path, stop)?;
        let stored = Manifest::read(path)?;
        let copy = path.join(DATASET);
        let write_rows = |output: &mut (dyn io::Write + Send)| {
            dataset::batches::write(output, request.jobs, |job| job.instance)
        };
        let is_new = stored.is_none() && !is_taken(&copy);
        let mut hash = Sha256::new();
        if is_new {
            file::replace(&copy, |output| {
                write_rows(&mut HashingWriter { output, hash: &mut hash })
            })?;
        } else {
            write_rows(&mut HashingWriter { output: io::sink(), hash: &mut hash })?;
        }
        let hash = hex::encode(hash.finalize());
        let is_copied = is_new || hash_file(&copy).is_ok_and(|copied| copied == hash);
        let current = identity::manifest(request, numbering, hash)?;
        if let Some(stored) = &stored {
            check_same(path, stored, &current)?;
            if !is_copied {
                file::check_not_input(&copy, request.inputs)?;
                warn(format!("{} is cut off or changed; writing it again", copy.display()));
                file::replace(&copy, write_rows)?;
            }
        } else {
            ensure!(is_copied, "{} would be overwritten; choose another folder", copy.display());
            current.write_first(path)?;
        }
        dataset::write_definitions(path, request.jobs.iter().map(|job| job.instance))?;
        let manifest = stored.unwrap_or_else(|| current.clone());
        let earlier_seconds = manifest.wall_seconds;
        Ok(Self { path, manifest, current, earlier_seconds, started, stop, _lock })
    }

    /// Records that this machine is about to add rows.
    pub fn take_over(&mut self) -> Result<()> {
        let machines = &mut self.manifest.machines;
        let machine = &self.current.machines[0];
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
        let was_finished = std::mem::take(&mut self.manifest.finished);
        self.manifest.rows_checksum = None;
        if is_new || was_finished { self.save() } else { Ok(()) }
    }

    /// Replaces the planned sets by those of `request`. The run must have no rows yet.
    pub fn replan(&mut self, request: &RunRequest, numbering: &Numbering) -> Result<()> {
        let planned = identity::manifest(request, numbering, String::new())?;
        self.manifest.puzzles = planned.puzzles;
        self.manifest.solves = planned.solves;
        self.manifest.write_first(self.path)
    }

    /// Adds the tables that have been set up so far to the manifest.
    pub fn record_tables(&mut self) {
        add_tables(&mut self.manifest, set_up::in_use().into_iter().map(|(table, _)| table));
    }

    /// Writes the manifest, with the time so far.
    pub fn save(&mut self) -> Result<()> {
        self.manifest.wall_seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
        self.manifest.write(&self.path.join(MANIFEST))
    }

    /// Puts the rows on disk into their final order, and returns their checksum.
    pub fn sort_rows(&self, journal: Journal<2>) -> Result<String> {
        let contents = StoredSolves { stretches: journal.stretches(), ..StoredSolves::default() };
        if contents.is_in_order() {
            journal.sync()?;
        } else {
            let draft = Draft::begin(self.path, self.stop)?;
            let written = rows::write_in_order(&[(self.path, &contents)], &self.manifest, &draft);
            written.with_context(|| cannot_write(self.path))?;
            draft.publish(Vec::new(), "")?;
        }
        Ok(rows::checksum(self.path, &self.manifest)?)
    }

    /// Marks the run as finished.
    pub fn finish(&mut self, rows_checksum: String) -> Result<()> {
        // Remove any reports on the unfinished run, which could be mistaken for final ones.
        if REPORTS.iter().any(|name| self.path.join(name).exists()) {
            Output::begin(self.path, REPORT, &[], self.stop)?.publish(PAGE, |_| true)?;
        }
        self.manifest.rows_checksum = Some(rows_checksum);
        self.manifest.finished = true;
        self.save()
    }
}

/// Adds the tables that the manifest lacks. A table that it has keeps the record of its first
/// set-up.
pub fn add_tables(manifest: &mut Manifest, tables: impl IntoIterator<Item = TableSetUp>) {
    for table in tables {
        if !manifest.tables.iter().any(|known| known.name == table.name) {
            manifest.tables.push(table);
        }
    }
}

fn check_same(folder: &Path, stored: &Manifest, current: &Manifest) -> Result<()> {
    let mut lines = identity::differences(stored, current);
    if stored.shard != current.shard {
        let [stored, current] = [stored, current].map(|run| identity::flag("--shard", run.shard));
        lines.push(format!("the shard: {stored}, not {current}"));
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

/// Hashes bytes as they are written, so that hashing overlaps with the threads that format later
/// rows.
struct HashingWriter<'a, W> {
    output: W,
    hash: &'a mut Sha256,
}

impl<W: io::Write> io::Write for HashingWriter<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect(|&written| self.hash.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

pub fn hash_file(path: &Path) -> Result<String> {
    let mut hash = IoWrapper(Sha256::new());
    let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(hex::encode(hash.0.finalize()))
}
