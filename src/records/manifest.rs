//! `run.json`, the manifest of a run: what was run, on which machine, and with which settings.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::run_files;
use super::shard::Shard;
use super::variant::StoredVariant;
use crate::store::file;

/// Version 1 has no `label` in `results.csv`. Versions 1 and 2 have no variants, and lack the columns
/// `expanded` and `stored`.
pub const FORMAT_VERSION: u32 = 3;
/// A hash of the code of the searches, rules, tables and generators, from `build.rs`.
pub const SEARCH_SIGNATURE: &str = env!("SEARCH_SIGNATURE");
/// How the program was compiled.
pub const BUILD: &str = env!("BUILD");

/// Rounds to the nanosecond, the precision of time limits, so that 1.14 is not shown as
/// 1.1400000000000001.
pub fn rounded(seconds: f64) -> f64 {
    (seconds * 1e9).round() / 1e9
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program_version: String,
    #[serde(default)]
    pub search_signature: String,
    /// The signature of a program that adds user-defined code to one of the run's puzzles, or
    /// empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub outside_signature: String,
    #[serde(default)]
    pub build: String,
    pub command_line: Vec<String>,
    /// The SHA-256 of the folder's `dataset.csv`.
    pub dataset_sha256: String,
    /// A shard keeps the whole dataset, but counts only its own instances and solves.
    pub shard: Option<Shard>,
    pub instances: u64,
    pub processor: String,
    /// `avx2+bmi2`, `avx2` (which avoids `pext`), `neon` or `portable`.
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
    /// The rows that `estimates.csv` has when the run is finished.
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimates: u64,
    pub finished: bool,
    /// The checksum of `cuts.csv`, `results.csv` and `estimates.csv`, once the run is finished.
    #[serde(default)]
    pub rows_checksum: Option<String>,
    pub wall_seconds: f64,
    /// The machines that timed the solves. There are several after a merge, or after a run was
    /// resumed on another machine.
    #[serde(default)]
    pub machines: Vec<Machine>,
    /// The finished runs in this run's subfolders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follow_ups: Vec<FollowUpEntry>,
}

/// The purpose of a follow-up: a further run that belongs to this one, but has other instances or
/// sets that depend on measured times. Keeping it in a subfolder leaves `results.csv` as planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FollowUpKind {
    /// Ranks the rules by real searches, beside a ranking by estimates.
    Searched,
    /// Finds the set of rules that takes the least time.
    Fastest,
}

impl FollowUpKind {
    pub const ALL: [Self; 2] = [Self::Searched, Self::Fastest];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Searched => "searched",
            Self::Fastest => "fastest",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FollowUpEntry {
    pub kind: FollowUpKind,
    /// The wrong answers of its sound sets.
    pub failed_checks: u64,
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

/// How one lookup table was built or loaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableSetUp {
    pub name: String,
    pub bytes: u64,
    /// The wall time that this took. It is not counted in any solve's time.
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

/// The rules and rule sets of one puzzle and metric. With these, a report needs no knowledge of the
/// puzzle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PuzzlePlan {
    pub puzzle: String,
    pub metric: String,
    #[serde(rename = "puzzle_variant", default, skip_serializing_if = "is_default")]
    pub variant: StoredVariant,
    pub goal: String,
    pub rules: Vec<RuleEntry>,
    pub sets: Vec<SetEntry>,
    /// Groups of indices into `sets`. Instances are assigned to the groups in turn, and each is
    /// searched with its group's sets only. If this is empty, every instance gets all sets.
    #[serde(rename = "hands", default, skip_serializing_if = "is_default")]
    pub set_groups: Vec<Vec<usize>>,
    /// The rule sets whose node counts are estimated instead of searched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimated: Vec<SetEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unestimated: Vec<Unestimated>,
    /// The orders of a Shapley plan. Their steps are estimated sets if there are any, and searched
    /// sets otherwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub orders: Option<Orders>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fastest: Option<FastestPlan>,
}

impl PuzzlePlan {
    pub fn choice(&self) -> Option<&Choice> {
        self.fastest.as_ref()?.choice.as_ref()
    }
}

/// The rules among which `--plan fastest` chooses, and its choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FastestPlan {
    pub varied: Vec<String>,
    /// The rules that are always on.
    pub kept: Vec<String>,
    /// `None` until the trials have ended.
    pub choice: Option<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The set that was quickest in the trials.
    pub set: String,
    /// The number of instances in the trials. They have no rows in `results.csv`.
    pub instances: usize,
    pub sets_tried: usize,
    /// The sets that gave a wrong answer in a trial.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wrong_sets: Vec<String>,
}

/// A rule whose effect cannot be estimated, and the two searched sets that measure it instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unestimated {
    pub rule: String,
    /// Whether the rule is stateful, so that its cuts depend on what was searched before. Otherwise
    /// it only changes the order of the search.
    #[serde(rename = "has_memory")]
    pub is_stateful: bool,
    pub with: String,
    pub without: String,
}

/// The orders in which a Shapley plan switches rules on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    /// The rules that are always on.
    pub kept: Vec<String>,
    /// Independent blocks of orders. Each order is a list of rule names separated by spaces.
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
    /// The name of a table that this rule shares with others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_orders: bool,
    /// Whether the rule is part of the move pruning that any published solver has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub standard: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SettingEntry {
    pub name: String,
    pub text: String,
    /// `None` for a setting whose values are words.
    pub value: Option<Number>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetEntry {
    pub name: String,
    /// The set that this one is derived from, by adding settings or by leaving out a stateful rule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Vec<SettingEntry>,
    pub rules: Vec<String>,
    pub sound: bool,
    /// Whether the set is not sound only in that its solutions may be longer than the shortest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_length: bool,
    /// Whether the search is A* or beam search.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stores_positions: bool,
    /// Whether this entry is a user-defined solver instead of a rule set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solver: bool,
    /// The command line, if this entry is an outside program instead of a rule set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<Vec<String>>,
}

impl Manifest {
    /// Reads `run.json`, or its first copy if a disk fault has emptied it. Returns `None` if there
    /// is no `run.json`, or if it is empty and has no usable copy.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u32,
        }
        let size = |path: &Path| path.metadata().ok().map(|file| file.len());
        let mut path = folder.join(run_files::MANIFEST);
        if size(&path) == Some(0) {
            path = folder.join(run_files::FIRST_MANIFEST);
        }
        if matches!(size(&path), None | Some(0)) {
            return Ok(None);
        }
        let read = || {
            let bytes = std::fs::read(&path)?;
            let Version { format_version } = serde_json::from_slice(&bytes)?;
            ensure!(
                format_version <= FORMAT_VERSION,
                "format {format_version} needs a newer prunelab"
            );
            Ok(Some(serde_json::from_slice(&bytes)?))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The failed checks that have no row in this run's `results.csv`: those of its trials and its
    /// follow-ups.
    pub fn other_failed_checks(&self) -> u64 {
        let choices = self.puzzles.iter().filter_map(PuzzlePlan::choice);
        let in_trials: usize = choices.map(|choice| choice.wrong_sets.len()).sum();
        in_trials as u64 + self.follow_ups.iter().map(|run| run.failed_checks).sum::<u64>()
    }

    /// Writes the manifest of a new run, and its backup copy.
    pub fn write_first(&self, folder: &Path) -> Result<()> {
        self.write(&folder.join(run_files::FIRST_MANIFEST))?;
        self.write(&folder.join(run_files::MANIFEST))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        file::replace(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            Ok(writeln!(file)?)
        })
    }
}
