//! Works out what an export holds: its rows, its columns, and their division into parts.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use digest_io::IoWrapper;
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::first_moves;
use super::kinship::Kinship;
use super::leaks::Leaks;
use super::split::{self, Division, PartShare, Shares, SplitPart};
use super::steps::StepTable;
use super::typed::{ColumnType, TypedCell, TypedColumn};
use crate::dataset::judge_inputs::JudgeInputs;
use crate::dataset::origin;
use crate::dataset::writing::{has_variants, write_with_extras};
use crate::domain::recipe::Origin;
use crate::domain::{Domain, Instance, Registry};
use crate::parallel;
use crate::records::dataset::Claim;
use crate::records::extras::{Extras, TextColumn};
use crate::records::variant;
use crate::search::Move;
use crate::sorting;

/// The name of the one part of an export that is not split.
pub const WHOLE: &str = "data";
pub const PROMPT: &str = "prompt";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Jsonl,
    Parquet,
    Judge,
    Kattis,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Csv, Self::Jsonl, Self::Parquet, Self::Judge, Self::Kattis];

    pub fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Parquet => "parquet",
            Self::Judge => "judge",
            Self::Kattis => "kattis",
        }
    }
}

/// The options of an `export` command.
pub struct ExportRequest<'a> {
    pub registry: &'static Registry,
    pub dataset: &'a Path,
    pub format: Format,
    pub shares: Option<Shares>,
    pub seed: u64,
    /// The move limit under which the answers of the contest formats are found.
    pub limit: Option<u32>,
    pub memory: u64,
    pub is_strict: bool,
    pub has_opaque_ids: bool,
    pub has_steps: bool,
    pub has_prompts: bool,
}

/// A dataset that has been divided into parts and is ready to be written.
pub struct Export<'a> {
    pub request: ExportRequest<'a>,
    pub instances: Vec<Instance>,
    pub origin: Origin,
    pub extras: Extras,
    pub inputs: JudgeInputs,
    /// The SHA-256 of the dataset as prunelab would write it, even if another program has saved the
    /// file in another style.
    pub sha256: String,
    /// Whether the last extra column holds first moves that this export has found.
    pub has_first_moves: bool,
    pub division: Division,
    /// `None` unless some rows are held out from training.
    pub leaks: Option<Leaks>,
    /// In a strict export, the leaks that there would be without `--strict`.
    pub plain_leaks: Option<Leaks>,
    pub steps: Option<StepTable>,
    /// The puzzles with unsolvable rows. Only their prompts need to state a limit.
    puzzles_with_limits: Vec<&'static Domain>,
}

/// Replaces each id by a hash of its position, so that it does not reveal the depth. A repeated
/// position is hashed again until its id is unique.
fn conceal_ids(instances: &mut [Instance], seed: u64) {
    let mut taken = HashSet::with_capacity(instances.len());
    for Instance { id, puzzle, state, .. } in instances {
        let position = [puzzle.name.as_bytes(), state.bytes()].concat();
        let mut hash = xxh3_64_with_seed(&position, seed);
        while !taken.insert(hash) {
            hash = xxh3_64_with_seed(&position, hash);
        }
        // The letter keeps spreadsheets from taking the id for a number.
        *id = format!("p{hash:016x}").into();
    }
}

impl<'a> Export<'a> {
    pub fn new(
        request: ExportRequest<'a>,
        mut instances: Vec<Instance>,
        mut extras: Extras,
    ) -> Result<Self> {
        let ExportRequest { registry, seed, is_strict, has_prompts, .. } = request;
        let shares = request
            .shares
            .clone()
            .unwrap_or(Shares(vec![PartShare { part: WHOLE, percent: 100.0 }]));
        let mut hasher = IoWrapper(Sha256::new());
        let holds_out = shares.holds_out();
        ensure!(
            holds_out || !is_strict,
            "--strict needs a share for train, and one for another part"
        );
        let mut puzzles_with_limits = Instance::puzzles(registry, &instances);
        if has_prompts {
            // Try one prompt of each puzzle now, so that `prompt` cannot fail later.
            for puzzle in &puzzles_with_limits {
                if let Some(row) = instances.iter().find(|row| row.puzzle == *puzzle) {
                    puzzle.prompt(&row.state, None)?;
                }
            }
        }
        puzzles_with_limits.retain(|puzzle| {
            instances.iter().any(|row| row.puzzle == *puzzle && row.claim == Claim::Unsolvable)
        });
        let (kin, hashed) = parallel::join(
            || Kinship::new(&instances, seed, holds_out),
            || write_with_extras(&mut hasher, &instances, &extras),
        );
        let sha256 = hashed.map(|()| hex::encode(hasher.0.finalize()))?;
        let origin = origin::of(request.dataset, &instances)?;

        let divide = |is_strict| split::divide(&instances, &kin, &shares, is_strict);
        let measure = |division: &Division| Leaks::measure(&instances, &kin, division);
        let mut division = divide(is_strict);
        let leaks = holds_out.then(|| measure(&division));
        let plain_leaks = is_strict.then(|| measure(&divide(false)));
        if request.has_opaque_ids {
            conceal_ids(&mut instances, seed);
            // The dataset's order would tell the depth too.
            for part in &mut division.parts {
                sorting::by_key(&mut part.rows, |&row| &*instances[row].id);
            }
        }
        let steps = || StepTable::new(&instances, &division.parts, holds_out, is_strict);
        let steps = request.has_steps.then(steps);
        extras.columns.retain(|column| !(has_prompts && column.name.eq_ignore_ascii_case(PROMPT)));
        let inputs = match request.format {
            Format::Judge => JudgeInputs::in_column(request.dataset, &instances, &extras)?,
            _ => JudgeInputs::default(),
        };
        let has_first_moves = false;
        Ok(Self {
            request,
            instances,
            origin,
            extras,
            inputs,
            sha256,
            has_first_moves,
            division,
            leaks,
            plain_leaks,
            steps,
            puzzles_with_limits,
        })
    }

