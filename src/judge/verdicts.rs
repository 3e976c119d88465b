//! The verdicts of a finished run, gathered by their reason.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use indicatif::HumanCount;

use super::referee::kind;
use crate::records::{results, run_files};
use crate::wording::{counted, plain_table};

struct Group {
    count: u64,
    first_id: String,
    first_reason: String,
}

#[derive(Default)]
pub struct Verdicts {
    /// By whether they are rejections, their outcome and the kind of their reason.
    groups: BTreeMap<(bool, &'static str, String), Group>,
    longest_cpu_ns: u64,
    peak_memory_bytes: Option<u64>,
}

impl Verdicts {
    /// Of the rows of this config, and so not of rule sets that ran beside it.
    pub fn read(folder: &Path, config: &str) -> Result<Self> {
        let mut verdicts = Self::default();
        results::read(&folder.join(run_files::RESULTS), |row| {
            if row.config == config {
                let key =
                    (!row.outcome.is_answer(), row.outcome.name(), kind::of(row.reason).to_owned());
                let first = || Group {
                    count: 0,
                    first_id: row.id.to_owned(),
                    first_reason: row.reason.to_owned(),
                };
                verdicts.groups.entry(key).or_insert_with(first).count += 1;
                verdicts.longest_cpu_ns = verdicts.longest_cpu_ns.max(row.cpu_ns);
                verdicts.peak_memory_bytes = verdicts.peak_memory_bytes.max(row.peak_memory_bytes);
            }
            Ok(())
        })?;
        Ok(verdicts)
    }

    fn rejections(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|(key, _)| key.0).map(|(_, group)| group)
    }

    /// The first of each kind of rejection.
    pub fn reasons(&self) -> impl Iterator<Item = &str> {
        self.rejections().map(|group| group.first_reason.as_str())
    }

    /// The first instance that was rejected for each kind of reason.
    pub fn first_rejected(&self) -> impl Iterator<Item = &str> {
        self.rejections().map(|group| group.first_id.as_str())
    }
}

impl Display for Verdicts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let rows = self.groups.iter().map(|((_, outcome, kind), group)| {
            vec![outcome.to_string(), kind.clone(), HumanCount(group.count).to_string()]
        });
        writeln!(f, "\n{}", plain_table(&["Verdict", "Reason", "Solves"], 2, rows.collect()))?;
        for Group { first_id, first_reason, .. } in self.rejections() {
            writeln!(f, "{first_id}: {first_reason}")?;
        }
        if self.groups.keys().any(|key| key.2 == kind::GAVE_UP) {
            writeln!(
                f,
                "The format allows -1 for deep cubes. To ask for their solutions, add --limit."
            )?;
        }
        if let Some(bytes) = self.peak_memory_bytes {
            let cpu = Duration::from_nanos(self.longest_cpu_ns);
            writeln!(f, "At most {cpu:.1?} of CPU time and {} of memory.", ByteSize(bytes))?;
        }
        let solves = counted(self.groups.values().map(|group| group.count).sum::<u64>(), "solve");
        match self.rejections().map(|group| group.count).sum() {
            0 => writeln!(f, "Accepted in {solves}."),
            rejected => writeln!(f, "REJECTED in {} of {solves}.", HumanCount(rejected)),
        }
    }
}
