//! The format of the checkpoint in which `generate` and `label` save their finished steps. A shard
//! of `generate` has the same format.
//!
//! It is JSON Lines: a [`Header`], then `[stage, key, value, checksum]` for each step, in any
//! order. A shard ends with `["end", number of steps, null, checksum]`. Each checksum also covers
//! the header. Version 1 has no checksums.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::dataset::Claim;
use super::manifest::{Machine, SEARCH_SIGNATURE, rounded};
use super::variant;

const FORMAT_VERSION: u32 = 2;
/// The version of a job on a variant, which a release without variants must refuse.
const VERSION_WITH_VARIANTS: u32 = 3;
/// The stage of a shard's last line.
pub const END: &str = "end";
const OUTSIDE_CODE: &str = "outside code";
/// How every header starts.
const OPENING: &str = r#"{"prunelab_checkpoint":"#;
/// The longest line that is read. The lines that prunelab writes are far shorter.
const LONGEST_LINE: u16 = u16::MAX;

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    #[serde(rename = "prunelab_checkpoint")]
    format_version: u32,
    program_version: String,
    search_signature: String,
    /// Every option that affects the output, by name. The program's version is not among them,
    /// since a seed gives the same bytes in every release.
    pub options: Map<String, Value>,
    pub machine: Machine,
}

impl Header {
    pub fn new(options: Map<String, Value>, machine: Machine) -> Self {
        let program_version = env!("CARGO_PKG_VERSION").to_owned();
        let search_signature = SEARCH_SIGNATURE.to_owned();
        let has_variant = options.contains_key(variant::COLUMN);
        let format_version = if has_variant { VERSION_WITH_VARIANTS } else { FORMAT_VERSION };
        Self { format_version, program_version, search_signature, options, machine }
    }

    /// Adds the signature of the program's user-defined code to the options, unless it is empty.
    pub fn with_outside_code(
        mut options: Map<String, Value>,
        signature: &str,
    ) -> Map<String, Value> {
        options.remove(OUTSIDE_CODE);
        if !signature.is_empty() {
            options.insert(OUTSIDE_CODE.to_owned(), signature.into());
        }
        options
    }

    /// Describes each option that differs from `other`, in one line each.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let text = |value: Option<&Value>| match value {
            None | Some(Value::Null | Value::Bool(false)) => "none".to_owned(),
            Some(Value::String(text)) => text.clone(),
            Some(value) if value.is_f64() => value.as_f64().map_or(0.0, rounded).to_string(),
            Some(value) => value.to_string(),
        };
        let added = other.options.keys().filter(|name| !self.options.contains_key(*name));
        let mut lines = Vec::new();
        for name in self.options.keys().chain(added) {
            let ours = text(self.options.get(name));
            let theirs = text(other.options.get(name));
            if ours != theirs {
                lines.push(format!("the {}: {ours}, not {theirs}", name.replace('_', "-")));
            }
        }
        lines
    }
}

/// Identifies a step within a job.
#[derive(Clone, Copy)]
pub struct StepId<'a> {
    /// The kind of work, such as `label`.
    pub stage: &'a str,
    /// Which step of that stage it is, such as the index of a row.
    pub key: u64,
}

/// The hash of a file's header. It seeds the checksum of every step, so that an edit of either the
/// header or a step is detected.
#[derive(Clone, Copy)]
pub struct HeaderHash(u64);

impl HeaderHash {
    pub fn of(header_line: &[u8]) -> Self {
        Self(xxh3_64(header_line))
    }

    fn checksum(self, stage: &str, key: u64, value: &RawValue) -> String {
        let seed = xxh3_64_with_seed(stage.as_bytes(), self.0) ^ key;
        format!("{:016x}", xxh3_64_with_seed(value.get().as_bytes(), seed))
    }

    /// Appends the line of a step, with its checksum.
    pub fn write_step(self, id: StepId, value: impl Serialize, line: &mut Vec<u8>) {
        let StepId { stage, key } = id;
        let value = serde_json::value::to_raw_value(&value).expect("plain data");
        let step = (stage, key, &value, self.checksum(stage, key, &value));
        serde_json::to_writer(&mut *line, &step).expect("plain data");
        let _ = writeln!(line);
    }
}

/// A step's line: its stage, key, value and checksum.
#[derive(Deserialize)]
struct StepLine<'a>(&'a str, u64, #[serde(borrow)] &'a RawValue, #[serde(default)] Option<&'a str>);

/// What a checkpoint file holds, up to its last complete step.
pub struct FileSummary {
    pub header: Header,
    pub header_hash: HeaderHash,
    /// The length of the header and the complete steps.
    pub bytes: u64,
    pub steps: u64,
    /// Whether the steps are followed by the last line of a complete shard.
    pub is_ended: bool,
}

/// Where the line of a step lies.
struct StepLocation {
    key: u64,
    /// The line's start in the upper 48 bits, and its length in the lower 16. The start counts
    /// through all files, as if they were joined end to end.
    span: u64,
}

struct StepFile {
    path: PathBuf,
    file: File,
    /// The bytes that it would take if all files were joined end to end.
    bytes: Range<u64>,
}

/// An index of the steps in one or more files. The steps stay on disk, since there may be millions.
#[derive(Default)]
pub struct StepIndex {
    files: Vec<StepFile>,
    by_stage: HashMap<String, Vec<StepLocation>>,
}

