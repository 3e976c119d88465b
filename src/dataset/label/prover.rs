//! Proves the label of one instance by searching for its shortest solution.

use anyhow::{Result, bail};

use crate::domain::Instance;
use crate::domain::check::Problem;
use crate::domain::watch::Watch;
use crate::records::dataset::Claim;
use crate::search::{Limits, Move, Outcome, Query, Stop};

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
    /// Whether each search uses all threads, which helps when there are fewer instances than
    /// threads. `limits` must then be empty.
    pub on_all_threads: bool,
}

impl Prover {
    /// The search for an instance. If the instance already has a solution, only shorter ones are
    /// searched for.
    pub fn query(&self, instance: &Instance) -> Query<'static> {
        let shorter = (instance.solution.len() as u32).checked_sub(1);
        Query {
            limits: self.limits,
            memory: self.memory,
            on_all_threads: self.on_all_threads.then_some(&|_| {}),
            ..instance.puzzle.shortest_query(shorter.into_iter().chain(instance.limit).min())
        }
    }

    /// Unless a time limit stops the search, the label depends on the instance alone.
    pub fn label(&self, instance: &Instance, watch: &Watch) -> Result<Label> {
        let Instance { puzzle, state, limit, solution: known, .. } = instance;
        let known_fits = !known.is_empty() && limit.is_none_or(|limit| known.len() as u32 <= limit);
        let solved = |claim: fn(u32) -> Claim, moves: &[Move]| {
            if let Err(fault) = Problem::open(puzzle.model, state).check(moves) {
                bail!("the search is wrong on {}: {fault}", instance.id);
            }
            Ok(Label { claim: claim(moves.len() as u32), solution: moves.into() })
        };
        let unsolved = |claim| Ok(Label { claim, solution: Box::default() });
        let query = &self.query(instance);
        // Only in a variant can a valid position lack a solution without a limit that says so.
        let answer = if known.is_empty() && !puzzle.variant.is_plain() {
            watch.solve(&format!("line {}", instance.line), puzzle, state, query)
        } else {
            puzzle.solve(state, query)
        };
        match answer?.outcome {
            Outcome::Solved(moves) => solved(Claim::Exact, &moves),
            Outcome::NoSolution if known_fits => solved(Claim::Exact, known),
            // If the instance has no limit, `label_all` sets it to the longest length that was
            // searched.
            Outcome::NoSolution | Outcome::Stopped(Stop::LengthLimit(_)) => {
                unsolved(Claim::Unsolvable)
            }
            Outcome::Stopped(_) => {
                // A limit stopped the proof, so the shortest solution at hand gives an upper bound.
                let quick = puzzle.engine.any_solution(state);
                let known = Some(&known[..]).filter(|moves| !moves.is_empty());
                match known.into_iter().chain(quick.as_deref()).min_by_key(|moves| moves.len()) {
                    Some(moves) => solved(Claim::UpperBound, moves),
                    None => unsolved(Claim::Unlabeled(None)),
                }
            }
        }
    }
}
