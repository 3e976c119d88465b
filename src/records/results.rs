//! `results.csv`, a row a solve, and `cuts.csv`, a row for each rule that cut in a solve.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::dataset::Claim;
use super::manifest::Manifest;
use super::plain_rows::{self, Format, Reach};
use super::run_files::DATASET;
use super::stream::{Cells, WholeRows};
use crate::input::sheet::whole_number;
use crate::input::table;
use crate::wording::unknown_name;

pub const COLUMNS: [&str; 20] = [
    "id",
    "puzzle",
    "metric",
    "depth",
    "limit",
    "goal",
    "config",
    "repeat",
    "outcome",
    "wrong",
    "length",
    "solution",
    "nodes",
    "cpu_ns",
    "wall_ns",
    "nodes_before_last",
    "cuts",
    "reason",
    "peak_memory_bytes",
    "label",
];

/// Those that this run's file has.
pub fn columns(run: &Manifest) -> &'static [&'static str] {
    &COLUMNS[..if run.format_version == 1 { 19 } else { COLUMNS.len() }]
}

pub const CUT_COLUMNS: [&str; 4] = ["id", "config", "rule", "cuts"];
pub const ESTIMATE_COLUMNS: [&str; 5] = ["id", "config", "nodes", "low", "high"];

/// How a solve ended: the `outcome` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solved,
    NoSolution,
    NodeLimit,
    TimeLimit,
    WrongAnswer,
    Crashed,
}

impl Verdict {
    const ALL: [Self; 6] = [
        Self::Solved,
        Self::NoSolution,
        Self::NodeLimit,
        Self::TimeLimit,
        Self::WrongAnswer,
        Self::Crashed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::NoSolution => "no-solution",
            Self::NodeLimit => "node-limit",
            Self::TimeLimit => "time-limit",
            Self::WrongAnswer => "wrong-answer",
            Self::Crashed => "crashed",
        }
    }

    pub fn is_answer(self) -> bool {
        matches!(self, Self::Solved | Self::NoSolution)
    }

    pub fn is_cut_off(self) -> bool {
        matches!(self, Self::NodeLimit | Self::TimeLimit)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(text));
        found.with_context(|| unknown_name("outcome", text, Self::ALL.map(Self::name)))
    }
}

/// Its fields are in the order of [`COLUMNS`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub id: &'a str,
    pub puzzle: &'a str,
    pub metric: &'a str,
    pub depth: Option<u32>,
    pub limit: Option<u32>,
    pub goal: &'a str,
    pub config: &'a str,
    pub repeat: u32,
    pub outcome: Verdict,
    pub wrong: u8,
    pub length: Option<u32>,
    pub solution: &'a str,
    /// Empty for a solver that does not count them.
    pub nodes: Option<u64>,
    pub cpu_ns: u64,
    pub wall_ns: u64,
    pub nodes_before_last: Option<u64>,
    /// Of all rules together. It also tells whether the solve's rows in `cuts.csv` are all there.
    pub cuts: Option<u64>,
    /// Why the answer failed a check, or the program was rejected.
    pub reason: &'a str,
    /// Of an outside program.
    pub peak_memory_bytes: Option<u64>,
    /// The dataset's, which says what `depth` means.
    pub label: &'a str,
}

impl Row<'_> {
    /// The `depth` column as a depth, and as a bound on one.
    pub fn depth_and_upper_bound(&self) -> (Option<u32>, Option<u32>) {
        let is_bound = self.label.eq_ignore_ascii_case(Claim::UpperBound(0).label());
        if is_bound { (None, self.depth) } else { (self.depth, None) }
    }

    pub fn write(&self, output: &mut Vec<u8>) {
        let mut cells = Cells(output);
        cells.text(self.id).word(self.puzzle).word(self.metric);
        cells.number(self.depth).number(self.limit).word(self.goal).text(self.config);
        cells.number(Some(self.repeat)).word(self.outcome.name()).number(Some(self.wrong));
        cells.number(self.length).text(self.solution).number(self.nodes);
        cells.number(Some(self.cpu_ns)).number(Some(self.wall_ns)).number(self.nodes_before_last);
        cells.number(self.cuts).text(self.reason).number(self.peak_memory_bytes);
        cells.word(self.label).end();
    }

    /// Writes this solve's row of `cuts.csv` for one rule.
    pub fn write_cuts(&self, rule: &str, cuts: u64, output: &mut Vec<u8>) {
        Cells(output).text(self.id).text(self.config).word(rule).number(Some(cuts)).end();
    }
}

