//! The section on the hardest instances. It draws each one, and gives a command that repeats its
//! solve.

use std::path::Path;

use anyhow::Result;

use super::positions::{self, DrawState, states};
use crate::records::results::Verdict;
use crate::records::run_files::DATASET;
use crate::report::analysis::Analysis;
use crate::report::document::{Block, Exhibit};
use crate::report::numbers::duration;
use crate::report::prose::code;
use crate::report::ratio::Measure;
use crate::report::study::{Solve, Study};
use crate::sorting;
use crate::wording::counted;

const SHOWN: usize = 4;

/// The main set's hardest solves: first those without an answer, and then those with the most
/// nodes. For a program, which counts no nodes, time decides instead.
fn hardest<'a>(analysis: &Analysis<'a>) -> Vec<&'a Solve> {
    let mut solves: Vec<&Solve> = analysis.family.solves(analysis.main_set).iter().collect();
    let order = |solve: &&Solve| {
        let cost = solve.nodes.unwrap_or(solve.cpu_ns) as u64;
        (std::cmp::Reverse((!solve.verdict.is_answer(), cost)), solve.instance)
    };
    if solves.len() > SHOWN {
        solves.select_nth_unstable_by_key(SHOWN, order);
        solves.truncate(SHOWN);
    }
    sorting::by_key(&mut solves, order);
    solves
}

fn exhibit(
    study: &Study,
    analysis: &Analysis,
    solve: &Solve,
    state: &str,
    draw: DrawState,
) -> Exhibit {
    let family = analysis.family;
    let nodes =
        solve.nodes.map(|nodes| format!("{}, ", counted(nodes as u64, "node"))).unwrap_or_default();
    let answer = match (solve.verdict, family.solution(solve)) {
        (_, moves) if solve.is_inexact => format!("Solution, not the shortest: {}", code(moves)),
        (Verdict::Solved, "") => "Solved.".to_owned(),
        (Verdict::Solved, moves) => format!("Solution: {}", code(moves)),
        (Verdict::NoSolution, _) => "No solution within the limit.".to_owned(),
        (Verdict::NodeLimit, _) => "Cut off at the node limit.".to_owned(),
        (Verdict::TimeLimit, _) => "Cut off at the time limit.".to_owned(),
        (Verdict::LengthLimit, _) => "Cut off at the search's longest iteration.".to_owned(),
        (Verdict::WrongAnswer, _) => "Rejected.".to_owned(),
        (Verdict::Crashed, _) => "Crashed.".to_owned(),
        (Verdict::OverMemory, _) => "Over the memory limit.".to_owned(),
        (Verdict::MemoryLimit, _) => "Cut off at the memory limit.".to_owned(),
        (Verdict::WidthLimit, _) => "The beam lost every solution.".to_owned(),
    };
    Exhibit {
        lines: vec![
            analysis.strata.of(solve).name(),
            nodes + &Measure::Time.of(solve).map(duration).unwrap_or_default(),
            if solve.is_false() { format!("Wrong answer. {answer}") } else { answer },
        ],
        ..positions::exhibit(study, (family, analysis.main_set), solve, state, draw)
    }
}

/// Makes a section for each analysis, in one pass over the dataset.
pub fn sections(
    folder: &Path,
    study: &Study,
    analyses: &[&Analysis],
    draw: DrawState,
) -> Result<Vec<Vec<Block>>> {
    let mut chosen = Vec::new();
    let mut ids = Vec::new();
    for analysis in analyses {
        let solves = hardest(analysis);
        for solve in &solves {
            ids.push(&*analysis.family.ids[solve.instance as usize]);
        }
        chosen.push(solves);
    }
    let mut states = states(&folder.join(DATASET), &ids)?.into_iter();
    let mut sections = Vec::new();
    for (analysis, solves) in analyses.iter().zip(chosen) {
        let mut exhibits = Vec::new();
        for (solve, state) in solves.into_iter().zip(&mut states) {
            exhibits.push(exhibit(study, analysis, solve, &state, draw));
        }
        let set = analysis.main_set;
        let remark = if exhibits.iter().all(|exhibit| exhibit.command.is_none()) {
            format!("Drawings need the folder's {}.", code(DATASET))
        } else if analysis.family.is_program(set) {
            "Each command solves one with prunelab.".into()
        } else {
            "Each command repeats its solve, with no node or time limit.".into()
        };
        sections.push(vec![
            Block::Paragraph(format!("These were the hardest for {}. {remark}", code(set))),
            Block::Exhibits(exhibits),
        ]);
    }
    Ok(sections)
}
