//! `results.csv`, a row a solve, and `cuts.csv`, a row for each rule that cut in a solve.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::sheet::Sheet;
use super::spelling::unknown_name;

pub const COLUMNS: [&str; 16] = [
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
];

pub const CUT_COLUMNS: [&str; 4] = ["id", "config", "rule", "cuts"];

/// How a solve ended: the `outcome` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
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

    pub fn is_cut_off(self) -> bool {
        matches!(self, Self::NodeLimit | Self::TimeLimit)
    }

    fn parse(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(text));
        found.with_context(|| unknown_name("outcome", text, Self::ALL.map(Self::name)))
    }
}

impl From<Verdict> for &str {
    fn from(verdict: Verdict) -> Self {
        verdict.name()
    }
}

/// Its fields are in the order of [`COLUMNS`]. Writers guard `id` and `config`.
#[derive(Clone, Copy, Debug, Serialize)]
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
}

/// Hands each row to `visit`, whose errors get the file and line added.
pub fn read(path: &Path, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
    let mut sheet = Sheet::open(path, &COLUMNS[..15], u64::MAX)?;
    let [
        id,
        puzzle,
        metric,
        depth,
        limit,
        goal,
        config,
        repeat,
        outcome,
        wrong,
        length,
        solution,
        nodes,
        cpu_ns,
        wall_ns,
        before_last,
    ] = COLUMNS.map(|name| sheet.column(name));
    while sheet.advance()? {
        let mut visit_row = || {
            visit(Row {
                id: sheet.text(id),
                puzzle: sheet.text(puzzle),
                metric: sheet.text(metric),
                depth: sheet.number(depth)?,
                limit: sheet.number(limit)?,
                goal: sheet.text(goal),
                config: sheet.text(config),
                repeat: sheet.required_number(repeat)?,
                outcome: Verdict::parse(sheet.text(outcome))?,
                wrong: sheet.required_number(wrong)?,
                length: sheet.number(length)?,
                solution: sheet.text(solution),
                nodes: sheet.number(nodes)?,
                cpu_ns: sheet.required_number(cpu_ns)?,
                wall_ns: sheet.required_number(wall_ns)?,
                nodes_before_last: sheet.number(before_last)?,
            })
        };
        visit_row().map_err(|cause| sheet.fault(cause))?;
    }
    Ok(())
}
