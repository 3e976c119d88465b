//! `prunelab count`: counts the positions at each distance from the goal.

use anyhow::{Context, Result};
use clap::Args;

use super::status::Status;
use super::terminal::print;
use super::values::VariantArgs;
use crate::domain::Registry;

#[derive(Args)]
pub struct CountArgs {
    /// The puzzle: a name, or a definition's file
    puzzle: String,
    /// The last distance to count [default: go on until no position is left]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Which turns count as one move [default: qtm for the cube, htm for a definition]
    #[arg(long, ignore_case = true)]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
}

impl CountArgs {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let metric = self.metric.as_deref().unwrap_or_default();
        let puzzle = registry.open(&self.puzzle, metric, self.variant.request())?;
        let count = puzzle.count.with_context(|| {
            format!(
                "the positions of {} cannot be counted: counting walks back from the goal, which \
                 needs moves that can be undone and a goal whose positions can be listed",
                puzzle.name
            )
        })?;
        let mut distance = 0;
        let mut printed = Ok(());
        count(self.depth, memory, &mut |positions| {
            let header = if distance == 0 { "distance,positions\n" } else { "" };
            if printed.is_ok() {
                printed = print(format_args!("{header}{distance},{positions}\n"));
            }
            distance += 1;
        })?;
        printed.map(|()| Status::Done)
    }
}
