//! Writes instances as a dataset file.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::domain::Instance;
use crate::records::dataset::{DatasetRow, DatasetWriter};
use crate::records::extras::Extras;

/// Whether a dataset of these instances needs the column for variants.
pub fn has_variants<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> bool {
    instances.into_iter().any(|instance| !instance.puzzle.variant.is_plain())
}

/// Writes a copy of each definition that the instances use into the folder of their dataset.
pub fn write_definitions<'a>(
    folder: &Path,
    instances: impl IntoIterator<Item = &'a Instance>,
) -> Result<()> {
    let firsts = Instance::first_of_each(instances);
    let mut files = firsts.iter().filter_map(|first| first.puzzle.variant.definition.as_ref());
    files.try_for_each(|file| file.write_copy(folder))
}

pub fn write(output: &mut dyn Write, instances: &[Instance]) -> Result<()> {
    write_with_extras(output, instances, &Extras::default())
}

/// Also writes the extra columns, which have a row for each instance.
pub fn write_with_extras(
    output: &mut dyn Write,
    instances: &[Instance],
    extras: &Extras,
) -> Result<()> {
    let mut writer = DatasetWriter::new(output, has_variants(instances), extras.names())?;
    for (index, instance) in instances.iter().enumerate() {
        write_row(&mut writer, instance, extras.row(index))?;
    }
    writer.finish()
}

pub fn write_row<'a>(
    writer: &mut DatasetWriter,
    instance: &Instance,
    extras: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let Instance { id, puzzle, state, limit, claim, solution, .. } = instance;
    let row = DatasetRow {
        id,
        puzzle: puzzle.name,
        metric: puzzle.metric.unwrap_or_default(),
        variant: &puzzle.variant.stored().to_string(),
        state: &puzzle.model.state_text(state),
        limit: *limit,
        claim: *claim,
        solution: &puzzle.model.moves_text(solution),
    };
    writer.write(row, extras)
}
