use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::signals::stop_flag;
use super::status::Status;
use super::terminal::print;
use crate::domain::Registry;
use crate::progress::note;
use crate::records::run_files::PAGE;
use crate::{report, run};

#[derive(Args)]
pub struct Report {
    /// A run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Report {
    pub fn execute(self, registry: &'static Registry) -> Result<Status> {
        run::check_stored(registry, &self.folder)?;
        write(registry, &self.folder).map(|()| Status::Done)
    }
}

/// Writes a folder's reports, and prints their summary.
pub fn write(registry: &Registry, folder: &Path) -> Result<()> {
    print(write_files(registry, folder)?)?;
    note(format_args!("The full report is {}", folder.join(PAGE).display()));
    Ok(())
}

/// Returns the summary.
pub fn write_files(registry: &Registry, folder: &Path) -> Result<String> {
    let draw = |puzzle: &str, metric: &str, state: &str| {
        let puzzle = registry.find(puzzle, metric).ok()?;
        let state = puzzle.model.parse_state(state).ok()?;
        Some(puzzle.draw.map(|draw| draw(&state)).unwrap_or_default())
    };
    report::write(folder, &draw, stop_flag())
}
