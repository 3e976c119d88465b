//! The blocks that a report is made of, independent of the format that it is written in.

use super::table::{ReportTable, TableCell, field};
use crate::drawing::Drawing;
use crate::report::plot::Figure;
use crate::report::ratio::Ratio;

#[derive(Clone)]
pub enum Block {
    /// A top-level heading, which the page's table of contents links to.
    Title(String),
    Heading(String),
    Paragraph(String),
    Findings(Vec<Finding>),
    /// A part of the page that shows only its title until the reader opens it.
    Folded {
        title: String,
        blocks: Vec<Block>,
    },
    Chart(Chart),
    Table(ReportTable),
    Figure(Figure),
    Exhibits(Vec<Exhibit>),
}

/// A few sentences under a short label, such as `Cut off: 0 of 900 solves.`
#[derive(Clone)]
pub struct Finding {
    pub label: &'static str,
    pub text: String,
    pub severity: Severity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Note,
    /// The finding limits how far the others can be trusted.
    Warning,
    /// A warning that answers were wrong.
    WrongAnswers,
}

impl Finding {
    pub fn new(label: &'static str, text: String) -> Self {
        Self { label, text, severity: Severity::Note }
    }

    pub fn warning(label: &'static str, text: String) -> Self {
        Self { label, text, severity: Severity::Warning }
    }

    pub fn wrong_answers(text: String) -> Self {
        Self { label: "Wrong", text, severity: Severity::WrongAnswers }
    }

    pub fn is_warning(&self) -> bool {
        self.severity != Severity::Note
    }
}

/// Adds a block of findings, unless there are none.
pub fn push_findings(blocks: &mut Vec<Block>, findings: Vec<Finding>) {
    if !findings.is_empty() {
        blocks.push(Block::Findings(findings));
    }
}

/// A bar chart with a row for each rule, which also explains the rule. Markdown and LaTeX make a
/// table of it.
#[derive(Clone)]
pub struct Chart {
    pub caption: String,
    /// The title of each column of bars. A column holds one measure.
    pub columns: Vec<String>,
    pub rows: Vec<ChartRow>,
}

#[derive(Clone)]
pub struct ChartRow {
    pub rule: String,
    pub explanation: String,
    /// The rule's factor in each column that has one.
    pub factors: Vec<Option<Ratio>>,
}

impl Chart {
    /// The length of a factor's bar, from 0 to 1. All columns share one logarithmic scale.
    pub(super) fn length_of(&self, factor: f64) -> f64 {
        let factors = self.rows.iter().flat_map(|row| &row.factors).flatten();
        // The scale leaves room for an interval, unless that is very wide.
        let end = |ratio: &Ratio| ratio.interval_or_value().1.min(2.0 * ratio.value).ln();
        let longest = factors.map(end).fold(1.0, f64::max);
        (factor.ln() / longest).clamp(0.0, 1.0)
    }

    pub(super) fn to_table(&self) -> ReportTable {
        let mut rows = Vec::new();
        for ChartRow { rule, explanation, factors } in &self.rows {
            let mut row = vec![field("", "rule", TableCell::name(rule))];
            for (title, &factor) in self.columns.iter().zip(factors) {
                row.push(field("", title.clone(), TableCell::Ratio(factor)));
            }
            row.push(field("", "what it does", TableCell::Prose(explanation.clone())).detail());
            rows.push(row);
        }
        ReportTable::new(String::new(), self.caption.clone(), rows)
    }
}

/// One instance as the page presents it.
#[derive(Clone)]
pub struct Exhibit {
    pub id: String,
    pub drawing: Option<Drawing>,
    /// A few short lines, such as its depth, its cost and its answer.
    pub lines: Vec<String>,
    /// The command that repeats its solve.
    pub command: Option<String>,
}
