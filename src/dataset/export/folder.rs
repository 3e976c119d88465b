//! An export's folder: filled out of sight, and never at the cost of a file that is not an export's.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use tempfile::TempDir;

use super::split::PART_NAMES;
use super::{Format, WHOLE, card, judge};
use crate::format::output::{cannot_write, folder_of, temporary_files};

pub struct ExportFolder<'a> {
    path: &'a Path,
    dataset: &'a Path,
    overwrite: bool,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The files that are named as an export names its own.
fn export_files(folder: &Path) -> Vec<PathBuf> {
    let tables = PART_NAMES.into_iter().chain([WHOLE]).flat_map(|name| {
        Format::value_variants().iter().map(move |format| format!("{name}.{}", format.name()))
    });
    let named = tables.chain([card::FILE.to_owned()]).map(|name| folder.join(name));
    let is_case = |path: &PathBuf| {
        path.extension().is_some_and(|own| judge::EXTENSIONS.iter().any(|known| own == *known))
    };
    let parts = PART_NAMES.into_iter().flat_map(|name| entries(&folder.join(name)));
    named.filter(|path| path.exists()).chain(entries(folder).chain(parts).filter(is_case)).collect()
}

impl<'a> ExportFolder<'a> {
    /// Fails before any work if the export could not be put there.
    pub fn check(path: &'a Path, dataset: &'a Path, overwrite: bool) -> Result<Self> {
        ensure!(path.is_dir() || !path.exists(), "{} is a file; name a folder", path.display());
        let folder = Self { path, dataset, overwrite };
        folder.files_to_replace()?;
        folder.staging().with_context(|| cannot_write(path))?;
        Ok(folder)
    }

    fn files_to_replace(&self) -> Result<Vec<PathBuf>> {
        let (files, folder) = (export_files(self.path), self.path.display());
        let Some(first) = files.first() else { return Ok(files) };
        let card = fs::read_to_string(self.path.join(card::FILE)).unwrap_or_default();
        ensure!(
            card.contains(card::MARK),
            "{} already exists and belongs to no export; choose another folder",
            first.display()
        );
        ensure!(
            self.overwrite,
            "{folder} already holds an export; choose another folder or add --force"
        );
        let dataset = self.dataset.canonicalize().ok();
        ensure!(
            dataset.is_none() || files.iter().all(|file| file.canonicalize().ok() != dataset),
            "the dataset is part of the export in {folder}; choose another folder"
        );
        Ok(files)
    }

    fn staging(&self) -> Result<TempDir> {
        let place = if self.path.exists() { self.path } else { folder_of(self.path) };
        fs::create_dir_all(place)?;
        Ok(temporary_files().permissions(Permissions::from_mode(0o777)).tempdir_in(place)?)
    }

    /// `fill` gets an empty folder, whose contents then take their place.
    pub fn write(self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let write = || {
            let staging = self.staging()?;
            fill(staging.path())?;
            if !self.path.exists() {
                return Ok(fs::rename(staging.path(), self.path)?);
            }
            let card = self.path.join(card::FILE);
            for file in self.files_to_replace()?.into_iter().filter(|file| *file != card) {
                fs::remove_file(file)?;
            }
            for part in PART_NAMES {
                // This fails, as it should, on a folder that holds something of the user's.
                let _ = fs::remove_dir(self.path.join(part));
            }
            move_contents(staging.path(), self.path)
        };
        write().with_context(|| cannot_write(self.path))
    }
}

fn move_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(from)?.collect::<Result<Vec<_>, _>>()? {
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() && target.is_dir() {
            move_contents(&source, &target)?;
        } else {
            fs::rename(source, target)?;
        }
    }
    Ok(())
}