    /// The parts that are written, and their total number of rows. With `--steps`, a row is a step
    /// instead of an instance.
    pub fn parts(&self) -> (&[SplitPart], usize) {
        match &self.steps {
            Some(steps) => (&steps.parts, steps.len()),
            None => (&self.division.parts, self.instances.len()),
        }
    }

    pub fn prompt(&self, instance: &Instance) -> String {
        let Instance { puzzle, state, limit, .. } = instance;
        let limit = limit.filter(|_| self.puzzles_with_limits.contains(puzzle));
        puzzle.prompt(state, limit).expect("`new` has tried a prompt of each puzzle")
    }

    /// Paragraphs about leaks, for both the terminal and the dataset card.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let summary = self.leaks.iter().map(|leaks| leaks.summary(self.plain_leaks.as_ref()));
        let steps = self.steps.iter().flat_map(|steps| steps.remarks.iter().cloned());
        summary.chain(steps).chain(self.limits_warning().map(str::to_owned))
    }

    /// A warning if the prompts state limits that differ from row to row, and so hint at the depth.
    fn limits_warning(&self) -> Option<&'static str> {
        let limits_differ = |puzzle: &&Domain| {
            let mut limits =
                self.instances.iter().filter(|row| row.puzzle == *puzzle).map(|row| row.limit);
            let first = limits.next();
            limits.any(|limit| Some(limit) != first)
        };
        (self.request.has_prompts && self.puzzles_with_limits.iter().any(limits_differ)).then_some(
            "Since some rows are unsolvable, the prompts state each row's limit. Those differ, and may \
             give the depth away; `generate --limit` makes them one.",
        )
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

    pub fn columns(&self) -> Vec<TypedColumn<'_>> {
        let instances = &self.instances[..];
        if let Some(steps) = &self.steps {
            return steps.columns(instances);
        }
        let text = |name, get: fn(&Instance) -> Cow<'_, str>| TypedColumn {
            name,
            kind: ColumnType::Text,
            cell: Box::new(move |row| TypedCell::Text(get(&instances[row]))),
        };
        let number = |name, get: fn(&Instance) -> Option<u32>| TypedColumn {
            name,
            kind: ColumnType::Integer,
            cell: Box::new(move |row| {
                get(&instances[row]).map_or(TypedCell::Null, |n| TypedCell::Integer(n.into()))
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
        if has_variants(instances) {
            columns
                .push(text(variant::COLUMN, |row| row.puzzle.variant.stored().to_string().into()));
        }
        for extra in &self.extras.columns {
            let kind = match extra.name.as_str() {
                first_moves::COLUMN => ColumnType::Words,
                _ => ColumnType::of((0..instances.len()).map(|row| extra.cell(row))),
            };
            // First moves that are unknown are null. An empty list would say that there are none.
            let cell = move |row: usize| match (kind, instances[row].claim) {
                (ColumnType::Words, Claim::UpperBound(_) | Claim::Unlabeled(_))
                    if extra.cell(row).is_empty() =>
                {
                    TypedCell::Null
                }
                _ => kind.cell(extra.cell(row)),
            };
            columns.push(TypedColumn { name: &extra.name, kind, cell: Box::new(cell) });
        }
        if self.request.has_prompts {
            let cell =
                Box::new(move |row: usize| TypedCell::Text(self.prompt(&instances[row]).into()));
            columns.push(TypedColumn { name: PROMPT, kind: ColumnType::Text, cell });
        }
        columns
    }

    pub fn file_of(&self, part: &SplitPart) -> String {
        format!("{}.{}", part.name, self.request.format.name())
    }

    /// The table of counts by depth: its header, a row for each stratum, and a row of totals.
    pub fn count_table(&self) -> (Vec<&str>, Vec<Vec<String>>) {
        let Division { parts, counts, .. } = &self.division;
        let names = parts.iter().map(|part| if part.name == WHOLE { "rows" } else { part.name });
        let shown = |count: usize| indicatif::HumanCount(count as u64).to_string();
        let mut rows: Vec<Vec<String>> = Vec::new();
        for split::StratumCount { stratum, classes, rows: sizes } in counts {
            let start = [stratum.kind(), stratum.depth.to_string(), shown(*classes)];
            rows.push(start.into_iter().chain(sizes.iter().copied().map(shown)).collect());
        }
        let totals = parts.iter().map(|part| shown(part.rows.len()));
        rows.push(["all", "", ""].map(String::from).into_iter().chain(totals).collect());
        (["puzzle", "depth", "classes"].into_iter().chain(names).collect(), rows)
    }
}
