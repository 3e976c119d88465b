//! Talking to the user: results on standard output, everything else on standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Draws only when standard error is a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A reader that has gone away is no error: the work still counts, and so does its exit status.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn note(message: impl Display) {
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{message}"));
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn bar_with_template(template: &str, message: String, length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).expect("a valid template").progress_chars("=> ");
    let bar = ProgressBar::new(length).with_style(style).with_message(message);
    BARS.add(bar.with_finish(ProgressFinish::AndClear))
}

/// A bar for steps of unequal cost, which therefore gives no estimate.
pub fn progress_bar(message: String, length: u64) -> ProgressBar {
    bar_with_template("{msg} [{wide_bar}] {human_pos}/{human_len} {elapsed}", message, length)
}

/// `1 board`, `2,500 boards`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A table without lines. Its first `text_columns` are aligned left, the others right.
pub fn plain_table(header: &[&str], text_columns: usize, rows: Vec<Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header).add_rows(rows);
    for column in table.column_iter_mut().skip(text_columns) {
        column.set_cell_alignment(comfy_table::CellAlignment::Right);
    }
    table.trim_fmt() + "\n"
}
