//! The names of the files in a run's folder.

pub const DATASET: &str = "dataset.csv";
pub const RESULTS: &str = "results.csv";
pub const CUTS: &str = "cuts.csv";
pub const ESTIMATES: &str = "estimates.csv";
pub const TRIALS: &str = "trials.csv";
pub const PROBES: &str = "probes.json";
pub const SUMMARY: &str = "summary.csv";
pub const MANIFEST: &str = "run.json";
/// A copy of the first `run.json`, which is read if a disk fault has emptied the current one.
pub const FIRST_MANIFEST: &str = ".run.json.first";
pub const PAGE: &str = "report.html";
pub const MARKDOWN: &str = "summary.md";
pub const LATEX: &str = "summary.tex";
/// The folders that hold the report's plots and tables.
pub const PLOTS: &str = "plots";
pub const TABLES: &str = "tables";
/// The name under which a [`crate::store::Output`] records the files of a report.
pub const REPORT: &str = "report";
/// The files that `report` derives from the others.
pub const REPORTS: [&str; 4] = [SUMMARY, MARKDOWN, LATEX, PAGE];
