//! Reports the wrong answers of rules that are declared unsound. Those are a result of the study and
//! not a failure of it, so they get a finding and an example instead of an alarm.

use std::path::Path;

use anyhow::Result;

use super::phrases::names;
use super::positions::{self, DrawState, states};
use super::puzzle::PuzzleAnalyses;
use crate::records::manifest::SetEntry;
use crate::records::results::Verdict;
use crate::records::run_files::DATASET;
use crate::report::analysis::Analysis;
use crate::report::analysis::strata::StratumKind;
use crate::report::document::{Block, Exhibit, Finding};
use crate::report::numbers::whole;
use crate::report::prose::code;
use crate::report::study::{Family, Solve, Study, solve_of};
use crate::search::Guarantee;
use crate::sorting;
use crate::wording::counted;

const MOST_SHOWN: usize = 3;

/// The smallest set in which some unsound rules went wrong.
struct Witness<'a> {
    set: &'a str,
    /// The set's unsound rules, or its own name if it is a solver.
    rules: Vec<&'a str>,
}

fn witnesses(family: &Family) -> Vec<Witness<'_>> {
    let is_wrong = |set: &&SetEntry| family.solves(&set.name).iter().any(Solve::is_false);
    let mut sets =
        Vec::from_iter(family.planned_sets().iter().filter(|set| !set.sound).filter(is_wrong));
    sorting::by_key(&mut sets, |set| set.rules.len());
    let mut witnesses: Vec<Witness> = Vec::new();
    for set in sets {
        let mut rules = Vec::new();
        for rule in family.planned_rules() {
            if rule.guarantee == Guarantee::Unsound.name() && set.rules.contains(&rule.name) {
                rules.push(rule.name.as_str());
            }
        }
        if rules.is_empty() {
            rules.push(&set.name);
        }
        let is_explained = |known: &Witness| known.rules.iter().all(|rule| rules.contains(rule));
        if !witnesses.iter().any(is_explained) {
            witnesses.push(Witness { set: &set.name, rules });
        }
    }
    witnesses
}

fn finding(puzzle: &PuzzleAnalyses, analysis: &Analysis, witness: &Witness) -> Finding {
    let Analysis { family, strata, .. } = analysis;
    let Witness { set, rules } = witness;
    let solves = family.solves(set);
    let wrong = Vec::from_iter(solves.iter().filter(|solve| solve.is_false()));

    let classic = family.entry("classic").map_or(&[][..], |entry| &entry.rules);
    let mut text = match rules[..] {
        [rule] if classic.iter().any(|name| name == rule) => {
            format!("{}, a rule of the published solution,", code(rule))
        }
        [rule] => code(rule),
        _ => format!("The set with {}", names(rules)),
    };
    let only_misses = wrong.iter().all(|solve| solve.verdict != Verdict::WrongAnswer);
    text += if only_misses { " misses the right answer" } else { " gives a wrong answer" };
    let has_spare = |solve: &&Solve| matches!(strata.of(solve).kind, StratumKind::Spare(_));
    let count = whole(wrong.len());
    text += &if wrong.iter().all(has_spare) {
        let instances = counted(solves.iter().filter(has_spare).count(), "instance");
        format!(
            " on {count} of {instances} with spare moves, where the answer must be longer than the \
             shortest solution."
        )
    } else {
        format!(" on {count} of {}.", counted(solves.len(), "instance"))
    };
    text += &format!(" It is declared unsound, and {} leaves it out.", code("all"));
    if let [rule] = rules[..]
        && !puzzle.explanation(rule).is_empty()
    {
        text += &format!(" What it does: {}", puzzle.explanation(rule));
    }
    Finding::new("Unsound rule", text)
}

/// The wrong solve that is easiest to follow: one that finds nothing, with few moves and nodes.
fn simplest_mistake<'a>(analysis: &Analysis<'a>, set: &str) -> Option<&'a Solve> {
    let wrong = analysis.family.solves(set).iter().filter(|solve| solve.is_false());
    wrong.min_by_key(|solve| {
        let nodes = solve.nodes.unwrap_or(0.0) as u64;
        (solve.verdict != Verdict::NoSolution, analysis.strata.of(solve).moves, nodes)
    })
}

fn example_lines(analysis: &Analysis, set: &str, mistake: &Solve) -> Vec<String> {
    let family = analysis.family;
    let answer = |solve: &Solve| match solve.verdict {
        Verdict::NoSolution => "no solution".to_owned(),
        _ => code(family.solution(solve)),
    };
    let mut lines = vec![
        analysis.strata.of(mistake).name(),
        format!("{} finds {}.", code(set), answer(mistake)),
    ];
    let solves = family.sets.values().filter_map(|solves| solve_of(solves, mistake.instance));
    if let Some(right) = solves.into_iter().find(|solve| solve.verdict.is_answer() && !solve.wrong)
    {
        lines.push(format!("The right answer is {}.", answer(right)));
    }
    lines
}

/// A finding for each unsound rule that went wrong, and a drawing of one instance for the first.
pub fn section(
    folder: &Path,
    study: &Study,
    puzzle: &PuzzleAnalyses,
    draw: DrawState,
) -> Result<Vec<Block>> {
    let Some(analysis) = puzzle.searched else { return Ok(Vec::new()) };
    let family = analysis.family;
    let witnesses = witnesses(family);
    let Some(&Witness { set, .. }) = witnesses.first() else { return Ok(Vec::new()) };
    let findings =
        witnesses.iter().take(MOST_SHOWN).map(|witness| finding(puzzle, analysis, witness));
    let mut blocks = vec![Block::Findings(findings.collect())];
    if let Some(mistake) = simplest_mistake(analysis, set) {
        let id = &*family.ids[mistake.instance as usize];
        let state = states(&folder.join(DATASET), &[id])?.remove(0);
        let exhibit = positions::exhibit(study, (family, set), mistake, &state, draw);
        let lines = example_lines(analysis, set, mistake);
        blocks.push(Block::Exhibits(vec![Exhibit { lines, ..exhibit }]));
    }
    Ok(blocks)
}
