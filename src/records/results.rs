//! The results of a run: `results.csv` has a row for each solve, and `cuts.csv` has a row for each
//! rule that cut nodes in a solve.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::dataset::Claim;
use super::manifest::Manifest;
use super::run_files::DATASET;
use super::stream::{Cells, WholeRows};
use crate::input::table;
use crate::wording::unknown_name;

pub const COLUMNS: [&str; 22] = [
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
    "expanded",
    "stored",
];

/// The columns of this run's `results.csv`. Each format has added some at the end.
pub fn columns(run: &Manifest) -> &'static [&'static str] {
    match run.format_version {
        1 => &COLUMNS[..19],
        2 => &COLUMNS[..20],
        _ => &COLUMNS,
    }
}

pub const CUT_COLUMNS: [&str; 4] = ["id", "config", "rule", "cuts"];
pub const ESTIMATE_COLUMNS: [&str; 5] = ["id", "config", "nodes", "low", "high"];

/// The start of the `reason` with which the judge rejects moves that do solve the instance, but are
/// too many or too few.
pub const WRONG_LENGTH: &str = "wrong length";

/// How a solve ended: the `outcome` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solved,
    NoSolution,
    NodeLimit,
    TimeLimit,
    LengthLimit,
    WrongAnswer,
    Crashed,
    /// An outside program used more memory than it may.
    OverMemory,
    /// A search stopped before it would pass its budget.
    MemoryLimit,
    WidthLimit,
}

impl Verdict {
    const ALL: [Self; 9] = [
        Self::Solved,
        Self::NoSolution,
        Self::NodeLimit,
        Self::TimeLimit,
        Self::LengthLimit,
        Self::WrongAnswer,
        Self::Crashed,
        Self::OverMemory,
        Self::WidthLimit,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::NoSolution => "no-solution",
            Self::NodeLimit => "node-limit",
            Self::TimeLimit => "time-limit",
            Self::LengthLimit => "length-limit",
            Self::WrongAnswer => "wrong-answer",
            Self::Crashed => "crashed",
            Self::OverMemory | Self::MemoryLimit => "memory-limit",
            Self::WidthLimit => "width-limit",
        }
    }

    /// Whether the search ran to its end, with or without a solution.
    pub fn is_answer(self) -> bool {
        matches!(self, Self::Solved | Self::NoSolution)
    }

    /// Whether the program failed before it gave an answer.
    pub fn is_crash(self) -> bool {
        matches!(self, Self::Crashed | Self::OverMemory)
    }

    /// Whether a limit stopped the search.
    pub fn is_cut_off(self) -> bool {
        matches!(
            self,
            Self::NodeLimit
                | Self::TimeLimit
                | Self::LengthLimit
                | Self::MemoryLimit
                | Self::WidthLimit
        )
    }

    /// Two verdicts share the name `memory-limit`. This reads it as that of a program.
    pub fn parse(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(text));
        found.with_context(|| unknown_name("outcome", text, Self::ALL.map(Self::name)))
    }
}

/// One row of `results.csv`. The fields are in the order of [`COLUMNS`].
#[derive(Clone, Copy, Debug)]
pub struct ResultRow<'a> {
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
    /// `None` for a solver that does not count nodes.
    pub nodes: Option<u64>,
    pub cpu_ns: u64,
    pub wall_ns: u64,
    pub nodes_before_last: Option<u64>,
    /// The cuts of all rules together. Comparing it with `cuts.csv` shows whether this solve's rows
    /// there are complete.
    pub cuts: Option<u64>,
    /// Why the answer failed a check, or the program was rejected.
    pub reason: &'a str,
    /// Measured only for an outside program.
    pub peak_memory_bytes: Option<u64>,
    /// The instance's label in the dataset, which says whether `depth` is exact or an upper bound.
    pub label: &'a str,
    /// The positions whose moves were tried. It is `None` where they are not counted, as is `stored`.
    pub expanded: Option<u64>,
    /// The most positions held at once.
    pub stored: Option<u64>,
}

