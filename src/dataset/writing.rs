//! Writing a dataset's file.

use std::io::Write;

use anyhow::Result;

use crate::domain::Instance;
use crate::records::dataset::{self, Row};
use crate::records::extras::Extras;

pub fn write<'a>(
    output: impl Write,
    instances: impl IntoIterator<Item = &'a Instance>,
) -> Result<()> {
    write_with_extras(output, instances.into_iter().enumerate(), &Extras::default())
}

/// Each instance comes with the number of its row in `extras`.
pub fn write_with_extras<'a>(
    output: impl Write,
    instances: impl Iterator<Item = (usize, &'a Instance)>,
    extras: &Extras,
) -> Result<()> {
    let mut writer = dataset::Writer::new(output, extras.names())?;
    for (number, instance) in instances {
        write_row(&mut writer, instance, extras.row(number))?;
    }
    writer.finish()
}

pub fn write_row<'a>(
    writer: &mut dataset::Writer<impl Write>,
    Instance { id, puzzle, state, limit, claim, solution, .. }: &Instance,
    extras: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let row = Row {
        id,
        puzzle: puzzle.name,
        metric: puzzle.metric.unwrap_or_default(),
        state: &puzzle.model.state_text(state),
        limit: *limit,
        claim: *claim,
        solution: &puzzle.model.moves_text(solution),
    };
    writer.write(row, extras)
}
