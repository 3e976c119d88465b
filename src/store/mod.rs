//! Putting work on disk: whole or not at all, and never at the cost of someone else's file.
//!
//! A [`file`] or a [`Draft`] of several appears in one step. An [`Output`] is a draft that may
//! replace only what it wrote before. A [`Journal`] keeps a long job's work until then.

mod draft;
pub mod file;
mod journal;
mod lock;
mod output;

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use draft::Draft;
pub use journal::{Journal, Stretch, Tick};
pub use lock::{Lock, open_locked};
pub use output::Output;

/// The error of work that was asked to stop.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// The stop flag of work that nothing interrupts.
pub static NEVER: AtomicBool = AtomicBool::new(false);

pub fn go_on_unless(stop: &AtomicBool) -> Result<(), Interrupted> {
    if stop.load(Relaxed) { Err(Interrupted) } else { Ok(()) }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Unlike [`Path::exists`], it sees a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
