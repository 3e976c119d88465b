//! Recognizes the files of an earlier report in a folder that has no record of which files prunelab
//! wrote, so that a new report may replace them. Folders of format 1 have no such record, and a
//! copy of a later folder may lack it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::document::html;
use super::sections::introduction::WHAT_A_NODE_IS;
use crate::records::manifest::Manifest;
use crate::records::run_files::{LATEX, MARKDOWN, PAGE, SUMMARY};

/// A file is recognized by this many bytes at its start.
const START_BYTES: u64 = 4096;

/// Whether a document starts the way that every release has written it. Returns `None` for a plot
/// or a table, which cannot be recognized on its own.
fn starts_as_ours(folder: &Path, name: &Path) -> Option<bool> {
    let is_ours: fn(&str) -> bool = match name.to_str()? {
        PAGE => html::is_ours,
        SUMMARY => |text| text.starts_with("puzzle,metric,depth,limit,config,"),
        LATEX => |text| text.starts_with("% For \\input into a document"),
        MARKDOWN => |text| {
            text.starts_with("### ") && text.contains(" instance")
                || text.starts_with("## ") && text.contains(WHAT_A_NODE_IS)
        },
        _ => return None,
    };
    let mut start = Vec::new();
    let read = File::open(folder.join(name))
        .and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    Some(read.is_ok() && is_ours(&String::from_utf8_lossy(&start)))
}

/// Those of `names`, the files of a new report, that an earlier report wrote in `folder`.
pub fn earlier_report_files(folder: &Path, mut names: Vec<PathBuf>) -> Vec<PathBuf> {
    let is_ours = |name: &PathBuf| starts_as_ours(folder, name);
    let has_page = is_ours(&PAGE.into()) == Some(true);
    let is_first_format =
        matches!(Manifest::read(folder), Ok(Some(run)) if run.format_version == 1);
    let had_report = is_first_format || names.iter().any(|name| is_ours(name) == Some(true));
    names.retain(|name| has_page || is_ours(name).unwrap_or(had_report));
    names
}
