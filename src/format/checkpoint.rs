//! The file in which `generate` and `label` keep their finished steps, and a shard of `generate`.
//!
//! It is JSON Lines: a [`Header`], then `[stage, key, value]` for each step, in any order. A shard
//! ends with `["end", number of steps, null]`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::dataset::Claim;
use super::manifest::{Machine, SEARCH_SIGNATURE};

const FORMAT_VERSION: u32 = 1;
pub const END: &str = "end";
/// How every header starts.
const OPENING: &str = r#"{"prunelab_checkpoint":"#;
/// No line of ours comes near this.
const LONGEST_LINE: u64 = 1 << 22;

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    #[serde(rename = "prunelab_checkpoint")]
    format_version: u32,
    program_version: String,
    search_signature: String,
    /// All that decides the output, by name.
    pub options: Map<String, Value>,
    pub machine: Machine,
}

impl Header {
    pub fn new(options: Map<String, Value>, machine: Machine) -> Self {
        let program_version = env!("CARGO_PKG_VERSION").to_owned();
        let search_signature = SEARCH_SIGNATURE.to_owned();
        Self { format_version: FORMAT_VERSION, program_version, search_signature, options, machine }
    }

    /// How it differs from `other` in what decides the output, the shard aside: a line each.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let aspects = |header: &Self| {
            let mut aspects = header.options.clone();
            aspects.insert("program version".into(), header.program_version.clone().into());
            aspects.insert("search behavior".into(), header.search_signature.clone().into());
            aspects
        };
        let text = |value: Option<&Value>| match value {
            None | Some(Value::Null) => "none".to_owned(),
            Some(Value::String(text)) => text.clone(),
            Some(value) => value.to_string(),
        };
        let (own, others) = (aspects(self), aspects(other));
        let line = |(name, value): (&String, &Value)| {
            let (own, other) = (text(Some(value)), text(others.get(name)));
            (own != other).then(|| format!("the {}: {own}, not {other}", name.replace('_', "-")))
        };
        own.iter().filter_map(line).collect()
    }
}

/// Values by stage and key, still as JSON.
pub type Steps = HashMap<String, HashMap<u64, Box<RawValue>>>;

/// A checkpoint up to its last line end.
pub struct Reader<'a> {
    path: &'a Path,
    input: BufReader<&'a File>,
    line: Vec<u8>,
    /// Of the whole lines so far.
    pub lines: u64,
    pub bytes: u64,
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a Path, file: &'a File) -> Self {
        Self { path, input: BufReader::new(file), line: Vec::new(), lines: 0, bytes: 0 }
    }

    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        let read = (&mut self.input).take(LONGEST_LINE).read_until(b'\n', &mut self.line);
        read.with_context(|| format!("cannot read {}", self.path.display()))?;
        let is_whole = self.line.ends_with(b"\n");
        if is_whole {
            (self.lines, self.bytes) = (self.lines + 1, self.bytes + self.line.len() as u64);
        }
        Ok(is_whole)
    }

    fn damaged(&self) -> String {
        format!("{}, line {} is damaged", self.path.display(), self.lines)
    }

    /// `None` if the file ends within it.
    pub fn header(&mut self) -> Result<Option<Header>> {
        let (is_whole, name) = (self.advance()?, self.path.display());
        ensure!(
            self.line.iter().zip(OPENING.bytes()).all(|(&found, wanted)| found == wanted),
            "{name} is neither a checkpoint nor a shard from `generate --shard`"
        );
        if !is_whole {
            return Ok(None);
        }
        let header: Header = serde_json::from_slice(&self.line).with_context(|| self.damaged())?;
        ensure!(header.format_version <= FORMAT_VERSION, "{name} needs a newer prunelab");
        Ok(Some(header))
    }

    /// Adds the steps after the header. Returns whether they end as a whole shard does; that last
    /// line is not counted.
    pub fn steps(&mut self, steps: &mut Steps) -> Result<bool> {
        while self.advance()? {
            let (stage, key, value): (&str, u64, Box<RawValue>) =
                serde_json::from_slice(&self.line).with_context(|| self.damaged())?;
            if stage == END {
                (self.lines, self.bytes) = (self.lines - 1, self.bytes - self.line.len() as u64);
                return Ok(key == self.lines - 1);
            }
            steps.entry(stage.to_owned()).or_default().insert(key, value);
        }
        Ok(false)
    }
}

/// How a [`Claim`] is kept: `{"exact":5}`, `"unsolvable"`.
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
