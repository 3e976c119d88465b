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
        let follow_up = puzzle.searched_ranking.as_ref().map(|ranking| ranking.source);
        let mut columns = Vec::new();
        for basis in [Basis::Shapley, Basis::Alone, Basis::Removed] {
            let by = |analysis| Ranking::by(analysis, basis);
            columns.extend(puzzle.estimated.and_then(by));
            columns.extend(puzzle.searched.and_then(by).or_else(|| by(follow_up?)));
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

    /// Explains the measures, with the best rule whose figures differ as the example.
    pub fn explanation(&self) -> Option<String> {
        let ranking = self.puzzle.ranking.as_ref()?;
        let figure = |basis, is_estimated, rule: &str| -> Option<Ratio> {
            self.column(basis, is_estimated)?.factor_of(rule)
        };
        let is_estimated = ranking.is_estimated();
        let overlap = |rule: &str| {
            let alone = figure(Basis::Alone, is_estimated, rule)?;
            Some(alone.value / figure(Basis::Removed, is_estimated, rule)?.value)
        };
        let overlapping = ranking.ranks.iter().find(|rank| overlap(rank.rule) > Some(DIFFERENT));
        let rule = overlapping.unwrap_or(&ranking.ranks[0]).rule;

        let mut sentences =
            vec![format!("A rule's worth depends on the other rules. Take {}.", code(rule))];
        if let Some(alone) = figure(Basis::Alone, is_estimated, rule) {
            sentences.push(format!("Alone, with no other rule on, it gains {}.", times(&alone)));
        }
        if let Some(removed) = figure(Basis::Removed, is_estimated, rule) {
            let all = code(ranking.source.all);
            let cause = match overlap(rule) {
                Some(DIFFERENT..) => ", because the other rules make many of the same cuts",
                _ => "",
            };
            sentences.push(format!("Removing it from {all} costs {}{cause}.", times(&removed)));
        }
        if let Some(shapley) = figure(Basis::Shapley, is_estimated, rule) {
            sentences.push(format!(
                "Its Shapley factor, {}, averages its gain over every order of switching the rules \
                 on, and is the fairest single figure.",
                times(&shapley)
            ));
        }
        sentences.extend(self.searched_example(rule, ranking));
        Some(sentences.join(" "))
    }

    /// Gives one of the rule's figures from real searches, and says why it is not the estimate.
    fn searched_example(&self, rule: &str, ranking: &Ranking) -> Option<String> {
        if !ranking.is_estimated() {
            return None;
        }
        let (column, factor) = [Basis::Alone, Basis::Shapley].into_iter().find_map(|basis| {
            let column = self.column(basis, false)?;
            Some((column, column.factor_of(rule)?))
        })?;
        let cause = if column.span == ranking.span {
            "Those figures are of whole trees, but a real search stops at its first solution"
        } else {
            "Depth matters too"
        };
        let measure = if column.basis == Basis::Alone { "gain alone" } else { "Shapley factor" };
        let span = &column.span;
        Some(format!("{cause}: in searches of {span}, its {measure} is {}.", times(&factor)))
    }
}
