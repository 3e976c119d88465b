//! prunelab shows what each pruning rule of a search is worth.

mod audit;
mod cli;
mod dataset;
mod format;
mod judge;
mod puzzles;
mod report;
mod run;
mod search;
mod simd;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let ended = if judge::launcher::is_this_process() {
        judge::launcher::serve().map(|()| cli::Status::Done)
    } else {
        cli::Cli::parse().execute()
    };
    let status = ended.unwrap_or_else(|error| {
        terminal::note(format_args!("error: {error:#}"));
        cli::Status::BadInput
    });
    ExitCode::from(status as u8)
}
