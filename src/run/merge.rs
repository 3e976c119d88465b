//! Joins the folders of a run's shards into one ordinary run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};

use super::experiment::{self, Experiment};
use super::recovery::Recovery;
use super::request::{Completion, RunSummary};
use super::rows::{self, StoredSolves};
use super::schedule::{self, Numbering};
use super::sink::Faults;
use super::{estimates, folder, identity};
use crate::dataset;
use crate::domain::{Instance, Registry};
use crate::progress::warn;
use crate::records::manifest::Manifest;
use crate::records::probes;
use crate::records::run_files::{CUTS, DATASET, MANIFEST, RESULTS};
use crate::records::shard::Shard;
use crate::sorting;
use crate::store::{Draft, Lock, cannot_write, file};

struct ShardFolder<'a> {
    path: &'a Path,
    shard: Shard,
    manifest: Manifest,
}

/// Merges the shards into `output`, which appears either complete or not at all. The shards are not
/// changed.
pub fn merge(
    registry: &'static Registry,
    folders: &[PathBuf],
    output: &Path,
    stop: &AtomicBool,
) -> Result<RunSummary> {
    let shards = read_shards(folders)?;
    let mut manifest = merged_manifest(registry, &shards);
    let draft = Draft::begin(output, stop)?;
    let _lock = if output.exists() { Some(Lock::on_folder(output)?) } else { None };
    let earlier = earlier_merge(output, &manifest)?;

    let source = shards[0].path.join(DATASET);
    ensure!(
        folder::hash_file(&source)? == manifest.dataset_sha256,
        "{} is cut off or changed; the shard's command repairs it",
        source.display()
    );
    let instances = dataset::read(registry, &source)?;
    let mut experiments = Vec::new();
    for plan in &manifest.puzzles {
        experiments.extend(Experiment::recorded(registry, plan)?);
    }
    let is_planned = |puzzle| experiments.iter().any(|experiment| experiment.puzzle == puzzle);
    ensure!(
        Instance::puzzles(registry, &instances).into_iter().all(is_planned),
        "{} lacks a puzzle of its dataset",
        shards[0].path.join(MANIFEST).display()
    );
    let jobs = experiment::jobs(&instances, &experiments);
    let numbering = Numbering::new(&jobs, manifest.repeats);
    manifest.instances = jobs.len() as u64;
    manifest.solves = numbering.len();

    let contents = read_rows(&shards, &numbering)?;
    let mut faults = Faults { failed_checks: manifest.other_failed_checks(), rejected: 0 };
    contents.iter().for_each(|contents| faults += contents.faults);
    let mut was_finished = false;
    if let Some(run) = earlier {
        let merged = Recovery::new(&numbering).read(output, &run, |_, _| Ok(()))?;
        let copy = folder::hash_file(&output.join(DATASET));
        was_finished = merged.is_whole(output, &run)?
            && run.finished
            && copy.is_ok_and(|copy| copy == run.dataset_sha256);
        if !was_finished {
            warn(format!("the merged run in {} is cut off; merging again", output.display()));
        }
    }
    if !was_finished {
        let sources: Vec<_> = shards.iter().map(|shard| shard.path).zip(&contents).collect();
        let shard_paths = Vec::from_iter(shards.iter().map(|shard| shard.path));
        if manifest.estimates > 0 {
            estimates::merge(&shard_paths, &instances, draft.path())?;
        }
        let probes = probes::read(shard_paths[0])?;
        if !probes.is_empty() {
            probes::write(draft.path(), &probes)?;
        }
        dataset::write_definitions(draft.path(), &instances)?;
        copy_follow_ups(&shards[0], &instances, draft.path())?;
        write(&draft, &source, &sources, &mut manifest).with_context(|| cannot_write(output))?;
        draft.publish(Vec::new(), MANIFEST)?;
    }
    let solves = Completion { done: manifest.solves, total: manifest.solves };
    let estimates = Completion { done: manifest.estimates, total: manifest.estimates };
    Ok(RunSummary { solves, estimates, faults, was_finished, was_stopped: false })
}

