//! prunelab shows what each pruning rule of a search is worth.

mod audit;
mod cli;
mod dataset;
mod drawing;
mod input;
mod judge;
mod progress;
mod puzzles;
mod random;
mod records;
mod report;
mod run;
mod search;
mod simd;
mod store;
mod wording;

use std::panic;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    progress::observe(cli::terminal::Terminal::default());
    let ended = panic::catch_unwind(|| {
        if judge::launcher::is_this_process() {
            judge::launcher::serve().map(|()| cli::Status::Done)
        } else {
            cli::Cli::parse().execute()
        }
    });
    let ended = ended.unwrap_or_else(|cause| match cause.downcast::<search::memory::Shortage>() {
        Ok(shortage) => Err(anyhow::Error::msg(shortage.0)),
        Err(cause) => panic::resume_unwind(cause),
    });
    let status = ended.unwrap_or_else(|error| {
        if error.is::<store::Interrupted>() {
            return cli::Status::Interrupted;
        }
        progress::note(format_args!("error: {error:#}"));
        cli::Status::BadInput
    });
    ExitCode::from(status as u8)
}
