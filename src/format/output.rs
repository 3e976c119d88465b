//! Writing files whole or not at all, and never over earlier results.

use std::fs::{self, Permissions};
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

/// What the name of every temporary file starts with.
pub const TEMPORARY: &str = ".prunelab-";

/// Temporary files that get the permissions of ordinary ones.
pub fn temporary_files<'a, 'b>() -> tempfile::Builder<'a, 'b> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY).permissions(Permissions::from_mode(0o666));
    builder
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What the names of an output's temporary files start with.
pub fn temporary_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    format!("{TEMPORARY}{:016x}-", xxh3_64(name.as_encoded_bytes()))
}

fn temporary_beside(path: &Path) -> Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    Ok(temporary_files().prefix(&temporary_prefix(path)).tempfile_in(folder_of(path))?)
}

/// Removes the temporary files and folders that a killed process left. The caller holds the lock.
pub fn remove_leftovers(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

fn fill(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<NamedTempFile> {
    let mut writer = BufWriter::with_capacity(1 << 16, temporary_beside(path)?);
    write(&mut writer)?;
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes a file that can be made again from others, in place of any earlier one.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let written = fill(path, write)
        .and_then(|file| Ok(file.persist(path).map_err(|failure| failure.error)?));
    written.map(drop).with_context(|| cannot_write(path))
}

/// An output file that is checked before the work that fills it starts.
pub struct NewFile {
    path: PathBuf,
    overwrite: bool,
}

impl NewFile {
    pub fn check(path: &Path, overwrite: bool) -> Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder; name a file", path.display());
        ensure!(
            overwrite || !path.exists(),
            "{} already exists; choose another name or add --force",
            path.display()
        );
        temporary_beside(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), overwrite })
    }

    pub fn write(self, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        let written = fill(&self.path, write).and_then(|file| {
            file.as_file().sync_all()?;
            let kept = if self.overwrite {
                file.persist(&self.path)
            } else {
                file.persist_noclobber(&self.path)
            };
            Ok(kept.map_err(|failure| failure.error)?)
        });
        written.map(drop).with_context(|| cannot_write(&self.path))
    }
}
