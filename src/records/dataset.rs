//! The format of a dataset file, which has a row for each instance.

use std::io::Write;

use anyhow::{Result, bail};

use super::extras::Extras;
use super::variant;
use crate::input::cell::{guard, guard_unless_number};
use crate::input::rows::Wanted;
use crate::input::table;
use crate::input::text::Source;
use crate::wording::unknown_name;

pub const COLUMNS: [&str; 8] =
    ["id", "puzzle", "metric", "state", "limit", "depth", "label", "solution"];
pub const REQUIRED_COLUMNS: [&str; 2] = ["puzzle", "state"];

/// What a row says about its instance: the `label` and `depth` columns together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// No label. A depth, if given, only groups the results.
    Unlabeled(Option<u32>),
    /// A shortest solution has this many moves.
    Exact(u32),
    /// A solution of this many moves exists, and a shorter one may.
    UpperBound(u32),
    /// No solution exists within the row's limit.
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

/// The standard columns of one row. The state and the solution are not parsed yet.
#[derive(Clone, Copy, Debug)]
pub struct DatasetRow<'a> {
    pub id: &'a str,
    pub puzzle: &'a str,
    pub metric: &'a str,
    /// The text of a [`variant::StoredVariant`].
    pub variant: &'a str,
    pub state: &'a str,
    pub limit: Option<u32>,
    pub claim: Claim,
    pub solution: &'a str,
}

/// Calls `visit` with each row and its line number, and adds the file and line to its errors.
/// Returns the extra columns, which are left out unless `keep_extras` is set.
///
/// `is_puzzle` recognizes the name of a puzzle, which tells a row of data from a title line.
pub fn read(
    source: Source,
    keep_extras: bool,
    is_puzzle: &dyn Fn(&str) -> bool,
    visit: &mut dyn FnMut(DatasetRow, u64) -> Result<()>,
) -> Result<Extras> {
    let is_data = |cells: &[&str]| is_puzzle(cells[0]) && !cells[1].is_empty();
    let wanted = Wanted { columns: &REQUIRED_COLUMNS, is_data: &is_data };
    let mut sheet = table::read(source, &wanted)?;
    let is_extra = |title: &str| {
        let title = title.to_lowercase();
        keep_extras && !COLUMNS.contains(&title.as_str()) && title != variant::COLUMN
    };
    let mut extras = Extras::new(sheet.titles(), is_extra);
    let [id, puzzle, metric, state, limit, depth, label, solution] =
        COLUMNS.map(|name| sheet.column(name));
    let variant = sheet.column(variant::COLUMN);
    while sheet.advance()? {
        let mut visit_row = || {
            let row = DatasetRow {
                id: sheet.text(id),
                puzzle: sheet.text(puzzle),
                metric: sheet.text(metric),
                variant: sheet.text(variant),
                state: sheet.text(state),
                limit: sheet.number(limit)?,
                claim: Claim::parse(sheet.text(label), sheet.number(depth)?)?,
                solution: sheet.text(solution),
            };
            visit(row, sheet.line())
        };
        visit_row().map_err(|cause| sheet.fault(cause))?;
        extras.push_row(|index| sheet.cell(index));
    }
    Ok(extras.finish(&COLUMNS))
}

/// Writes a dataset as CSV.
pub struct DatasetWriter<'w> {
    writer: csv::Writer<&'w mut dyn Write>,
    has_variants: bool,
}

impl<'w> DatasetWriter<'w> {
    /// Writes the header. The column for variants is left out unless `has_variants` is set.
    pub fn new<'a>(
        output: &'w mut dyn Write,
        has_variants: bool,
        extra_names: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(output);
        let names =
            COLUMNS.into_iter().chain(has_variants.then_some(variant::COLUMN)).chain(extra_names);
        writer.write_record(names.map(|name| guard(name).into_owned()))?;
        Ok(Self { writer, has_variants })
    }

    pub fn write<'a>(
        &mut self,
        row: DatasetRow,
        extras: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let DatasetRow { id, puzzle, metric, variant, state, limit, claim, solution } = row;
        Ok(self.writer.serialize((
            guard(id),
            puzzle,
            metric,
            guard(state),
            limit,
            claim.depth(),
            claim.label(),
            guard(solution),
            self.has_variants.then_some(variant).as_slice(),
            extras.map(guard_unless_number).collect::<Vec<_>>(),
        ))?)
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}
