//! Turns the folder of a run into reports, and compares two runs. This module works from the run's
//! files alone and has no code for any particular puzzle.
//!
//! A report is made in four steps: `study` reads the results, `analysis` computes statistics from
//! them, `sections` turns those into sentences, tables and plots, and `document` writes them as
//! HTML, Markdown, LaTeX and plain text.

mod analysis;
pub mod compare;
mod document;
mod estimates;
mod numbers;
mod plot;
pub mod prose;
mod ratio;
mod sections;
mod set_name;
mod several;
mod study;
mod summary;
mod totals;
mod unrecorded;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};

use crate::parallel;
use crate::records::probes;
use crate::records::run_files::{LATEX, MARKDOWN, PAGE, PLOTS, REPORT, RESULTS, SUMMARY, TABLES};
use crate::store::Output;
use analysis::RunAnalyses;
use document::{Block, html, latex, markdown, text};
use plot::Panel;
use sections::ReportContent;
use sections::positions::DrawState;
use study::Study;

/// The text for the terminal.
pub struct Summary {
    /// The first screen, which gives the main result for each puzzle.
    pub answer: String,
    /// The further findings and tables.
    pub rest: String,
}

/// Writes the report on one run, or on several runs side by side, into `folder`.
pub fn write(runs: &[&Path], folder: &Path, draw: DrawState, stop: &AtomicBool) -> Result<Summary> {
    ensure!(!folder.is_file(), "{} is a file; name a run's folder", folder.display());
    let is_run_folder =
        runs.len() == 1 && runs[0].canonicalize().ok() == folder.canonicalize().ok();
    ensure!(
        is_run_folder || !folder.join(RESULTS).exists(),
        "{} holds a run and its own report; choose another folder",
        folder.display()
    );
    let mut output = Output::begin(folder, REPORT, &[], stop)?;
    let mut studies = Vec::new();
    for run in runs {
        let mut study = Study::read(run)?;
        estimates::add(run, &mut study)?;
        studies.push(study);
    }
    let (study, probes) = match runs {
        [run] => {
            studies[0].read_follow_ups(run)?;
            (studies.remove(0), probes::read(run)?)
        }
        _ => (several::join(runs, studies)?, Vec::new()),
    };
    let (report, summary_written) = parallel::join(
        || ReportContent::new(runs[0], &study, &RunAnalyses::new(runs[0], &study)?, &probes, draw),
        || output.write(SUMMARY, |file| summary::write(&study, file)),
    );
    summary_written?;
    let report = report?;
    // Freeing a large study takes as long as writing the files, so both are done at once.
    let (files_written, ()) = parallel::join(|| write_files(&report, &output), || drop(study));
    files_written?;
    if !output.is_on_record() {
        output.adopt(unrecorded::earlier_report_files(folder, output.draft().files()?));
    }
    output.publish(PAGE, |_| true)?;
    Ok(Summary {
        answer: text::render(&report.first_screen),
        rest: format!("\n{}", text::render(&report.rest_of_summary)),
    })
}

fn write_files(report: &ReportContent, output: &Output) -> Result<()> {
    let (blocks_written, documents_written) = parallel::join(
        || parallel::try_map(&report.page, |block| write_block_files(block, output)),
        || write_documents(report, output),
    );
    blocks_written.and(documents_written)
}

/// Writes the headline plot, the summary as Markdown and LaTeX, and the HTML page.
fn write_documents(report: &ReportContent, output: &Output) -> Result<()> {
    if !report.headline.is_empty() {
        write_plot("headline", &report.headline, output)?;
    }
    let summary = [&report.first_screen[..], &report.rest_of_summary].concat();
    write_text(MARKDOWN.as_ref(), &markdown::render(&summary), output)?;
    write_text(LATEX.as_ref(), &latex::render(&summary), output)?;
    write_text(PAGE.as_ref(), &html::render(report.title, &report.subtitle, &report.page), output)
}

/// Writes the files that the page links to from a block: CSV and LaTeX for a table, SVG for a plot.
fn write_block_files(block: &Block, output: &Output) -> Result<()> {
    match block {
        Block::Table(table) => {
            let path = |extension| Path::new(TABLES).join(format!("{}.{extension}", table.name));
            output.write(path("csv"), |file| table.write_csv(file))?;
            write_text(&path("tex"), &latex::table(table, &table.name), output)?;
        }
        Block::Figure(figure) => write_plot(&figure.name, &figure.panels, output)?,
        Block::Folded { blocks, .. } => {
            parallel::try_map(blocks, |block| write_block_files(block, output))?;
        }
        _ => {}
    }
    Ok(())
}

fn write_plot(name: &str, panels: &[Panel], output: &Output) -> Result<()> {
    let path = Path::new(PLOTS).join(format!("{name}.svg"));
    write_text(&path, &plot::standalone(panels), output)
}

fn write_text(path: &Path, text: &str, output: &Output) -> Result<()> {
    output.write(path, |file| Ok(file.write_all(text.as_bytes())?))
}
