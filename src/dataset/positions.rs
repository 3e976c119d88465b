//! Reads the instances for `run`: a dataset, or else positions in any form that `label` reads.

use std::path::Path;

use anyhow::{Result, ensure};

use super::label::forms;
use super::label::input::Options;
use super::reading;
use crate::domain::Instance;
use crate::input::rows::Wanted;
use crate::input::text::{MAX_INPUT_BYTES, Source};
use crate::input::{csv, json, table};
use crate::records::dataset::REQUIRED_COLUMNS;

pub fn read(path: &Path, options: &Options) -> Result<Vec<Instance>> {
    let Options { registry, puzzle, metric, variant, limit, .. } = *options;
    let has_flags =
        puzzle.or(metric).or(variant.moves).or(variant.target).is_some() || limit.is_some();
    // The file may be a pipe, which can be opened only once.
    let mut source = Source::open(Some(path), MAX_INPUT_BYTES)?;
    let is_dataset = is_dataset(&mut source)?;
    let read_dataset = |source| reading::read_source(registry, path, source);
    if is_dataset && !has_flags {
        let instances = read_dataset(source)?;
        // A label or a solution shows which goal was meant.
        let unproven = instances.iter().filter(|row| !is_labeled(row) && row.solution.is_empty());
        Instance::first_of_each(unproven).iter().for_each(|row| row.puzzle.warn_of_assumed_goal());
        return Ok(instances);
    }
    let copy = source.copy()?;
    let is_table = source.head().trim_ascii().is_empty()
        || REQUIRED_COLUMNS.iter().any(|name| csv::has_column(&source, name));
    let mut listed = match forms::read_source(source, options) {
        Ok(input) => input.instances,
        // This is more likely a dataset with a fault in its header.
        Err(_) if is_table && !has_flags => return read_dataset(copy),
        Err(cause) => return Err(cause),
    };
    let labeled = is_dataset.then(|| read_dataset(copy).ok()).flatten();
    if let Some(labeled) = labeled.filter(|rows| rows.iter().any(is_labeled)) {
        let agrees = |(a, b): (&Instance, &Instance)| a.puzzle == b.puzzle && a.limit == b.limit;
        ensure!(
            labeled.iter().zip(&listed).all(agrees),
            "the labels in {} are for another puzzle, metric, moves, target or limit; leave those \
             flags out, or give them to `label` to prove new labels",
            path.display()
        );
        return Ok(labeled);
    }
    for instance in &mut listed {
        instance.solution = [].into();
    }
    Ok(listed)
}

fn is_labeled(instance: &Instance) -> bool {
    !instance.claim.label().is_empty()
}

fn is_dataset(source: &mut Source) -> Result<bool> {
    if !source.is_parquet() && !json::is_json(source) {
        return Ok(REQUIRED_COLUMNS.iter().all(|name| csv::has_column(source, name)));
    }
    let wanted = Wanted { columns: &REQUIRED_COLUMNS, is_data: &|_| false };
    Ok(table::read(source.copy()?, &wanted).is_ok())
}
