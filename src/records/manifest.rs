//! `run.json`: what was run, on what, and how.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::run_files;
use super::shard::Shard;
use crate::store::file;

/// Version 1 has no `label` in `results.csv`.
pub const FORMAT_VERSION: u32 = 2;
/// A hash of the code of the searches, rules, tables and generators, from `build.rs`.
pub const SEARCH_SIGNATURE: &str = env!("SEARCH_SIGNATURE");
/// How the program was compiled.
pub const BUILD: &str = env!("BUILD");

/// To the nanosecond, as limits are kept: 1.14, and never 1.1400000000000001.
pub fn rounded(seconds: f64) -> f64 {
    (seconds * 1e9).round() / 1e9
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program_version: String,
    #[serde(default)]
    pub search_signature: String,
    /// Of the program, if it adds code of its own to a puzzle of the run.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub outside_signature: String,
    #[serde(default)]
    pub build: String,
    pub command_line: Vec<String>,
    /// Of the folder's `dataset.csv`.
    pub dataset_sha256: String,
    /// A shard keeps the whole dataset, but counts only its own instances and solves.
    pub shard: Option<Shard>,
    pub instances: u64,
    pub processor: String,
    /// `avx2+bmi2`, `neon` or `portable`.
    pub instructions: String,
    pub threads: usize,
    pub repeats: u32,
    pub node_limit: Option<u64>,
    pub time_limit_seconds: Option<f64>,
    pub memory_bytes: u64,
    pub tables: Vec<TableSetUp>,
    pub puzzles: Vec<PuzzlePlan>,
    /// The rows that `results.csv` has when the run is finished.
    pub solves: u64,
    /// The same for `estimates.csv`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimates: u64,
    pub finished: bool,
    /// Of `cuts.csv`, `results.csv` and `estimates.csv`, once the run is finished.
    #[serde(default)]
    pub rows_checksum: Option<String>,
    pub wall_seconds: f64,
    /// Where the solves were timed: more than one after a merge, or a move to another machine.
    #[serde(default)]
    pub machines: Vec<Machine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub shard: Option<Shard>,
    /// Recorded for shards only.
    pub host: Option<String>,
    pub processor: String,
    pub instructions: String,
    pub threads: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableSetUp {
    pub name: String,
    pub bytes: u64,
    /// Wall time, charged to no solve.
    #[serde(rename = "setup_seconds")]
    pub seconds: f64,
    pub source: TableSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TableSource {
    Built,
    Cache,
}

/// The rules and sets of one puzzle and metric, so that a report need not know the puzzle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PuzzlePlan {
    pub puzzle: String,
    pub metric: String,
    pub goal: String,
    pub rules: Vec<RuleEntry>,
    pub sets: Vec<SetEntry>,
    /// If instances are dealt different sets in turn: each hand's places in `sets`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hands: Vec<Vec<usize>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimated: Vec<SetEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unestimated: Vec<Unestimated>,
    /// They lead through the estimated sets, if there are any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub orders: Option<Orders>,
}

/// A rule of which estimates say nothing, and the two searched sets that show its worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unestimated {
    pub rule: String,
    /// If not, it only orders the search.
    pub has_memory: bool,
    pub with: String,
    pub without: String,
}

/// The orders in which a Shapley plan switches rules on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    /// The rules that are always on.
    pub kept: Vec<String>,
    /// Independent blocks of orders. An order is names with spaces between them.
    pub blocks: Vec<Vec<String>>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleEntry {
    pub name: String,
    pub guarantee: String,
    pub help: String,
    /// A table that it shares with other rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_orders: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SettingEntry {
    pub name: String,
    pub text: String,
    /// In bytes or moves.
    pub value: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetEntry {
    pub name: String,
    /// The set that it stands for, if its name adds settings or leaves out a rule with memory.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Vec<SettingEntry>,
    pub rules: Vec<String>,
    pub sound: bool,
    /// Whether this is an outside solver and no rule set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solver: bool,
    /// The command line, if this is an outside program and no rule set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Vec<String>>,
}

impl Manifest {
    /// `None` if the folder has no manifest, or an empty one and no other.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u32,
        }
        let paths = [run_files::MANIFEST, run_files::FIRST_MANIFEST].map(|name| folder.join(name));
        let mut sizes = paths.iter().map_while(|path| Some((path, path.metadata().ok()?.len())));
        let Some((path, _)) = sizes.find(|&(_, size)| size > 0) else { return Ok(None) };
        let read = || {
            let bytes = std::fs::read(path)?;
            let Version { format_version } = serde_json::from_slice(&bytes)?;
            ensure!(
                format_version <= FORMAT_VERSION,
                "format {format_version} needs a newer prunelab"
            );
            Ok(Some(serde_json::from_slice(&bytes)?))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Writes a new folder's manifest, and the copy that stands in for it.
    pub fn write_first(&self, folder: &Path) -> Result<()> {
        let names = [run_files::FIRST_MANIFEST, run_files::MANIFEST];
        names.iter().try_for_each(|name| self.write(&folder.join(name)))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        file::replace(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            Ok(writeln!(file)?)
        })
    }
}
