//! Keeping a second process off a piece of work.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::output::{cannot_write, folder_of};

/// Opens or creates a file that no other process holds. The system releases it when this process
/// ends, however that happens. `guarded` is what the user knows the work by.
pub fn open_locked(path: &Path, guarded: &Path) -> Result<File> {
    fs::create_dir_all(folder_of(path)).with_context(|| cannot_write(guarded))?;
    loop {
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.with_context(|| cannot_write(guarded))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another process is working on {}; wait for it, or stop it first",
                guarded.display()
            ),
            locked => locked.with_context(|| format!("cannot lock {}", path.display()))?,
        }
        // The last holder may have removed the file between our opening and locking it.
        let locked = file.metadata()?.ino();
        if fs::metadata(path).is_ok_and(|named| named.ino() == locked) {
            return Ok(file);
        }
    }
}

/// A locked file that is there only while it is held.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn on_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(".prunelab.lock");
        Ok(Self { _file: open_locked(&path, folder)?, path })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
