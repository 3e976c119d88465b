//! Joining the folders of a run's shards into one ordinary run.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::journal::{self, Contents, FILES};
use super::plan::{self, Lineup};
use super::recovery::Recovery;
use super::schedule::{self, Numbering};
use super::{Counts, Ending, folder, identity};
use crate::dataset;
use crate::format::manifest::Manifest;
use crate::format::output::{self, cannot_write};
use crate::format::run_files::{DATASET, MANIFEST};
use crate::format::shard::Shard;
use crate::terminal::warn;

struct Part<'a> {
    path: &'a Path,
    shard: Shard,
    manifest: Manifest,
}

/// The output appears whole or not at all, and the shards stay as they are.
pub fn merge(folders: &[PathBuf], output: &Path) -> Result<Ending> {
    let parts = read_parts(folders)?;
    let mut manifest = merged_manifest(&parts);
    let was_finished = check_output(output, &manifest)?;

    let source = parts[0].path.join(DATASET);
    ensure!(
        folder::hash_file(&source)? == manifest.dataset_sha256,
        "{} is cut off or changed; the shard's command repairs it",
        source.display()
    );
    let instances = dataset::read(&source)?;
    let lineups: Vec<Lineup> =
        manifest.puzzles.iter().map(Lineup::recorded).collect::<Result<_>>()?;
    let is_planned = |puzzle| lineups.iter().any(|lineup| lineup.puzzle == puzzle);
    ensure!(
        plan::puzzles_of(&instances).into_iter().all(is_planned),
        "{} lacks a puzzle of its dataset",
        parts[0].path.join(MANIFEST).display()
    );
    let jobs = plan::jobs(&instances, &lineups);
    let numbering = Numbering::new(&jobs, manifest.repeats);
    (manifest.instances, manifest.solves) = (jobs.len() as u64, numbering.len());

    let (contents, mut counts) = (read_rows(&parts, &numbering)?, Counts::default());
    contents.iter().for_each(|contents| counts += contents.counts);
    if !was_finished {
        let sources: Vec<_> = parts.iter().map(|part| part.path).zip(&contents).collect();
        write(output, &source, &sources, &manifest).with_context(|| cannot_write(output))?;
    }
    Ok(Ending { counts, solves: numbering.len(), was_finished })
}

/// All shards of one study, in their order.
fn read_parts(folders: &[PathBuf]) -> Result<Vec<Part<'_>>> {
    let mut parts: Vec<Part> = Vec::new();
    for path in folders {
        let name = path.display();
        ensure!(path.exists(), "{name} does not exist");
        let manifest = Manifest::read(path)?
            .with_context(|| format!("{name} is no run's folder: it has no {MANIFEST}"))?;
        let shard = (manifest.shard)
            .with_context(|| format!("{name} is a whole run; it was not made with --shard"))?;
        if let Some(first) = parts.first() {
            let lines = identity::differences(&manifest, &first.manifest);
            ensure!(
                lines.is_empty(),
                "{name} does not belong with {}. It differs in\n  {}",
                first.path.display(),
                lines.join("\n  ")
            );
        }
        parts.push(Part { path, shard, manifest });
    }
    Shard::check_complete(&Vec::from_iter(parts.iter().map(|part| (part.path, part.shard))))?;
    parts.sort_by_key(|part| part.shard.index);
    Ok(parts)
}

fn merged_manifest(parts: &[Part]) -> Manifest {
    let mut merged = Manifest { shard: None, finished: true, ..parts[0].manifest.clone() };
    merged.command_line = identity::command_line();
    for Part { manifest, .. } in &parts[1..] {
        merged.wall_seconds += manifest.wall_seconds;
        merged.machines.extend_from_slice(&manifest.machines);
        folder::add_tables(&mut merged, manifest.tables.clone());
    }
    let mut processors = Vec::from_iter(merged.machines.iter().map(|one| one.processor.as_str()));
    processors.sort_unstable();
    processors.dedup();
    if processors.len() > 1 {
        merged.processor = processors.join(" + ");
        warn(format!(
            "the shards ran on different processors ({}); ratios pair times from one machine, \
             but totals and medians of time mix them",
            merged.processor
        ));
    }
    merged
}

/// Whether these shards are merged there already. Any other content is an error.
fn check_output(output: &Path, merged: &Manifest) -> Result<bool> {
    ensure!(!output.is_file(), "{} is a file; name a folder", output.display());
    let is_empty = fs::read_dir(output).map_or(true, |mut entries| entries.next().is_none());
    let is_merged = Manifest::read(output)?.is_some_and(|stored| {
        identity::differences(&stored, merged).is_empty()
            && (stored.shard, &stored.machines) == (None, &merged.machines)
    });
    ensure!(is_empty || is_merged, "{} is not empty; choose another folder", output.display());
    Ok(is_merged)
}

/// Fails unless each shard holds the solves of its share, and no others.
fn read_rows(parts: &[Part], numbering: &Numbering) -> Result<Vec<Contents>> {
    let (deck, mut recovery) = (schedule::deck(numbering.jobs), Recovery::new(numbering));
    let (mut all, mut faults) = (Vec::new(), Vec::new());
    for Part { path, shard, manifest } in parts {
        all.push(recovery.read(path, |_, _| Ok(()))?);
        let share = schedule::share(&deck, *shard);
        let numbers = || share.iter().flat_map(|&job| numbering.of_job(job));
        let done = numbers().filter(|&number| recovery.done.contains(number)).count();
        let solves = numbers().count();
        if done < solves || !manifest.finished {
            let state = if manifest.finished { "cut off" } else { "unfinished" };
            let path = path.display();
            faults.push(format!("shard {shard} in {path} is {state}: {done} of {solves} solves"));
        }
    }
    ensure!(faults.is_empty(), "{}; a shard's own command continues it", faults.join("; "));
    Ok(all)
}

fn write(
    output: &Path,
    dataset: &Path,
    sources: &[(&Path, &Contents)],
    manifest: &Manifest,
) -> Result<()> {
    let (parent, prefix) = (output::folder_of(output), output::temporary_prefix(output));
    fs::create_dir_all(parent)?;
    output::remove_leftovers(parent, &prefix);
    let mut builder = tempfile::Builder::new();
    let draft = builder.prefix(&prefix).permissions(Permissions::from_mode(0o777));
    let draft = draft.tempdir_in(parent)?;
    fs::copy(dataset, draft.path().join(DATASET))?;
    journal::write_in_order(sources, &FILES.map(|(name, _)| draft.path().join(name)))?;
    manifest.write(draft.path())?;
    Ok(fs::rename(draft.path(), output)?)
}
