//! Ending a search that cannot go on, such as one that has no room for its table.
//!
//! It unwinds as a panic does, but quietly, so that no rule has to pass an error along.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, bail};

struct Aborted(String);

pub fn abort(cause: String) -> ! {
    panic::resume_unwind(Box::new(Aborted(cause)))
}

/// Turns an [`abort`] within `work` into its error.
pub fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| match cause.downcast() {
        Ok::<Box<Aborted>, _>(aborted) => bail!(aborted.0),
        Err(cause) => panic::resume_unwind(cause),
    })
}
