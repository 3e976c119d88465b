//! `prunelab report`: builds the reports from the results of one or more runs.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::signals::stop_flag;
use super::status::Status;
use super::terminal::print;
use crate::domain::Registry;
use crate::progress::note;
use crate::records::run_files::PAGE;
use crate::report::{self, Summary};
use crate::run;

const MOST_RUNS: usize = 32;

#[derive(Args)]
pub struct ReportArgs {
    /// A run's folder, or the folders of several runs of one dataset to show side by side
    #[arg(value_name = "DIR", required = true, num_args = 1..=MOST_RUNS)]
    folders: Vec<PathBuf>,
    /// The folder for the report; required for several runs [default: the run's folder]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl ReportArgs {
    pub fn execute(self, registry: &'static Registry) -> Result<Status> {
        let folders = Vec::from_iter(self.folders.iter().map(PathBuf::as_path));
        ensure!(
            folders.len() == 1 || self.output.is_some(),
            "a report on several runs needs a folder of its own: add -o DIR"
        );
        folders.iter().try_for_each(|folder| run::check_stored(registry, folder))?;
        write(registry, &folders, self.output.as_deref().unwrap_or(folders[0]))
            .map(|()| Status::Done)
    }
}

/// Writes the reports on these runs, and prints their summary. In a terminal, a long summary is
/// printed without its details, which would scroll the main result off the screen.
pub fn write(registry: &Registry, runs: &[&Path], folder: &Path) -> Result<()> {
    let Summary { answer, rest } = write_files(registry, runs, folder)?;
    let fills_screen = stdout().is_terminal() && answer.lines().count() > 12;
    print(if fills_screen { answer } else { answer + &rest })?;
    note(format_args!("The full report is {}", folder.join(PAGE).display()));
    Ok(())
}

/// Writes the reports on these runs, and returns their summary without printing it.
pub fn write_files(registry: &Registry, runs: &[&Path], folder: &Path) -> Result<Summary> {
    let draw = |puzzle: &str, metric: &str, variant: &_, state: &str| {
        let restore = |run| registry.restore(puzzle, metric, variant, Some(run)).ok();
        let puzzle = runs.iter().copied().find_map(restore)?;
        let state = puzzle.model.parse_state(state).ok()?;
        Some(puzzle.draw.map(|draw| draw(&state)).unwrap_or_default())
    };
    report::write(runs, folder, &draw, stop_flag())
}
