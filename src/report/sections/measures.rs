//! A table with a row for each rule that holds its figures from all measures side by side, and an
//! explanation of why they differ.

use super::puzzle::PuzzleAnalyses;
use super::ranking::{column_title, measure_name, ranked_rules};
use crate::report::analysis::ranking::{Basis, Ranking};
use crate::report::document::{ReportTable, TableCell, field};
use crate::report::numbers::times;
use crate::report::prose::code;
use crate::report::ratio::Ratio;

/// Two figures of a rule are said to differ if one is at least this many times the other.
const DIFFERENT: f64 = 1.2;

/// The table's columns in nodes. Each is a ranking by one measure, from estimates or from searches.
pub struct Measures<'p, 'a> {
    puzzle: &'p PuzzleAnalyses<'a>,
    columns: Vec<Ranking<'a>>,
}

impl<'p, 'a> Measures<'p, 'a> {
    /// Returns `None` unless the puzzle's rules are ranked, and have two figures or more.
    pub fn of(puzzle: &'p PuzzleAnalyses<'a>) -> Option<Self> {
        puzzle.ranking.as_ref()?;
        let mut columns = Vec::new();
        for basis in [Basis::Shapley, Basis::Alone, Basis::Removed] {
            let by = |analysis| Ranking::by(analysis, basis);
            columns.extend(puzzle.estimated.and_then(by));
            columns.extend(puzzle.searched.and_then(by).or_else(|| by(puzzle.searched_follow_up?)));
        }
        (columns.len() > 1).then_some(Self { puzzle, columns })
    }

    fn column(&self, basis: Basis, is_estimated: bool) -> Option<&Ranking<'a>> {
        let is_wanted = |own: &&Ranking| own.basis == basis && own.is_estimated() == is_estimated;
        self.columns.iter().find(is_wanted)
    }

    pub fn table(&self) -> ReportTable {
        let timed = self.column(Basis::Removed, false);
        let mut rules = ranked_rules(self.puzzle);
        rules.extend(self.columns.iter().flat_map(|column| &column.ranks).map(|rank| rank.rule));
        let mut rows = Vec::new();
        for rule in rules {
            let mut row = vec![field("rule", "rule", TableCell::name(rule))];
            for column in &self.columns {
                let kind = if column.is_estimated() { "estimated" } else { "searched" };
                let key = format!("{}_{kind}", column.basis.key());
                let cell = TableCell::Heat(column.factor_of(rule));
                row.push(field(key, column_title(column), cell).under(measure_name(column.basis)));
            }
            if let Some(column) = timed {
                let worth = column.source.rules.iter().find(|worth| worth.rule == rule);
                let time = worth.and_then(|worth| worth.removed.as_ref()?.gain.time);
                let title = format!("time, {}", column.span);
                let group = measure_name(Basis::Removed);
                row.push(field("removed_time", title, TableCell::Heat(time)).under(group));
            }
            rows.push(row);
        }
        let puzzle = self.puzzle;
        let caption =
            format!("{}: each rule's factors, in nodes unless marked as time.", puzzle.name);
        ReportTable::new(format!("{}-measures", puzzle.slug), caption, rows)
    }

    /// A rule's factor by one measure. It comes from the same kind of data as the ranking if it can.
    fn figure(&self, basis: Basis, rule: &str) -> Option<(&Ranking<'a>, Ratio)> {
        let is_estimated = self.puzzle.ranking.as_ref()?.is_estimated();
        [is_estimated, !is_estimated].into_iter().find_map(|is_estimated| {
            let column = self.column(basis, is_estimated)?;
            Some((column, column.factor_of(rule)?))
        })
    }

    /// Whether the rule gains much more alone than its removal costs, on the same instances.
    fn overlaps_others(&self, rule: &str) -> bool {
        let figures = self.figure(Basis::Alone, rule).zip(self.figure(Basis::Removed, rule));
        figures.is_some_and(|((one, alone), (other, removed))| {
            one.scope == other.scope && alone.value > DIFFERENT * removed.value
        })
    }

    /// Explains the measures, with the best rule whose figures differ as the example.
    pub fn explanation(&self) -> Option<String> {
        let ranking = self.puzzle.ranking.as_ref()?;
        let overlapping = ranking.ranks.iter().find(|rank| self.overlaps_others(rank.rule));
        let rule = overlapping.unwrap_or(&ranking.ranks[0]).rule;
        let figure = |basis| {
            let (column, factor) = self.figure(basis, rule)?;
            let place = format!(" in searches of {}", column.span);
            Some(times(&factor) + if column.scope == ranking.scope { "" } else { &place })
        };

        let mut text = format!("A rule's worth depends on the other rules. Take {}.", code(rule));
        if let Some(alone) = figure(Basis::Alone) {
            text += &format!(" Alone, with no other rule on, it gains {alone}.");
        }
        if let Some(removed) = figure(Basis::Removed) {
            text += &format!(" Removing it from {} costs {removed}", code(ranking.source.all));
            if self.overlaps_others(rule) {
                text += ", because the other rules make many of the same cuts";
            }
            text += ".";
        }
        if let Some(shapley) = figure(Basis::Shapley) {
            text += &format!(
                " Its Shapley factor, {shapley}, averages its gain over every order of switching \
                 the rules on, and is the fairest single figure."
            );
        }
        let bases = [Basis::Alone, Basis::Shapley, Basis::Removed];
        text.extend(bases.into_iter().find_map(|basis| self.searched_example(basis, rule)));
        Some(text)
    }

    /// A sentence on the rule's figure from real searches, if that differs from its estimate.
    fn searched_example(&self, basis: Basis, rule: &str) -> Option<String> {
        let estimates = self.column(basis, true)?;
        let searches = self.column(basis, false)?;
        let factor = searches.factor_of(rule)?;
        let log_ratio = (factor.value / estimates.factor_of(rule)?.value).ln();
        let cause = if searches.span == estimates.span {
            "An estimate (≈) counts a whole tree, but a real search stops at its first solution"
        } else {
            "Depth matters too"
        };
        let measure = match basis {
            Basis::Shapley => "its Shapley factor is",
            Basis::Alone => "alone it gains",
            Basis::Removed => "its removal costs",
        };
        let span = &searches.span;
        (log_ratio.abs() > DIFFERENT.ln())
            .then(|| format!(" {cause}: in searches of {span}, {measure} {}.", times(&factor)))
    }
}
