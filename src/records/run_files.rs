//! The files of a run's folder.

pub const DATASET: &str = "dataset.csv";
pub const RESULTS: &str = "results.csv";
pub const CUTS: &str = "cuts.csv";
pub const ESTIMATES: &str = "estimates.csv";
pub const PROBES: &str = "probes.json";
pub const SUMMARY: &str = "summary.csv";
pub const MANIFEST: &str = "run.json";
/// `run.json` as it first was, should a fault of the disk empty it.
pub const FIRST_MANIFEST: &str = ".run.json.first";
pub const PAGE: &str = "report.html";
pub const MARKDOWN: &str = "summary.md";
pub const LATEX: &str = "summary.tex";
/// Folders of the page's plots and tables.
pub const PLOTS: &str = "plots";
pub const TABLES: &str = "tables";
/// The kind of output that the reports are.
pub const REPORT: &str = "report";
/// What `report` makes of the others.
pub const REPORTS: [&str; 4] = [SUMMARY, MARKDOWN, LATEX, PAGE];
