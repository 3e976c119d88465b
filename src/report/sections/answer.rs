//! The main result for one puzzle: which rules to use, the chart of what each is worth, and a few
//! sentences on it.

use super::fastest::Fastest;
use super::phrases::{in_nodes_and_time, names};
use super::puzzle::PuzzleAnalyses;
use super::worth::sharing_loss;
use super::{findings, overestimates, quality, ranking, searches, sweeps};
use crate::records::manifest::Unestimated;
use crate::records::probes::Probes;
use crate::report::analysis::Analysis;
use crate::report::analysis::worth::{Sharing, Standing};
use crate::report::document::{Block, Finding, ReportTable, push_findings};
use crate::report::numbers::times;
use crate::report::plot::Panel;
use crate::report::prose::code;
use crate::report::ratio::{Gain, Pairs};

#[derive(Default)]
pub struct PuzzleAnswer {
    pub blocks: Vec<Block>,
    /// The puzzle's part of `headline.svg`.
    pub headline: Vec<Panel>,
    /// Findings on the puzzle as a whole that the first screen leaves out.
    pub further: Vec<Finding>,
    /// The table of the searches, if the first screen leaves it out.
    pub searches: Option<ReportTable>,
}

impl PuzzleAnswer {
    pub fn new(puzzle: &PuzzleAnalyses, probes: Option<&Probes>) -> Self {
        let mut answer = Self::default();
        let fastest = Fastest::of(puzzle);
        let mut opening = puzzle.searched.map(findings::warnings).unwrap_or_default();
        opening.extend(fastest.as_ref().map(Fastest::recommendation));
        push_findings(&mut answer.blocks, opening);

        let mut sentences = Vec::new();
        answer.searches = puzzle.searched.and_then(searches::table);
        let sweep = puzzle.analyses().find_map(sweeps::in_brief);
        let searches = answer.searches.take_if(|_| sweep.is_some() || puzzle.ranking.is_none());
        if sweep.is_some() || searches.is_some() {
            if let Some((figure, on_settings)) = sweep {
                answer.headline.clone_from(&figure.panels);
                answer.blocks.push(Block::Figure(figure));
                sentences = on_settings;
            }
            if let Some(table) = searches {
                answer.blocks.push(Block::Table(table));
                sentences.extend(puzzle.searched.and_then(searches::leaders));
            }
        } else if let Some(fastest) = fastest.as_ref().filter(|_| puzzle.ranking.is_none()) {
            answer.blocks.push(Block::Table(fastest.rules_table(puzzle)));
        } else {
            if let Some(first) = &puzzle.ranking {
                answer.headline = ranking::figure(puzzle, first, String::new()).panels;
                answer.blocks.extend(ranking::chart(puzzle).map(Block::Chart));
                sentences.extend(ranking::leaders(first));
                sentences.extend(ranking::disagreement(puzzle));
                if fastest.is_none() {
                    sentences.push(in_time(puzzle));
                }
            }
            sentences.extend(puzzle.main_analysis().map(findings::in_sum));
        }
        let untraded = puzzle.searched.filter(|searched| !sweeps::trades_length(searched));
        sentences.extend(untraded.and_then(quality::finding));
        sentences
            .extend(probes.into_iter().flat_map(|probes| overestimates::findings(puzzle, probes)));

        answer.further = puzzle.searched.map(shared_tables).unwrap_or_default();
        if answer.further.is_empty() {
            answer.further = puzzle.estimated.map(shared_tables).unwrap_or_default();
        }
        // Without a ranking by searches, these findings are all that is known of such rules.
        let place =
            if puzzle.second_ranking.is_some() { &mut answer.further } else { &mut sentences };
        place.extend(puzzle.unestimated().iter().map(|rule| not_estimated(puzzle, rule)));
        push_findings(&mut answer.blocks, sentences);
        answer
    }
}

/// Says what single removals show about time, and how to find the quickest set.
fn in_time(puzzle: &PuzzleAnalyses) -> Finding {
    let mut text = String::new();
    if let Some(searched) = puzzle.searched.filter(|searched| searched.has_removals()) {
        let with_standing = |standing| -> Vec<&str> {
            let removed = searched
                .rules
                .iter()
                .filter(|worth| worth.removed.as_ref().is_some_and(|effect| !effect.adds_rule()));
            removed.filter(|worth| worth.standing() == standing).map(|worth| worth.rule).collect()
        };
        for (standing, change) in [(Standing::Pays, "slower"), (Standing::CostsTime, "quicker")] {
            let rules = with_standing(standing);
            if !rules.is_empty() {
                let choice = if rules.len() > 1 { "any one of " } else { "" };
                let all = code(searched.all);
                text += &format!("{all} is {change} without {choice}{}. ", names(&rules));
            }
        }
    }
    let plan = code("run --plan fastest");
    text += &format!("Fewer nodes can take more time; {plan} finds which rules to use.");
    Finding::new("Time", text)
}

/// Says why a rule has no estimate, and what searches with and without it measured instead.
fn not_estimated(puzzle: &PuzzleAnalyses, rule: &Unestimated) -> Finding {
    let (gain, scope) = match puzzle.searched {
        Some(Analysis { family, strata, .. }) => {
            let tier = strata.last_tier();
            let with = strata.within(tier, family.solves(&rule.with));
            (Pairs::new(family.solves(&rule.without), &with).gain(), strata.describe(Some(tier)))
        }
        None => (Gain::default(), String::new()),
    };
    let gain = in_nodes_and_time(&gain, times);
    let with = code(&rule.with);
    let worth = if gain.is_empty() {
        format!("Measured runs of {with} with and without it were cut off; raise the node limit.")
    } else {
        format!("In real searches of {scope}, taking it from {with} costs {gain}.")
    };
    let cause = if rule.is_stateful { "is stateful" } else { "only orders the search" };
    let text = format!("{} {cause}, and is never estimated. {worth}", code(&rule.rule));
    Finding::new("Not estimated", text)
}

/// For each table that several rules share, says what removing all of those rules costs.
fn shared_tables(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Sharing { rules, removed, .. } in &analysis.sharing {
        let (gain, scope) = sharing_loss(analysis, removed);
        if removed.saves_nodes() && gain.nodes.is_some() {
            let rules = names(rules);
            let all = code(analysis.all);
            let loss = in_nodes_and_time(&gain, times);
            let text = format!("Taking {rules} from {all} together costs {loss}, {scope}.");
            findings.push(Finding::new("One table", text));
        }
    }
    findings
}
