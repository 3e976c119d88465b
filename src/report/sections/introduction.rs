//! The opening of a report: what was measured, the terms that the first screen uses, and whether the
//! results are complete.

use std::collections::HashSet;

use super::puzzle::PuzzleAnalyses;
use crate::records::variant::StoredVariant;
use crate::report::document::{Block, Finding};
use crate::report::numbers::whole;
use crate::report::prose::{code, listed, printable};
use crate::report::study::Study;
use crate::wording::counted;

pub const WHAT_A_NODE_IS: &str = "a node is one move that the search tries";

pub fn title(puzzles: &[PuzzleAnalyses]) -> &'static str {
    if puzzles.iter().any(|puzzle| puzzle.ranking.is_some()) {
        "What each pruning rule is worth"
    } else if puzzles.iter().any(|puzzle| puzzle.fastest.is_some()) {
        "The fastest set of rules"
    } else {
        "How the solvers did"
    }
}

fn instance_count(study: &Study) -> usize {
    let ids = study
        .families
        .iter()
        .flat_map(|family| family.ids.iter().map(|id| (&family.puzzle, &family.metric, id)));
    // An instance that was both searched and estimated is in two families.
    if study.estimates > 0 { HashSet::<_>::from_iter(ids).len() } else { ids.count() }
}

pub fn subtitle(study: &Study) -> String {
    let solves = counted(study.rows, "solve");
    let estimates = counted(study.estimates, "estimate");
    let work = match (study.rows, study.estimates) {
        (_, 0) => solves,
        (0, _) => estimates,
        _ => format!("{solves} and {estimates}"),
    };
    let mut text = format!("{work} of {}", counted(instance_count(study), "instance"));
    if let Some(run) = &study.manifest {
        text += &format!(", measured by prunelab {}", printable(&run.program_version, 40));
    }
    text
}

/// Two sentences on what was measured, and then the terms that the rules' explanations rely on.
pub fn paragraphs(puzzles: &[PuzzleAnalyses]) -> Vec<Block> {
    let is_ranked = puzzles.iter().any(|puzzle| puzzle.ranking.is_some());
    let opening = if is_ranked {
        format!(
            "We solved puzzle positions, called instances, with pruning rules switched on and off, \
             and measured the work in time and in nodes: {WHAT_A_NODE_IS}. A rule's factor says how \
             many times less work the search needs with it, so 10× means a tenth."
        )
    } else {
        format!(
            "We solved puzzle positions, called instances, with each solver or set of rules, and \
             measured the work in time and in nodes: {WHAT_A_NODE_IS}. A factor says how many times \
             less work one of them needs than another, so 10× means a tenth."
        )
    };
    let mut blocks = vec![Block::Paragraph(opening)];
    blocks.extend(puzzles.iter().filter_map(variant).map(Block::Paragraph));
    let explains_rules = |puzzle: &PuzzleAnalyses| {
        (puzzle.ranking.is_some() || puzzle.fastest.is_some()) && !puzzle.rules().is_empty()
    };
    if puzzles.iter().any(explains_rules) {
        blocks.push(Block::Paragraph(format!(
            "A rule skips a move, or cuts (abandons) a position, that the search can do without. \
             Some rules read a pattern database: a table of the moves that part of the puzzle \
             needs, which is a lower bound for the whole. {} is every rule that loses no answer, \
             {} is all but one, and {} is no rule.",
            code("all"),
            code("all-RULE"),
            code("none")
        )));
    }
    blocks
}

/// Says which definition, moves and target a puzzle's results hold for, unless it is the plain one.
fn variant(puzzle: &PuzzleAnalyses) -> Option<String> {
    let StoredVariant { definition, moves, target } = puzzle.analyses().next()?.family.variant();
    let mut facts = Vec::new();
    for (words, value) in
        [("is defined by", definition), ("has only the moves", moves), ("has the target", target)]
    {
        if !value.is_empty() {
            facts.push(format!("{words} {}", code(&printable(&value, 100))));
        }
    }
    (!facts.is_empty()).then(|| format!("Here {} {}.", puzzle.name, listed(facts)))
}

/// Warns if the results are only a part of their run.
pub fn incompleteness_warnings(study: &Study) -> Vec<Finding> {
    let unfinished = |done: u64, planned: u64, noun: &str| {
        let text = format!(
            "{} of {} are done, and {} missing. Repeat the run's command to finish it.",
            whole(done),
            counted(planned, noun),
            whole(planned - done)
        );
        Finding::warning("Unfinished", text)
    };
    let planned_estimates = study.manifest.as_ref().map_or(0, |run| run.estimates);
    let mut warnings = Vec::new();
    if let Some(planned) = study.rows_planned() {
        warnings.push(unfinished(study.rows, planned, "solve"));
    } else if study.estimates < planned_estimates {
        warnings.push(unfinished(study.estimates, planned_estimates, "estimate"));
    } else if study.manifest.as_ref().is_some_and(|run| !run.finished) {
        let text = "The run's last steps are missing. Repeat its command to finish it.";
        warnings.push(Finding::warning("Unfinished", text.into()));
    } else if study.rows + study.estimates == 0 {
        warnings.push(Finding::warning("Empty", "There are no results.".into()));
    }
    if let Some(run) = &study.manifest
        && let Some(shard) = run.shard
        && shard.count > 1
    {
        let text = format!("This is shard {shard}. Merge the shards for the whole run.");
        warnings.push(Finding::warning("One shard", text));
    }
    warnings
}
