//! Finds the puzzle that each row of a dataset names, and checks that the dataset's puzzles can be
//! told apart.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::domain::{Domain, Instance, Registry};
use crate::records::variant::StoredVariant;
use crate::store::file::folder_of;
use crate::wording::quoted;

/// The folder that holds the definitions of a dataset. They were written beside the file itself, and
/// not beside a symbolic link to it.
pub fn folder_of_definitions(dataset: &Path) -> PathBuf {
    let target = dataset.canonicalize().ok().filter(|path| dataset.is_symlink() && path.is_file());
    folder_of(target.as_deref().unwrap_or(dataset)).to_owned()
}

/// Remembers the puzzle of each `puzzle`, `metric` and `puzzle_variant` that a file has had so far.
pub struct RowPuzzles {
    registry: &'static Registry,
    folder: PathBuf,
    known: Vec<([String; 3], &'static Domain)>,
}

impl RowPuzzles {
    pub fn new(registry: &'static Registry, dataset: &Path) -> Self {
        Self { registry, folder: folder_of_definitions(dataset), known: Vec::new() }
    }

    pub fn of(&mut self, cells: [&str; 3]) -> Result<&'static Domain> {
        if let Some(&(_, puzzle)) = self.known.iter().find(|(known, _)| *known == cells) {
            return Ok(puzzle);
        }
        let [name, metric, variant] = cells;
        ensure!(!name.is_empty(), "the column `puzzle` is empty");
        let variant: StoredVariant = variant.parse()?;
        let puzzle = self.registry.restore(name, metric, &variant, Some(&self.folder))?;
        self.known.iter().try_for_each(|(_, earlier)| check_distinct(earlier, puzzle))?;
        self.known.push((cells.map(str::to_owned), puzzle));
        Ok(puzzle)
    }
}

/// Results and reports name a puzzle only by its name and metric, so those must tell it from the
/// others of its dataset. One name also stands for one definition in every metric.
fn check_distinct(earlier: &Domain, later: &Domain) -> Result<()> {
    let is_confusable = earlier.name.eq_ignore_ascii_case(later.name)
        && (earlier.variant.definition != later.variant.definition
            || earlier.metric == later.metric && earlier.variant != later.variant);
    let describe = |puzzle: &Domain| match puzzle.variant.stored() {
        variant if variant.is_plain() => "the plain puzzle".to_owned(),
        variant => quoted(variant),
    };
    ensure!(
        !is_confusable,
        "a dataset holds one variant of {}, but this row has {} and an earlier one has {}; keep \
         them in separate files",
        later.name,
        describe(later),
        describe(earlier)
    );
    Ok(())
}

/// Fails if the instances cannot be in one dataset.
pub fn check(file: impl Display, instances: &[Instance]) -> Result<()> {
    let firsts = Instance::first_of_each(instances);
    for (index, later) in firsts.iter().enumerate() {
        for earlier in &firsts[..index] {
            check_distinct(earlier.puzzle, later.puzzle)
                .map_err(|cause| cause.context(format!("{file}, line {}", later.line)))?;
        }
    }
    Ok(())
}
