//! The dataset file: a row an instance.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};

use super::cell::guard;
use super::sheet::{MAX_INPUT_BYTES, Sheet};
use super::spelling::unknown_name;

pub const COLUMNS: [&str; 8] =
    ["id", "puzzle", "metric", "state", "limit", "depth", "label", "solution"];

/// What a row says about its instance: the `label` and `depth` columns together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// No label. A depth, if given, only groups the results.
    Unlabeled(Option<u32>),
    Exact(u32),
    UpperBound(u32),
    Unsolvable,
}

impl Claim {
    pub fn depth(self) -> Option<u32> {
        match self {
            Self::Unlabeled(depth) => depth,
            Self::Exact(depth) | Self::UpperBound(depth) => Some(depth),
            Self::Unsolvable => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Unlabeled(_) => "",
            Self::Exact(_) => "exact",
            Self::UpperBound(_) => "upper-bound",
            Self::Unsolvable => "unsolvable",
        }
    }

    fn parse(label: &str, depth: Option<u32>) -> Result<Self> {
        Ok(match (label.to_ascii_lowercase().as_str(), depth) {
            ("", _) => Self::Unlabeled(depth),
            ("exact", Some(depth)) => Self::Exact(depth),
            ("upper-bound", Some(depth)) => Self::UpperBound(depth),
            ("unsolvable", None) => Self::Unsolvable,
            ("exact" | "upper-bound", None) => bail!("the label `{label}` needs a depth"),
            ("unsolvable", Some(_)) => bail!("the label `{label}` needs an empty depth"),
            _ => bail!(unknown_name("label", label, ["exact", "upper-bound", "unsolvable"])),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub id: &'a str,
    pub puzzle: &'a str,
    pub metric: &'a str,
    pub state: &'a str,
    pub limit: Option<u32>,
    pub claim: Claim,
    pub solution: &'a str,
}

/// Hands each row, with its line, to `visit`, whose errors get the file and line added.
pub fn read(path: &Path, mut visit: impl FnMut(Row, u64) -> Result<()>) -> Result<()> {
    let mut sheet = Sheet::open(path, &["puzzle", "state"], MAX_INPUT_BYTES)?;
    let [id, puzzle, metric, state, limit, depth, label, solution] =
        COLUMNS.map(|name| sheet.column(name));
    while sheet.advance()? {
        let mut visit_row = || {
            let row = Row {
                id: sheet.text(id),
                puzzle: sheet.text(puzzle),
                metric: sheet.text(metric),
                state: sheet.text(state),
                limit: sheet.number(limit)?,
                claim: Claim::parse(sheet.text(label), sheet.number(depth)?)?,
                solution: sheet.text(solution),
            };
            visit(row, sheet.line())
        };
        visit_row().map_err(|cause| sheet.fault(cause))?;
    }
    Ok(())
}

pub struct Writer<W: Write>(csv::Writer<W>);

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(COLUMNS)?;
        Ok(Self(writer))
    }

    pub fn write(&mut self, row: Row) -> Result<()> {
        let Row { id, puzzle, metric, state, limit, claim, solution } = row;
        Ok(self.0.serialize((
            guard(id),
            puzzle,
            metric,
            state,
            limit,
            claim.depth(),
            claim.label(),
            solution,
        ))?)
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}
