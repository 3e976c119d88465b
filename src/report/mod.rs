//! Turning a run's `results.csv` into `summary.csv` and a table. Nothing here knows a puzzle.

mod numbers;
mod ratio;
mod statistics;
mod study;
mod summary;
mod text;

use std::path::Path;

use anyhow::Result;

use crate::format::manifest::Manifest;
use crate::format::{output, run_files};
use study::Study;

/// Writes the folder's reports, and returns the text for the terminal.
pub fn write(folder: &Path) -> Result<String> {
    let manifest = Manifest::read(folder)?;
    let study = Study::read(&folder.join(run_files::RESULTS))?;
    output::replace(&folder.join(run_files::SUMMARY), |file| summary::write(&study, file))?;
    Ok(text::render(&study, manifest.as_ref()))
}
