//! The file `puzzles.csv`, which says for each `.in` file in its folder which puzzle it is of. A
//! folder has one unless all its puzzles are registered ones, whose inputs tell that by their shape.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::variants::RowPuzzles;
use super::writing::write_definitions;
use crate::domain::{Domain, Instance, Registry};
use crate::input::cell::guard;
use crate::input::table;
use crate::records::variant;

pub const FILE: &str = "puzzles.csv";
const COLUMNS: [&str; 4] = ["test", "puzzle", "metric", variant::COLUMN];

/// Writes the file if it is needed, and the definitions that it names. Each test is given as its
/// file's name without the extension, and its instance.
pub fn write(registry: &Registry, folder: &Path, tests: &[(String, &Instance)]) -> Result<()> {
    if tests.iter().all(|(_, instance)| registry.domains.contains(instance.puzzle)) {
        return Ok(());
    }
    let mut writer = csv::Writer::from_path(folder.join(FILE))?;
    writer.write_record(COLUMNS)?;
    for (name, instance) in tests {
        let puzzle = registry.for_judge_format(instance.puzzle)?;
        let metric = puzzle.metric.unwrap_or_default();
        writer.write_record([
            &guard(name),
            puzzle.name,
            metric,
            &puzzle.variant.stored().to_string(),
        ])?;
    }
    writer.flush()?;
    write_definitions(folder, tests.iter().map(|&(_, instance)| instance))
}

/// Returns the puzzle of each test that such a file lists. `files` are all the files below `root`,
/// and a test's key is its path from there without the extension.
pub fn read(
    registry: &'static Registry,
    root: &Path,
    files: &[PathBuf],
) -> Result<HashMap<PathBuf, &'static Domain>> {
    let mut puzzles = HashMap::new();
    for file in files.iter().filter(|file| file.ends_with(FILE)) {
        let path = root.join(file);
        // A file of the user's may have this name too.
        let text =
            std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        if !String::from_utf8_lossy(&text).contains(variant::COLUMN) {
            continue;
        }
        let mut known = RowPuzzles::new(registry, &path);
        let mut sheet = table::open(&path, &COLUMNS)?;
        let [test, puzzle, metric, variant] = COLUMNS.map(|name| sheet.column(name));
        while sheet.advance()? {
            let cells = [puzzle, metric, variant].map(|column| sheet.text(column));
            let puzzle = known.of(cells).map_err(|cause| sheet.fault(cause))?;
            puzzles.insert(file.with_file_name(sheet.text(test)), puzzle);
        }
    }
    Ok(puzzles)
}
