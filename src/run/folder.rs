//! Starting a run's folder: its copy of the dataset, and its manifest.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use sha2::{Digest, Sha256};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::plan::Lineup;
use super::{Job, Settings};
use crate::dataset;
use crate::format::manifest::{FORMAT_VERSION, Manifest, PuzzlePlan, RuleEntry, SetEntry};
use crate::format::output::{self, NewFile};
use crate::format::run_files::{CUTS, DATASET, MANIFEST, RESULTS, SUMMARY};
use crate::search::Guarantee;
use crate::simd;

/// Fails if a run there would overwrite something, or could not be written.
pub fn check_free(folder: &Path) -> Result<()> {
    ensure!(!folder.is_file(), "{} is a file; name a folder", folder.display());
    if let Some(name) =
        [MANIFEST, RESULTS, CUTS, SUMMARY].into_iter().find(|name| folder.join(name).exists())
    {
        bail!("{} already holds a run (it has {name}); choose another folder", folder.display());
    }
    NewFile::check(&folder.join(RESULTS), false).map(drop)
}

pub fn create(folder: &Path, jobs: &[Job], settings: Settings, solves: u64) -> Result<Manifest> {
    check_free(folder)?;
    let mut text = Vec::new();
    dataset::write(&mut text, jobs.iter().map(|job| job.instance))?;
    let path = folder.join(DATASET);
    if path.exists() {
        ensure!(
            std::fs::read(&path)? == text,
            "{} would be overwritten; choose another folder",
            path.display()
        );
    } else {
        output::replace(&path, |file| Ok(file.write_all(&text)?))?;
    }

    let manifest = Manifest {
        format_version: FORMAT_VERSION,
        program_version: env!("CARGO_PKG_VERSION").to_owned(),
        command_line: command_line(),
        dataset_sha256: hex::encode(Sha256::digest(&text)),
        instances: jobs.len() as u64,
        processor: processor(),
        instructions: simd::Path::best().name().to_owned(),
        threads: rayon::current_num_threads(),
        repeats: settings.repeats,
        node_limit: settings.node_limit,
        time_limit_seconds: settings.time_limit.map(|limit| limit.as_secs_f64()),
        memory_bytes: settings.memory,
        tables: Vec::new(),
        puzzles: puzzle_plans(jobs),
        solves,
        finished: false,
        wall_seconds: 0.0,
    };
    manifest.write(folder)?;
    Ok(manifest)
}

/// Without the path to the program, which would tell others only where it was installed.
fn command_line() -> Vec<String> {
    let arguments =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    std::iter::once("prunelab".to_owned()).chain(arguments).collect()
}

fn processor() -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand =
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    brand.unwrap_or(std::env::consts::ARCH).to_owned()
}

/// One entry for each puzzle and metric, with the sets of its first lineup. A later lineup of the
/// same puzzle holds no others.
fn puzzle_plans(jobs: &[Job]) -> Vec<PuzzlePlan> {
    let mut lineups: Vec<&Lineup> = Vec::new();
    for job in jobs {
        if !lineups.iter().any(|lineup| lineup.puzzle == job.lineup.puzzle) {
            lineups.push(job.lineup);
        }
    }
    let plan = |Lineup { puzzle, book, configs }: &Lineup| PuzzlePlan {
        puzzle: puzzle.name().to_owned(),
        metric: puzzle.metric().unwrap_or_default().to_owned(),
        goal: book.goal.name().to_owned(),
        rules: (book.usable().iter().map(|place| &book.rules[place]))
            .map(|rule| RuleEntry {
                name: rule.name.to_owned(),
                guarantee: rule.guarantee(book.goal).name().to_owned(),
                help: rule.help.to_owned(),
            })
            .collect(),
        sets: (configs.iter())
            .map(|config| SetEntry {
                name: config.name.clone(),
                rules: book.names(config.rules).map(str::to_owned).collect(),
                sound: config.guarantee != Guarantee::Unsound,
            })
            .collect(),
    };
    lineups.into_iter().map(plan).collect()
}
