//! Checks that a rule does not cut positions whose solution is known.
//!
//! This needs no search with the rule, so it can test tables that only very deep searches read.

use anyhow::Result;

use super::examiner::Examiner;
use crate::domain::State;
use crate::domain::cases::Case;
use crate::search::{Goal, Move, Moves, RuleSet};

impl Examiner {
    /// Each position before a move of `solution`, with the moves that remain.
    pub fn positions(&self, case: &Case, solution: &[Move]) -> Vec<Case> {
        let states = self.puzzle.model.positions_along(&case.state, solution);
        let position = |(state, step): (State, usize)| {
            let rest = solution[step..].to_vec();
            Case { state, limit: rest.len() as u32, known: Some(rest) }
        };
        states.into_iter().zip(0..solution.len()).map(position).collect()
    }

    /// The moves that the rule allows from this position.
    fn open_moves(&self, rule: usize, position: &Case, moves_left: u32) -> Result<Moves> {
        let query = self.tuning.apply(self.query(RuleSet::NONE.with(rule), moves_left));
        self.puzzle.engine.open_moves(&position.state, moves_left, &query)
    }

    /// Whether the rule proves that no solution is one move shorter than the known one. Only at
    /// such positions would a bound that is too high by one be noticed.
    pub fn is_tight(&self, rule: usize, position: &Case) -> Result<bool> {
        Ok(position.limit > 1
            && self.open_moves(rule, position, position.limit - 1)? == Moves::NONE)
    }

    /// Whether the rule wrongly cuts the position's known solution, which has `limit` moves.
    pub fn cuts_known_solution(&self, rule: usize, position: &Case) -> Result<bool> {
        let Case { state, limit, known } = position;
        let Some(first) = known.as_ref().and_then(|moves| moves.first()) else { return Ok(false) };
        let open = self.open_moves(rule, position, *limit)?;
        if open.has(*first) {
            return Ok(false);
        }
        // A rule may cut one solution if it keeps another, or if a shorter one means that the
        // search never needs this one.
        let others = self.book.all().minus(RuleSet::NONE.with(rule));
        let is_solvable = |state: &State| -> Result<bool> {
            let found = self.search(others, state, limit - 1)?;
            Ok(found.is_some_and(|(solution, _)| solution.is_some()))
        };
        if self.book.goal == Goal::Shortest && is_solvable(state)? {
            return Ok(false);
        }
        for (played, after) in self.puzzle.model.successors(state) {
            if open.has(played) && is_solvable(&after)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns the case with a solution that the rule wrongly cuts, if there is one. Shrinking uses
    /// this to test smaller cases.
    pub fn find_cut_solution(&self, rule: usize, case: &Case) -> Result<Option<Case>> {
        let others = self.book.all().minus(RuleSet::NONE.with(rule));
        let known = match &case.known {
            Some(moves) if moves.len() as u32 <= case.limit => moves.clone(),
            _ => match self.search(others, &case.state, case.limit)? {
                Some((Some(solution), _)) => solution,
                _ => return Ok(None),
            },
        };
        let position =
            Case { state: case.state.clone(), limit: known.len() as u32, known: Some(known) };
        Ok(self.cuts_known_solution(rule, &position)?.then_some(position))
    }
}
