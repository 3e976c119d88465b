//! Datasets of any puzzle: reading, writing, generating, labeling, verifying and exporting them.

pub mod batches;
pub mod checkpoint;
pub mod export;
pub mod generate;
pub mod label;
pub mod origin;
pub mod suite;
pub mod verify;

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::format::dataset::{self, Claim, Row};
use crate::format::extras::Extras;
use crate::format::spelling::quoted;
use crate::puzzles::{self, Puzzle, State};
use crate::search::Move;

#[derive(Clone)]
pub struct Instance {
    pub id: Box<str>,
    pub puzzle: &'static dyn Puzzle,
    pub state: State,
    pub limit: Option<u32>,
    pub claim: Claim,
    /// Empty if the dataset gives none.
    pub solution: Box<[Move]>,
    /// Where it stands in its file; 0 if it came from none.
    pub line: u32,
}

impl Instance {
    /// A row without an id is named by its `number` among the rows, from 1.
    fn from_row(row: Row, number: usize, line: u64) -> Result<Self> {
        ensure!(!row.puzzle.is_empty(), "the column `puzzle` is empty");
        let puzzle = puzzles::find(row.puzzle, row.metric)?;
        puzzle.check_limit(row.limit)?;
        ensure!(
            row.claim != Claim::Unsolvable || row.limit.is_some(),
            "the label `unsolvable` needs a limit"
        );
        Ok(Self {
            id: if row.id.is_empty() { number.to_string().into() } else { row.id.into() },
            puzzle,
            state: puzzle.parse_state(row.state)?,
            limit: row.limit,
            claim: row.claim,
            solution: puzzle.parse_moves(row.solution).context("in the solution")?.into(),
            line: line as u32,
        })
    }
}

pub fn read(path: &Path) -> Result<Vec<Instance>> {
    Ok(read_columns(path, false)?.0)
}

pub fn read_with_extras(path: &Path) -> Result<(Vec<Instance>, Extras)> {
    read_columns(path, true)
}

fn read_columns(path: &Path, keep_extras: bool) -> Result<(Vec<Instance>, Extras)> {
    let (instances, extras) = batches::read(path, keep_extras)?;
    ensure!(!instances.is_empty(), "{} has a header but no instances", path.display());
    check_ids(path.display(), &instances)?;
    Ok((instances, extras))
}

fn check_ids(file: impl Display, instances: &[Instance]) -> Result<()> {
    let mut ids = HashSet::with_capacity(instances.len());
    if let Some(Instance { id, line, .. }) =
        instances.iter().find(|instance| !ids.insert(&instance.id))
    {
        let first = instances.iter().find(|other| other.id == *id).map_or(0, |other| other.line);
        bail!("{file}, line {line}: the id {} is already on line {first}", quoted(id));
    }
    Ok(())
}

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
    for (number, Instance { id, puzzle, state, limit, claim, solution, .. }) in instances {
        let row = Row {
            id,
            puzzle: puzzle.name(),
            metric: puzzle.metric().unwrap_or_default(),
            state: &puzzle.state_text(state),
            limit: *limit,
            claim: *claim,
            solution: &puzzle.moves_text(solution),
        };
        writer.write(row, extras.row(number))?;
    }
    writer.finish()
}