/// Reads the shards' manifests, and sorts the shards. Fails unless they are all the shards of one
/// run.
fn read_shards(folders: &[PathBuf]) -> Result<Vec<ShardFolder<'_>>> {
    let mut shards: Vec<ShardFolder> = Vec::new();
    for path in folders {
        let name = path.display();
        ensure!(path.exists(), "{name} does not exist");
        let manifest = Manifest::read(path)?
            .with_context(|| format!("{name} is not a run's folder: it has no {MANIFEST}"))?;
        let shard = (manifest.shard)
            .with_context(|| format!("{name} is a whole run; it was not made with --shard"))?;
        if let Some(first) = shards.first() {
            let lines = identity::differences(&manifest, &first.manifest);
            ensure!(
                lines.is_empty(),
                "{name} does not belong with {}. It differs in\n  {}",
                first.path.display(),
                lines.join("\n  ")
            );
        }
        shards.push(ShardFolder { path, shard, manifest });
    }
    Shard::check_complete(&Vec::from_iter(
        shards.iter().map(|folder| (folder.path, folder.shard)),
    ))?;
    sorting::by_key(&mut shards, |folder| folder.shard.index);
    Ok(shards)
}

fn merged_manifest(registry: &Registry, shards: &[ShardFolder]) -> Manifest {
    let mut merged = Manifest { shard: None, finished: true, ..shards[0].manifest.clone() };
    merged.command_line = identity::command_line(registry);
    for ShardFolder { manifest, .. } in &shards[1..] {
        merged.wall_seconds += manifest.wall_seconds;
        merged.estimates += manifest.estimates;
        merged.machines.extend_from_slice(&manifest.machines);
        folder::add_tables(&mut merged, manifest.tables.clone());
    }
    let mut processors = Vec::from_iter(merged.machines.iter().map(|one| one.processor.as_str()));
    sorting::by(&mut processors, Ord::cmp);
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

/// Returns the manifest in `output`, if these shards have been merged there before. Any other
/// content is an error.
fn earlier_merge(output: &Path, merged: &Manifest) -> Result<Option<Manifest>> {
    let earlier = Manifest::read(output)?.filter(|stored| {
        identity::differences(stored, merged).is_empty()
            && (stored.shard, &stored.machines) == (None, &merged.machines)
    });
    let is_lock_or_draft =
        |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".prunelab");
    let is_empty = fs::read_dir(output).into_iter().flatten().flatten().all(is_lock_or_draft);
    ensure!(
        is_empty || earlier.is_some(),
        "{} is not empty; choose another folder",
        output.display()
    );
    Ok(earlier)
}

/// Reads each shard's rows. Fails unless each holds the solves of its share, and no others.
fn read_rows(shards: &[ShardFolder], numbering: &Numbering) -> Result<Vec<StoredSolves>> {
    let by_difficulty = schedule::jobs_by_difficulty(numbering.jobs);
    let mut recovery = Recovery::new(numbering);
    let mut all = Vec::new();
    let mut faults = Vec::new();
    for ShardFolder { path, shard, manifest } in shards {
        let contents = recovery.read(path, manifest, |_, _| Ok(()))?;
        let is_whole = manifest.finished && contents.is_whole(path, manifest)?;
        all.push(contents);
        let share = schedule::shard_jobs(&by_difficulty, *shard);
        let numbers = || share.iter().flat_map(|&job| numbering.of_job(job));
        let done = numbers().filter(|&number| recovery.done.contains(number)).count();
        let solves = numbers().count();
        if done < solves || !is_whole {
            let state = if manifest.finished { "cut off" } else { "unfinished" };
            let path = path.display();
            faults.push(format!("shard {shard} in {path} is {state}: {done} of {solves} solves"));
        }
    }
    ensure!(faults.is_empty(), "{}; a shard's own command continues it", faults.join("; "));
    Ok(all)
}

/// The first shard has run the follow-ups for the whole dataset.
fn copy_follow_ups(first: &ShardFolder, instances: &[Instance], output: &Path) -> Result<()> {
    for follow_up in &first.manifest.follow_ups {
        let subfolder = Path::new(follow_up.kind.folder());
        fs::create_dir(output.join(subfolder))?;
        dataset::write_definitions(&output.join(subfolder), instances)?;
        for name in [DATASET, RESULTS, CUTS, MANIFEST].map(|name| subfolder.join(name)) {
            let source = first.path.join(&name);
            ensure!(source.exists(), "{} is missing", source.display());
            copy(&source, &output.join(name))?;
        }
    }
    Ok(())
}

fn copy(source: &Path, target: &Path) -> Result<()> {
    file::replace(target, |output| {
        Ok(std::io::copy(&mut fs::File::open(source)?, output).map(drop)?)
    })
}

fn write(
    draft: &Draft,
    dataset: &Path,
    sources: &[(&Path, &StoredSolves)],
    manifest: &mut Manifest,
) -> Result<()> {
    copy(dataset, &draft.path().join(DATASET))?;
    rows::write_in_order(sources, manifest, draft)?;
    manifest.rows_checksum = Some(rows::checksum(draft.path(), manifest)?);
    manifest.write_first(draft.path())
}
