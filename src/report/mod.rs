//! Turning a run's folder into reports, and comparing two runs. Nothing here knows a puzzle.
//!
//! `study` reads the results, `analysis` makes numbers of them, `sections` puts those into words,
//! tables and plots, and `document` writes them in each format.

mod analysis;
pub mod compare;
mod document;
mod numbers;
mod plot;
pub mod prose;
mod ratio;
mod sections;
mod statistics;
mod study;
mod summary;

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};

use crate::records::run_files::{CUTS, LATEX, MARKDOWN, PAGE, PLOTS, REPORT, SUMMARY, TABLES};
use crate::store::Output;
use analysis::Analysis;
use analysis::cuts::Cuts;
use analysis::strata::Strata;
use document::{Block, html, latex, markdown, text};
use sections::Report;
use sections::hardest::Draw;
use study::{Family, Study};

/// Writes the folder's reports, and returns the text for the terminal.
pub fn write(folder: &Path, draw: Draw, stop: &AtomicBool) -> Result<String> {
    ensure!(!folder.is_file(), "{} is a file; name a run's folder", folder.display());
    let mut output = Output::begin(folder, REPORT, &[], stop)?;
    let study = Study::read(folder)?;
    let (report, summary) = rayon::join(
        || Report::new(folder, &study, &analyze(folder, &study)?, draw),
        || output.write(SUMMARY, |file| summary::write(&study, file)),
    );
    let report = summary.and(report)?;
    let put =
        |path: &Path, text: &str| output.write(path, |file| Ok(file.write_all(text.as_bytes())?));
    let plot_path = |name: &str| Path::new(PLOTS).join(format!("{name}.svg"));
    for block in &report.page {
        match block {
            Block::Table(table) => {
                let path = Path::new(TABLES).join(format!("{}.csv", table.name));
                output.write(path, |file| table.write_csv(file))?;
            }
            Block::Figure(figure) => {
                put(&plot_path(&figure.name), &plot::standalone(&[&figure.panels]))?;
            }
            _ => {}
        }
    }
    if !report.headline.is_empty() {
        let rows: Vec<_> = report.headline.iter().map(Vec::as_slice).collect();
        put(&plot_path("headline"), &plot::standalone(&rows))?;
    }
    put(MARKDOWN.as_ref(), &markdown::render(&report.summary))?;
    put(LATEX.as_ref(), &latex::render(&report.summary))?;
    put(PAGE.as_ref(), &html::render(report.title, &report.subtitle, &report.page))?;
    // The first format kept no record, and a copy of a folder may have left it behind.
    let page = || fs::read_to_string(folder.join(PAGE)).unwrap_or_default();
    if !output.is_on_record() && html::is_ours(&page()) {
        output.adopt(output.draft().files()?);
    }
    output.publish(PAGE)?;
    Ok(text::render(&report.summary))
}

fn analyze<'a>(folder: &Path, study: &'a Study) -> Result<Vec<Analysis<'a>>> {
    let strata: Vec<Strata> = study.families.iter().map(Strata::new).collect();
    let cuts = Cuts::read(&folder.join(CUTS), study, &strata)?;
    let mut analyses: Vec<Analysis> = Vec::new();
    for ((family, strata), cuts) in study.families.iter().zip(strata).zip(cuts) {
        let mut slug = slug(family);
        while analyses.iter().any(|other| other.slug == slug) {
            slug.push('_');
        }
        analyses.push(Analysis::new(family, study.plan(family), slug, strata, cuts));
    }
    Ok(analyses)
}

/// `cube-qtm`: the family's name, in characters that are safe in a file's name.
fn slug(family: &Family) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    family.name().chars().take(40).map(safe).collect()
}