impl ResultRow<'_> {
    /// Returns the `depth` column as the first value, or as the second if it is only an upper
    /// bound.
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
        cells.word(self.label).number(self.expanded).number(self.stored).end();
    }

    /// Writes this solve's row of `cuts.csv` for one rule.
    pub fn write_cuts(&self, rule: &str, cuts: u64, output: &mut Vec<u8>) {
        Cells(output).text(self.id).text(self.config).word(rule).number(Some(cuts)).end();
    }
}

/// The ids of the instances labeled `upper-bound`. This reads the run's dataset, for results in
/// format 1, which have no `label` column.
fn bounded_ids(folder: &Path) -> Result<HashSet<String>> {
    let path = folder.join(DATASET);
    let mut ids = HashSet::new();
    if path.exists() {
        let mut sheet = table::open(&path, &["id"])?;
        let id = sheet.column("id");
        let label = sheet.column("label");
        while sheet.advance()? {
            if sheet.text(label) == Claim::UpperBound(0).label() {
                ids.insert(sheet.text(id).to_owned());
            }
        }
    }
    Ok(ids)
}

/// Calls `visit` for each row, and adds the file and line to its errors.
///
/// If the `run.json` beside the file says that the run is unfinished, an incomplete last row is
/// skipped. If it says that the run is finished, missing rows are an error.
pub fn read(path: &Path, mut visit: impl FnMut(ResultRow) -> Result<()>) -> Result<()> {
    read_rows(path, &mut visit)
}

/// The body of [`read`], which is not compiled again for each caller.
fn read_rows(path: &Path, visit: &mut dyn FnMut(ResultRow) -> Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let manifest = Manifest::read(folder)?;
    // The last row of an unfinished run may be cut off, or still being written.
    let max_rows = match &manifest {
        Some(run) if !run.finished => WholeRows::open(path, columns(run))?.count()?,
        _ => u64::MAX,
    };
    if max_rows == 0 {
        return Ok(());
    }
    let mut sheet = table::open(path, &COLUMNS[..15])?;
    let [id, puzzle, metric, depth, limit, goal, config, repeat, outcome, wrong, rest @ ..] =
        COLUMNS.map(|name| sheet.column(name));
    let [length, solution, nodes, cpu_ns, wall_ns, before_last, cuts, reason, rest @ ..] = rest;
    let [peak_memory, label, expanded, stored] = rest;
    let has_labels = sheet.titles().iter().any(|title| title.eq_ignore_ascii_case("label"));
    let bounded = if has_labels { HashSet::new() } else { bounded_ids(folder)? };
    let mut rows = 0;
    while rows < max_rows && sheet.advance()? {
        let mut visit_row = || {
            visit(ResultRow {
                id: sheet.text(id),
                puzzle: sheet.text(puzzle),
                metric: sheet.text(metric),
                depth: sheet.number(depth)?,
                limit: sheet.number(limit)?,
                goal: sheet.text(goal),
                config: sheet.text(config),
                repeat: sheet.required_number(repeat)?,
                outcome: match Verdict::parse(sheet.text(outcome))? {
                    Verdict::OverMemory if !sheet.text(stored).is_empty() => Verdict::MemoryLimit,
                    verdict => verdict,
                },
                wrong: sheet.required_number(wrong)?,
                length: sheet.number(length)?,
                solution: sheet.text(solution),
                nodes: sheet.number(nodes)?,
                cpu_ns: sheet.required_number(cpu_ns)?,
                wall_ns: sheet.required_number(wall_ns)?,
                nodes_before_last: sheet.number(before_last)?,
                cuts: sheet.number(cuts)?,
                reason: sheet.text(reason),
                peak_memory_bytes: sheet.number(peak_memory)?,
                label: if bounded.contains(sheet.text(id)) {
                    Claim::UpperBound(0).label()
                } else {
                    sheet.text(label)
                },
                expanded: sheet.number(expanded)?,
                stored: sheet.number(stored)?,
            })
        };
        visit_row().map_err(|cause| sheet.fault(cause))?;
        rows += 1;
    }
    let solves = manifest.filter(|manifest| manifest.finished).map_or(0, |run| run.solves);
    ensure!(
        rows >= solves,
        "{} is cut off: it has {rows} of the finished run's {solves} rows. The run's command \
         repairs it; to report on rows that you chose, copy them to a folder without run.json",
        path.display()
    );
    Ok(())
}
