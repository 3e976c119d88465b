//! Lists every shortest solution of a position, for any puzzle.
//!
//! A move starts a shortest solution if the position after it can be solved in one move fewer. The
//! puzzle's own search answers that question, so its rules may still skip moves that commute.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Result, bail};

use super::definition::Domain;
use super::model::{Replay, State};
use crate::parallel;
use crate::search::{Move, Outcome, Query};

/// The cache is cleared when it holds this many positions.
const MOST_REMEMBERED: usize = 1 << 18;

/// The moves from a position that start a shortest solution, each with the position after it.
type BestMoves = Rc<[(Move, State)]>;

struct SolutionWalk<'a> {
    puzzle: &'a Domain,
    query: Query<'a>,
    /// Many solutions pass through the same positions, which are searched only once.
    known: HashMap<State, BestMoves>,
    path: Vec<Move>,
    visit: &'a mut dyn FnMut(&[Move]) -> Result<()>,
}

/// Calls `visit` with each solution of `depth` moves, in move order. No solution may be shorter, and
/// the query's goal must be `Shortest`.
pub fn for_each<'a>(
    puzzle: &'a Domain,
    state: &State,
    depth: u32,
    query: Query<'a>,
    visit: &'a mut dyn FnMut(&[Move]) -> Result<()>,
) -> Result<()> {
    SolutionWalk { puzzle, query, known: HashMap::new(), path: Vec::new(), visit }
        .walk(state, depth)
}

impl SolutionWalk<'_> {
    fn walk(&mut self, state: &State, depth: u32) -> Result<()> {
        if depth == 0 {
            return (self.visit)(&self.path);
        }
        for (played, after) in self.best_moves(state, depth)?.iter() {
            self.path.push(*played);
            self.walk(after, depth - 1)?;
            self.path.pop();
        }
        Ok(())
    }

    fn best_moves(&mut self, state: &State, depth: u32) -> Result<BestMoves> {
        if let Some(known) = self.known.get(state) {
            return Ok(known.clone());
        }
        let puzzle = self.puzzle;
        let query = Query { limit: Some(depth - 1), ..self.query };
        let successors = puzzle.model.successors(state);
        let is_nearer = parallel::try_map(&successors, |(_, after)| {
            if depth == 1 {
                return Ok(puzzle.model.replay(after, &[]) == Replay::Solved);
            }
            match puzzle.solve(after, &query)?.outcome {
                Outcome::Stopped(stop) => bail!("{stop}"),
                outcome => Ok(outcome.solution().is_some()),
            }
        })?;
        let nearer = successors.into_iter().zip(is_nearer).filter(|&(_, is_nearer)| is_nearer);
        let best = BestMoves::from_iter(nearer.map(|(successor, _)| successor));
        if self.known.len() >= MOST_REMEMBERED {
            self.known.clear();
        }
        self.known.insert(state.clone(), best.clone());
        Ok(best)
    }
}
