//! What an export holds: its rows, columns and parts.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use digest_io::IoWrapper;
use sha2::{Digest, Sha256};

use super::first_moves;
use super::split::{self, Division, Part, Shares};
use super::typed::{Cell, Column, Kind};
use crate::dataset::writing::write_with_extras;
use crate::domain::{Instance, Registry};
use crate::records::dataset::Claim;
use crate::records::extras::{Extras, TextColumn};
use crate::search::Move;

/// The name of the one part of an export that is not split.
pub const WHOLE: &str = "data";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Jsonl,
    Parquet,
    Judge,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Csv, Self::Jsonl, Self::Parquet, Self::Judge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Parquet => "parquet",
            Self::Judge => "judge",
        }
    }
}

pub struct Request<'a> {
    pub registry: &'static Registry,
    pub dataset: &'a Path,
    pub format: Format,
    pub shares: Option<Shares>,
    pub seed: u64,
    /// For the answers of the judge formats.
    pub limit: Option<u32>,
    pub memory: u64,
}

pub struct Export<'a> {
    pub request: Request<'a>,
    pub instances: &'a [Instance],
    pub extras: Extras,
    /// Of the dataset as this program writes it, whatever has saved it since.
    pub sha256: String,
    /// Whether the last extra column holds first moves that this export has found.
    pub has_first_moves: bool,
    pub division: Division,
}

impl<'a> Export<'a> {
    pub fn new(request: Request<'a>, instances: &'a [Instance], extras: Extras) -> Result<Self> {
        let shares = request.shares.clone().unwrap_or(Shares(vec![(WHOLE, 100.0)]));
        let mut hasher = IoWrapper(Sha256::new());
        let (division, hashed) = rayon::join(
            || split::divide(instances, &shares, request.seed),
            || write_with_extras(&mut hasher, instances.iter().enumerate(), &extras),
        );
        let sha256 = hashed.map(|()| hex::encode(hasher.0.finalize()))?;
        Ok(Self { request, instances, extras, sha256, has_first_moves: false, division })
    }

    pub fn add_first_moves(&mut self, moves: &[Box<[Move]>]) {
        let mut column = TextColumn::new(first_moves::COLUMN);
        for (instance, moves) in self.instances.iter().zip(moves) {
            column.push(&instance.puzzle.model.moves_text(moves));
        }
        self.extras.columns.retain(|other| !other.name.eq_ignore_ascii_case(&column.name));
        self.extras.columns.push(column);
        self.has_first_moves = true;
    }

    pub fn columns(&self) -> Vec<Column<'_>> {
        let instances = self.instances;
        let text = |name, get: fn(&Instance) -> Cow<'_, str>| Column {
            name,
            kind: Kind::Text,
            cell: Box::new(move |row| Cell::Text(get(&instances[row]))),
        };
        let number = |name, get: fn(&Instance) -> Option<u32>| Column {
            name,
            kind: Kind::Integer,
            cell: Box::new(move |row| {
                get(&instances[row]).map_or(Cell::Null, |n| Cell::Integer(n.into()))
            }),
        };
        let mut columns = vec![
            text("id", |row| (*row.id).into()),
            text("puzzle", |row| row.puzzle.name.into()),
            text("metric", |row| row.puzzle.metric.unwrap_or_default().into()),
            text("state", |row| row.puzzle.model.state_text(&row.state).into()),
            number("limit", |row| row.limit),
            number("depth", |row| row.claim.depth()),
            text("label", |row| row.claim.label().into()),
            text("solution", |row| row.puzzle.model.moves_text(&row.solution).into()),
        ];
        for extra in &self.extras.columns {
            let kind = match extra.name.as_str() {
                first_moves::COLUMN => Kind::Words,
                _ => Kind::of((0..instances.len()).map(|row| extra.cell(row))),
            };
            let cell = move |row: usize| match (kind, instances[row].claim) {
                (Kind::Words, Claim::UpperBound(_) | Claim::Unlabeled(_))
                    if extra.cell(row).is_empty() =>
                {
                    Cell::Null
                }
                _ => kind.cell(extra.cell(row)),
            };
            columns.push(Column { name: &extra.name, kind, cell: Box::new(cell) });
        }
        columns
    }

    pub fn file_of(&self, part: &Part) -> String {
        format!("{}.{}", part.name, self.request.format.name())
    }

    /// The counts by depth: a header, and a row for each stratum and for all.
    pub fn count_table(&self) -> (Vec<&str>, Vec<Vec<String>>) {
        let Division { parts, counts } = &self.division;
        let names = parts.iter().map(|part| if part.name == WHOLE { "rows" } else { part.name });
        let shown = |count: usize| indicatif::HumanCount(count as u64).to_string();
        let mut rows: Vec<Vec<String>> = Vec::new();
        for split::Count { stratum, classes, rows: sizes } in counts {
            let start = [stratum.kind(), stratum.depth.to_string(), shown(*classes)];
            rows.push(start.into_iter().chain(sizes.iter().copied().map(shown)).collect());
        }
        let totals = parts.iter().map(|part| shown(part.rows.len()));
        rows.push(["all", "", ""].map(String::from).into_iter().chain(totals).collect());
        (["puzzle", "depth", "classes"].into_iter().chain(names).collect(), rows)
    }
}
