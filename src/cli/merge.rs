use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use crate::run;

#[derive(Args)]
pub struct Merge {
    /// All shards, in any order: the folders of `run` or `judge`, or the files of `generate`
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// The run's folder, or the dataset, to write
    #[arg(short, long, value_name = "DIR|FILE")]
    output: PathBuf,
    /// Leave a run's reports to a later `prunelab report`
    #[arg(long)]
    no_report: bool,
}

impl Merge {
    pub fn execute(self) -> Result<Status> {
        let ending = run::merge(&self.shards, &self.output)?;
        super::run::conclude(&ending, &self.output, !self.no_report)
    }
}
