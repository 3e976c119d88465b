//! Labeling people's own puzzles: read them all, prove each, and sum up.

mod cell;
pub mod input;
mod list;
pub mod parallel;
mod table;

use super::Instance;
use crate::format::dataset::Claim;
use crate::puzzles::Replay;
use crate::search::{Limits, Move, Outcome, Query};
use crate::terminal::counted;

/// What is proven of one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub claim: Claim,
    pub solution: Box<[Move]>,
}

#[derive(Clone, Copy)]
pub struct Prover {
    pub limits: Limits<'static>,
    pub memory: u64,
    /// Puts all threads on each search, for fewer instances than threads. It needs `limits` empty.
    pub on_all_threads: bool,
}

impl Prover {
    /// The instance's own solution, if it has one, is known to solve it, so only shorter ones are
    /// searched for. Unless a time limit stops it, the label depends on the instance alone.
    pub fn label(&self, instance: &Instance) -> Label {
        let Instance { puzzle, state, limit, solution: known, .. } = instance;
        let shorter = (known.len() as u32).checked_sub(1);
        let reach = shorter.into_iter().chain(*limit).min();
        let query = Query {
            limits: self.limits,
            memory: self.memory,
            on_all_threads: self.on_all_threads.then_some(&|_| {}),
            ..puzzle.shortest_query(reach)
        };
        let known_fits = !known.is_empty() && limit.is_none_or(|limit| known.len() as u32 <= limit);
        let solved = |claim: fn(u32) -> Claim, moves: &[Move]| {
            let replay = puzzle.replay(state, moves);
            assert_eq!(replay, Replay::Solved, "the reference model rejects a solution");
            Label { claim: claim(moves.len() as u32), solution: moves.into() }
        };
        let unsolved = |claim| Label { claim, solution: Box::default() };
        match puzzle.solve(state, &query).outcome {
            Outcome::Solved(moves) => solved(Claim::Exact, &moves),
            Outcome::NoSolution if known_fits => solved(Claim::Exact, known),
            Outcome::NoSolution => unsolved(Claim::Unsolvable),
            Outcome::Stopped(_) => {
                let quick = puzzle.any_solution(state);
                let known = Some(&known[..]).filter(|moves| !moves.is_empty());
                match known.into_iter().chain(quick.as_deref()).min_by_key(|moves| moves.len()) {
                    Some(moves) => solved(Claim::UpperBound, moves),
                    None => unsolved(Claim::Unlabeled(None)),
                }
            }
        }
    }
}

/// `12 exact, 1 upper-bound`, then a line on the scrambles if there were any.
pub fn summary(instances: &[Instance], scramble_lengths: &[Option<u32>]) -> String {
    let count = |label: &str| instances.iter().filter(|row| row.claim.label() == label).count();
    let kinds = [
        ("exact", "exact"),
        ("upper-bound", "upper-bound (the search was stopped)"),
        ("unsolvable", "unsolvable within the limit"),
        ("", "without a label (the search was stopped)"),
    ];
    let present = kinds.into_iter().filter(|(label, _)| count(label) > 0);
    let counts: Vec<_> = present
        .map(|(label, words)| format!("{} {words}", indicatif::HumanCount(count(label) as u64)))
        .collect();
    let mut text = counts.join(", ") + "\n";

    let (mut scrambles, mut shallower, mut open) = (0, 0, 0);
    for (instance, length) in instances.iter().zip(scramble_lengths) {
        let Some(length) = *length else { continue };
        scrambles += 1;
        match instance.claim {
            Claim::Exact(depth) | Claim::UpperBound(depth) if depth < length => shallower += 1,
            Claim::Exact(_) => {}
            _ => open += 1,
        }
    }
    if scrambles > 0 {
        text += &format!(
            "{} of {} {} shallower than {} length ({:.1}%)",
            indicatif::HumanCount(shallower),
            counted(scrambles, "scramble"),
            if shallower == 1 { "was" } else { "were" },
            if shallower == 1 { "its" } else { "their" },
            100.0 * shallower as f64 / f64::from(scrambles),
        );
        if open > 0 {
            text += &format!("; a limit left {} open", indicatif::HumanCount(open));
        }
        text.push('\n');
    }
    text
}
