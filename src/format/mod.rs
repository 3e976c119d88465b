//! The files that the program reads and writes. Nothing here knows a puzzle.

pub mod cell;
pub mod checkpoint;
pub mod dataset;
pub mod drawing;
pub mod extras;
pub mod manifest;
pub mod parquet;
pub mod position;
pub mod results;
pub mod shard;
pub mod sheet;
pub mod spelling;
pub mod stream;
pub mod text;
pub mod typed;

/// The files of a run's folder.
pub mod run_files {
    pub const DATASET: &str = "dataset.csv";
    pub const RESULTS: &str = "results.csv";
    pub const CUTS: &str = "cuts.csv";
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
}
