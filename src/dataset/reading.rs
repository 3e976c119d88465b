//! Reads a dataset file into instances, and checks that their ids are unique.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::batches;
use crate::domain::{Instance, Registry};
use crate::input::text::{MAX_INPUT_BYTES, Source};
use crate::records::extras::Extras;
use crate::wording::quoted;

pub fn read(registry: &'static Registry, path: &Path) -> Result<Vec<Instance>> {
    read_source(registry, path, open(path)?)
}

/// Like [`read`], for a file that is already open.
pub fn read_source(
    registry: &'static Registry,
    path: &Path,
    source: Source,
) -> Result<Vec<Instance>> {
    Ok(read_columns(registry, path, source, false)?.0)
}

fn open(path: &Path) -> Result<Source> {
    Source::open(Some(path), MAX_INPUT_BYTES)
}

/// Also returns the file's extra columns.
pub fn read_with_extras(
    registry: &'static Registry,
    path: &Path,
) -> Result<(Vec<Instance>, Extras)> {
    read_columns(registry, path, open(path)?, true)
}

/// Also returns the titles of all the file's columns.
pub fn read_with_titles(
    registry: &'static Registry,
    path: &Path,
) -> Result<(Vec<Instance>, Vec<String>)> {
    let (instances, extras) = read_columns(registry, path, open(path)?, false)?;
    Ok((instances, extras.titles))
}

fn read_columns(
    registry: &'static Registry,
    path: &Path,
    source: Source,
    keep_extras: bool,
) -> Result<(Vec<Instance>, Extras)> {
    let (instances, extras) = batches::read(registry, path, source, keep_extras)?;
    ensure!(!instances.is_empty(), "{} has a header but no instances", path.display());
    check_ids(path.display(), &instances)?;
    Ok((instances, extras))
}

/// Fails if two instances have the same id.
pub fn check_ids(file: impl Display, instances: &[Instance]) -> Result<()> {
    // Generated ids are in ascending order, which is much quicker to check than a hash set.
    if instances.is_sorted_by(|a, b| a.id < b.id) {
        return Ok(());
    }
    let mut first_lines = HashMap::with_capacity(instances.len());
    for Instance { id, line, .. } in instances {
        if let Some(first) = first_lines.insert(id, line) {
            bail!("{file}, line {line}: the id {} is already on line {first}", quoted(id));
        }
    }
    Ok(())
}
