//! Writes a file atomically: it gets its name only once it is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// A closure that writes the contents of a file.
pub trait Fill: FnOnce(&mut (dyn Write + Send)) -> Result<()> {}
impl<F: FnOnce(&mut (dyn Write + Send)) -> Result<()>> Fill for F {}

/// Functions that take a [`Fill`] box it at once, so that their bodies are compiled only once.
pub(super) type BoxedFill<'a> = Box<dyn FnOnce(&mut (dyn Write + Send)) -> Result<()> + 'a>;

/// The folder that holds `path`, which is `.` for a bare file name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden path in the same folder, for unfinished work on `path`. It depends only on the file's
/// name, so the next process finds what a killed one left behind.
pub(super) fn hidden_beside(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    folder_of(path).join(format!(".prunelab-{:016x}", xxh3_64(name.as_encoded_bytes())))
}

/// Creates and fills a new file. This is not atomic, so use it within a [`super::Draft`].
pub fn create(path: &Path, fill: impl Fill) -> Result<File> {
    create_boxed(path, Box::new(fill))
}

pub(super) fn create_boxed(path: &Path, fill: BoxedFill) -> Result<File> {
    fs::create_dir_all(folder_of(path))?;
    let mut writer = BufWriter::with_capacity(1 << 16, File::create_new(path)?);
    fill(&mut writer)?;
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}

/// Atomically writes one of prunelab's own files, replacing any earlier version. The caller must
/// hold a lock that covers the file.
pub fn replace(path: &Path, fill: impl Fill) -> Result<()> {
    replace_boxed(path, Box::new(fill))
}

fn replace_boxed(path: &Path, fill: BoxedFill) -> Result<()> {
    NewFile { path: path.to_owned(), overwrite: true, inputs: Vec::new() }.write_boxed(fill)
}

/// Atomically writes a file that other processes may be writing at the same time, with the same
/// bytes. It needs no lock.
pub fn write_shared(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(folder_of(path))?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(".prunelab-").permissions(fs::Permissions::from_mode(0o666));
        let mut part = builder.tempfile_in(folder_of(path))?;
        part.write_all(bytes)?;
        part.as_file().sync_all()?;
        part.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| cannot_write(path))
}

/// A hash of the file's contents, with which a later edit can be detected.
pub fn checksum(path: &Path) -> io::Result<String> {
    let mut hash = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hash)?;
    Ok(format!("{:016x}", hash.digest()))
}

/// Fails if `path` is one of the `inputs`, under any name.
pub fn check_not_input(path: &Path, inputs: &[&Path]) -> Result<()> {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let target = identity(path);
    ensure!(
        target.is_none() || inputs.iter().all(|input| identity(input) != target),
        "{} is this command's input, and would be replaced; choose another output",
        path.display()
    );
    Ok(())
}

/// An output file that is checked before the work that fills it starts.
pub struct NewFile {
    path: PathBuf,
    overwrite: bool,
    inputs: Vec<PathBuf>,
}

impl NewFile {
    /// Fails unless `path` may be written. If it is a symbolic link, the link is kept and its
    /// target is written.
    pub fn check(path: &Path, overwrite: bool, inputs: &[&Path]) -> Result<Self> {
        let name = path.display();
        let text = path.as_os_str().as_encoded_bytes();
        let ends_in_name =
            path.file_name().is_some_and(|last| text.ends_with(last.as_encoded_bytes()));
        ensure!(ends_in_name && !path.is_dir(), "{name} is a folder; name a file");
        check_not_input(path, inputs)?;
        if is_taken(path) {
            ensure!(path.is_file(), "{name} is not a regular file; choose another name");
            ensure!(overwrite, "{name} already exists; choose another name or add --force");
        }
        let path = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
        Ok(Self { path, overwrite, inputs: inputs.iter().map(PathBuf::from).collect() })
    }

    /// The path of a side file such as a checkpoint: this file's path plus `suffix`. Fails if that
    /// is a folder or one of the inputs.
    pub fn companion(&self, suffix: &str) -> Result<PathBuf> {
        let mut path = self.path.clone();
        path.as_mut_os_string().push(suffix);
        let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
        Ok(Self::check(&path, true, &inputs)?.path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the file atomically. The caller must hold a lock that covers it.
    pub fn write(&self, fill: impl Fill) -> Result<()> {
        self.write_boxed(Box::new(fill))
    }

    fn write_boxed(&self, fill: BoxedFill) -> Result<()> {
        let write = || {
            let part = TempPath::try_from_path(hidden_beside(&self.path).with_extension("part"))?;
            let _ = fs::remove_file(&part);
            create_boxed(&part, fill)?.sync_all()?;
            self.rename_from(part)
        };
        write().with_context(|| cannot_write(&self.path))
    }

    /// Makes `finished`, a complete file in the same folder, the output by renaming it. If that
    /// fails, `finished` is kept.
    pub fn take(&self, finished: &Path) -> Result<()> {
        let mut finished = TempPath::try_from_path(finished)?;
        finished.disable_cleanup(true);
        self.rename_from(finished).with_context(|| cannot_write(&self.path))
    }

    fn rename_from(&self, finished: TempPath) -> Result<()> {
        let renamed = if self.overwrite {
            finished.persist(&self.path)
        } else {
            finished.persist_noclobber(&self.path)
        };
        renamed.map_err(|failure| failure.error)?;
        // Syncing the folder makes the new name survive a power cut. Not every file system can.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Whether anything has this name. Unlike [`Path::exists`], this counts a broken symbolic link.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