impl StepIndex {
    /// Adds a file's steps to the index. `is_wanted` is given the header, and whether anything
    /// follows it. Returns `None` if it declines the file, or if the file ends within its header.
    pub fn add(
        &mut self,
        path: &Path,
        file: &File,
        is_wanted: &dyn Fn(&Header, bool) -> Result<bool>,
    ) -> Result<Option<FileSummary>> {
        let name = path.display();
        let mut input = BufReader::new(file);
        let mut line = Vec::new();
        let mut advance = |line: &mut Vec<u8>| {
            line.clear();
            let read = (&mut input).take(LONGEST_LINE.into()).read_until(b'\n', line);
            read.map(|_| line.ends_with(b"\n")).with_context(|| format!("cannot read {name}"))
        };
        let is_whole = advance(&mut line)?;
        ensure!(
            line.iter().zip(OPENING.bytes()).all(|(&found, wanted)| found == wanted),
            "{name} is neither a checkpoint nor a shard from `generate --shard`"
        );
        if !is_whole {
            return Ok(None);
        }
        let header: Header = serde_json::from_slice(&line).with_context(|| damaged(path, 1))?;
        ensure!(header.format_version <= VERSION_WITH_VARIANTS, "{name} needs a newer prunelab");
        let header_hash = HeaderHash::of(&line);
        let bytes = line.len() as u64;
        if !is_wanted(&header, file.metadata()?.len() > bytes)? {
            return Ok(None);
        }

        let mut summary = FileSummary { header, header_hash, bytes, steps: 0, is_ended: false };
        let start = self.files.last().map_or(0, |last| last.bytes.end);
        while advance(&mut line)? {
            let number = summary.steps + 2;
            let StepLine(stage, key, value, checksum) =
                serde_json::from_slice(&line).with_context(|| damaged(path, number))?;
            let is_intact = match checksum {
                Some(checksum) => checksum == header_hash.checksum(stage, key, value),
                None => summary.header.format_version == 1,
            };
            ensure!(is_intact, "{}: its checksum is wrong", damaged(path, number));
            if stage == END {
                summary.is_ended = key == summary.steps;
                break;
            }
            let span = (start + summary.bytes) << u16::BITS | line.len() as u64;
            self.by_stage.entry(stage.to_owned()).or_default().push(StepLocation { key, span });
            summary.bytes += line.len() as u64;
            summary.steps += 1;
        }
        self.files.push(StepFile {
            path: path.to_owned(),
            file: file.try_clone()?,
            bytes: start..start + summary.bytes,
        });
        Ok(Some(summary))
    }

    /// Sorts the index for [`Self::get`]. Call it after the last file has been added.
    pub fn sorted(mut self) -> Self {
        for locations in self.by_stage.values_mut() {
            locations.sort_unstable_by_key(|location| (location.key, location.span));
        }
        self
    }

    /// Reads a step and passes its value to `load`, along with whether the step has a checksum.
    /// Returns `None` if there is no such step.
    pub fn get<Stored: DeserializeOwned, T>(
        &self,
        id: StepId,
        load: impl FnOnce(Stored, bool) -> Result<T>,
    ) -> Option<Result<T>> {
        let locations = self.by_stage.get(id.stage)?;
        let location =
            locations.get(locations.partition_point(|location| location.key < id.key))?;
        if location.key != id.key {
            return None;
        }
        let start = location.span >> u16::BITS;
        let length = location.span as u16;
        let file_index = self.files.partition_point(|file| file.bytes.end <= start);
        let StepFile { path, file, bytes } = &self.files[file_index];
        let offset = start - bytes.start;
        let read = || {
            let mut line = vec![0; length.into()];
            file.read_exact_at(&mut line, offset)?;
            let StepLine(.., value, checksum) = serde_json::from_slice(&line)?;
            load(serde_json::from_str(value.get())?, checksum.is_some())
        };
        Some(read().map_err(|error: anyhow::Error| match error.downcast() {
            Ok(CheckFailed(cause)) => cause,
            Err(error) => error.context(damaged(path, line_at(path, offset))),
        }))
    }
}

/// An error that kept a stored step from being checked, such as a lack of memory. It must not be
/// reported as damage to the checkpoint.
#[derive(Debug)]
pub struct CheckFailed(pub anyhow::Error);

impl std::fmt::Display for CheckFailed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for CheckFailed {}

/// The number of the line that starts at the byte `offset`.
fn line_at(path: &Path, offset: u64) -> u64 {
    let above = File::open(path).map(|file| BufReader::new(file.take(offset)).split(b'\n'));
    above.map_or(0, |lines| lines.map_while(Result::ok).count() as u64) + 1
}

fn damaged(path: &Path, line: u64) -> String {
    format!(
        "{}, line {line} is damaged or edited (remove the file, and make it again)",
        path.display()
    )
}

/// A [`Claim`] as a checkpoint stores it, such as `{"exact":5}` or `"unsolvable"`.
#[derive(Serialize, Deserialize)]
pub struct StoredClaim(#[serde(with = "ClaimNames")] pub Claim);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Claim", rename_all = "kebab-case")]
enum ClaimNames {
    Unlabeled(Option<u32>),
    Exact(u32),
    UpperBound(u32),
    Unsolvable,
}
