//! Turning a run's folder into reports, and comparing two runs. Nothing here knows a puzzle.
//!
//! `study` reads the results, `analysis` makes numbers of them, `sections` puts those into words,
//! tables and plots, and `document` writes them in each format.

mod analysis;
pub mod compare;
mod document;
mod numbers;
mod plot;
mod ratio;
mod sections;
mod statistics;
mod study;
mod summary;

use std::path::Path;

use anyhow::Result;

use crate::format::drawing::Drawing;
use crate::format::output;
use crate::format::run_files::{CUTS, LATEX, MARKDOWN, PAGE, PLOTS, SUMMARY, TABLES};
use analysis::Analysis;
use analysis::cuts::Cuts;
use analysis::strata::Strata;
use document::{Block, html, latex, markdown, text};
use sections::Report;
use study::{Family, Study};

/// Draws a dataset's `state`, given its `puzzle` and `metric`, if it is a valid one.
pub type Draw = fn(&str, &str, &str) -> Option<Drawing>;

/// Writes the folder's reports, and returns the text for the terminal.
pub fn write(folder: &Path, draw: Draw) -> Result<String> {
    let study = Study::read(folder)?;
    let (report, summary) = rayon::join(
        || Report::new(folder, &study, &analyze(folder, &study)?, draw),
        || output::replace(&folder.join(SUMMARY), |file| summary::write(&study, file)),
    );
    let report = summary.and(report)?;
    let put = |path: &Path, text: &str| {
        output::replace(&folder.join(path), |file| Ok(file.write_all(text.as_bytes())?))
    };
    let plot_path = |name: &str| Path::new(PLOTS).join(format!("{name}.svg"));
    for block in &report.page {
        match block {
            Block::Table(table) => {
                let path = folder.join(TABLES).join(format!("{}.csv", table.name));
                output::replace(&path, |file| table.write_csv(file))?;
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
