//! Puts the rankings of several puzzles side by side, if they rank the same rules.

use super::puzzle::PuzzleAnalyses;
use super::ranking::measure_name;
use crate::report::analysis::ranking::{Rank, Ranking};
use crate::report::document::{ReportTable, TableCell, field};
use crate::sorting;

pub const TITLE: &str = "The same rules on each puzzle";

/// A table of the puzzles' first rankings, and one of their rankings by real searches.
pub fn tables(puzzles: &[PuzzleAnalyses]) -> Vec<ReportTable> {
    let first = Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.ranking.as_ref()));
    let second = Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.second_ranking.as_ref()));
    let tables = [("across-puzzles", first), ("across-puzzles-searched", second)];
    tables.into_iter().filter_map(|(name, rankings)| table(name, puzzles, &rankings)).collect()
}

fn table(
    name: &str,
    puzzles: &[PuzzleAnalyses],
    rankings: &[Option<&Ranking>],
) -> Option<ReportTable> {
    let rankings: Vec<&Ranking> = rankings.iter().copied().collect::<Option<_>>()?;
    let [first, _, ..] = rankings[..] else { return None };
    let is_comparable = |other: &&Ranking| {
        (other.basis, other.is_estimated()) == (first.basis, first.is_estimated())
            && other.ranks.len() == first.ranks.len()
            && other.ranks.iter().all(|rank| first.factor_of(rank.rule).is_some())
    };
    if !rankings.iter().all(is_comparable) {
        return None;
    }

    let mut ranks = Vec::from_iter(&first.ranks);
    sorting::descending(&mut ranks, &|rank| {
        let factors = rankings.iter().filter_map(|ranking| ranking.factor_of(rank.rule));
        factors.map(|factor| factor.value.ln()).sum()
    });
    let row = |&Rank { rule, .. }: &Rank| {
        let mut row = vec![field("rule", "rule", TableCell::name(rule))];
        for (puzzle, ranking) in puzzles.iter().zip(&rankings) {
            let title = format!("{}, {}", puzzle.name, ranking.span);
            row.push(field(
                puzzle.slug.to_owned(),
                title,
                TableCell::Heat(ranking.factor_of(rule)),
            ));
        }
        row
    };
    let origin = if first.is_estimated() { "estimated (≈)" } else { "from real searches" };
    let caption = format!(
        "{} in nodes, {origin}. The rules are in the order of their geometric means. Factors grow \
         with depth, so compare the order within each column, and not the columns' sizes.",
        measure_name(first.basis)
    );
    Some(ReportTable::new(name.to_owned(), caption, ranks.into_iter().map(row).collect()))
}
