use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::signals::stop_flag;
use super::status::Status;
use super::terminal::print;
use crate::drawing::Drawing;
use crate::progress::note;
use crate::records::run_files::PAGE;
use crate::{puzzles, report, run};

#[derive(Args)]
pub struct Report {
    /// A run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Report {
    pub fn execute(self) -> Result<Status> {
        run::check_stored(&self.folder)?;
        write(&self.folder).map(|()| Status::Done)
    }
}

/// Writes a folder's reports, and prints their summary.
pub fn write(folder: &Path) -> Result<()> {
    print(report::write(folder, draw, stop_flag())?)?;
    note(format_args!("The full report is {}", folder.join(PAGE).display()));
    Ok(())
}

pub fn draw(puzzle: &str, metric: &str, state: &str) -> Option<Drawing> {
    let puzzle = puzzles::find(puzzle, metric).ok()?;
    Some(puzzle.draw(&puzzle.parse_state(state).ok()?))
}
