//! `prunelab merge`: joins the shards of a run, or of a generated dataset.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::signals::{exit_if_stopped, stop_flag};
use super::status::Status;
use crate::dataset::generate;
use crate::domain::Registry;
use crate::run;

#[derive(Args)]
pub struct MergeArgs {
    /// All the shards, in any order: folders from `run --shard` or `judge --shard`, or files from
    /// `generate --shard`
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// Where to write the result: a folder for a run, or a file for a dataset
    #[arg(short, long, value_name = "DIR|FILE")]
    output: PathBuf,
    /// Do not write a run's reports; `prunelab report` can write them later
    #[arg(long)]
    no_report: bool,
    /// Replace the dataset if it exists, and discard saved progress from a different command
    #[arg(long)]
    force: bool,
}

impl MergeArgs {
    pub fn execute(self, registry: &'static Registry) -> Result<Status> {
        if self.shards.iter().any(|shard| shard.is_file()) {
            ensure!(
                !self.shards.iter().any(|shard| shard.is_dir()),
                "the shards are both files and folders; merge a dataset's files, or a run's folders"
            );
            let (recipe, steps) = generate::read_recipe(registry, &self.shards)?;
            let output = &*self.output;
            let force = self.force;
            let shards = (&self.shards[..], steps);
            let job = generate::Generation {
                recipe,
                output,
                force,
                machine: run::this_machine(None),
                shards,
            };
            return job.execute(registry, exit_if_stopped).map(|()| Status::Done);
        }
        ensure!(!self.force, "--force replaces a dataset, but never a run; choose an empty folder");
        let ending = run::merge(registry, &self.shards, &self.output, stop_flag())?;
        super::run::conclude(
            registry,
            &ending,
            &self.output,
            super::run::Reports::unless(self.no_report),
        )
    }
}
