use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use crate::report;
use crate::terminal::print;

#[derive(Args)]
pub struct Report {
    /// A run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Report {
    pub fn execute(self) -> Result<Status> {
        print(report::write(&self.folder)?)?;
        Ok(Status::Done)
    }
}