struct Results;

impl Format<{ COLUMNS.len() }> for Results {
    const COLUMNS: [&str; COLUMNS.len()] = COLUMNS;
    type Row<'a> = Row<'a>;

    fn parse<'a>(cells: [&'a str; COLUMNS.len()]) -> Result<Self::Row<'a>> {
        fn required<T: FromStr>(text: &str, column: &str) -> Result<T> {
            whole_number(text, column)?.with_context(|| format!("the column `{column}` is empty"))
        }
        let [id, puzzle, metric, depth, limit, goal, config, repeat, outcome, wrong, rest @ ..] =
            cells;
        let [length, solution, nodes, cpu_ns, wall_ns, before_last, cuts, reason, memory, label] =
            rest;
        Ok(Row {
            id,
            puzzle,
            metric,
            depth: whole_number(depth, "depth")?,
            limit: whole_number(limit, "limit")?,
            goal,
            config,
            repeat: required(repeat, "repeat")?,
            outcome: Verdict::parse(outcome)?,
            wrong: required(wrong, "wrong")?,
            length: whole_number(length, "length")?,
            solution,
            nodes: whole_number(nodes, "nodes")?,
            cpu_ns: required(cpu_ns, "cpu_ns")?,
            wall_ns: required(wall_ns, "wall_ns")?,
            nodes_before_last: whole_number(before_last, "nodes_before_last")?,
            cuts: whole_number(cuts, "cuts")?,
            reason,
            peak_memory_bytes: whole_number(memory, "peak_memory_bytes")?,
            label,
        })
    }
}

/// The ids with an upper bound, in a run from before the `label` column.
fn bounded_ids(folder: &Path) -> Result<HashSet<String>> {
    let (path, mut ids) = (folder.join(DATASET), HashSet::new());
    if path.exists() {
        let mut sheet = table::open(&path, &["id"])?;
        let (id, label) = (sheet.column("id"), sheet.column("label"));
        while sheet.advance()? {
            let is_bounded = sheet.text(label) == Claim::UpperBound(0).label();
            ids.extend(is_bounded.then(|| sheet.text(id).to_owned()));
        }
    }
    Ok(ids)
}

/// Hands each row to `visit`, whose errors get the file and line added. If the `run.json` beside
/// the file says that the run is unfinished, a torn last row is left out; if finished, missing
/// rows are an error.
pub fn read(path: &Path, mut visit: impl FnMut(Row) -> Result<()> + Send) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let manifest = Manifest::read(folder)?;
    // The last row of an unfinished run may be torn, or still on its way.
    let most = match &manifest {
        Some(run) if !run.finished => WholeRows::open(path, columns(run))?.count()?,
        _ => u64::MAX,
    };
    let rows = match most {
        0 => 0,
        u64::MAX => match plain_rows::read::<Results, _>(path, &mut visit)? {
            Reach { rows, is_end: true } => rows,
            Reach { rows, .. } => read_any_form(path, rows..most, visit)?,
        },
        _ => read_any_form(path, 0..most, visit)?,
    };
    let solves = manifest.filter(|manifest| manifest.finished).map_or(0, |run| run.solves);
    ensure!(
        rows >= solves,
        "{} is cut off: it has {rows} of the finished run's {solves} rows. The run's command \
         repairs it; to report on rows that you chose, copy them to a folder without run.json",
        path.display()
    );
    Ok(())
}

/// Visits the `wanted` rows, however the file was saved. Returns the number of rows read.
fn read_any_form(
    path: &Path,
    wanted: Range<u64>,
    mut visit: impl FnMut(Row) -> Result<()>,
) -> Result<u64> {
    let mut sheet = table::open(path, &COLUMNS[..15])?;
    let columns = COLUMNS.map(|name| sheet.column(name));
    let has_labels = sheet.titles().iter().any(|title| title.eq_ignore_ascii_case("label"));
    let bounded =
        if has_labels { HashSet::new() } else { bounded_ids(path.parent().unwrap_or(path))? };
    let mut rows = 0;
    while rows < wanted.end && sheet.advance()? {
        let mut visit_row = || {
            let row = Results::parse(columns.map(|column| sheet.text(column)))?;
            let is_bounded = bounded.contains(row.id);
            visit(if is_bounded { Row { label: Claim::UpperBound(0).label(), ..row } } else { row })
        };
        if rows >= wanted.start {
            visit_row().map_err(|cause| sheet.fault(cause))?;
        }
        rows += 1;
    }
    Ok(rows)
}
