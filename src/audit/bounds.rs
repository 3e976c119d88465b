//! Holding a rule against positions whose solution is known.
//!
//! This needs no search with the rule, so it reaches tables that only deep searches read.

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

    fn open_moves(&self, rule: usize, position: &Case, left: u32) -> Moves {
        let query = self.query(RuleSet::NONE.with(rule), left);
        self.puzzle.engine.open_moves(&position.state, left, &query)
    }

    /// Whether the rule proves that the known solution cannot be one move shorter. Only there
    /// would a bound that is too high by one show.
    pub fn is_tight(&self, rule: usize, position: &Case) -> bool {
        position.limit > 1 && self.open_moves(rule, position, position.limit - 1) == Moves::NONE
    }

    /// Whether the rule shuts off a position whose known solution has `limit` moves.
    pub fn oversteps(&self, rule: usize, position: &Case) -> bool {
        let Case { state, limit, known } = position;
        let Some(first) = known.as_ref().and_then(|moves| moves.first()) else { return false };
        let open = self.open_moves(rule, position, *limit);
        if open.has(*first) {
            return false;
        }
        // A rule may cut one solution if it keeps another, or if the search never needs this one.
        let others = self.book.all().minus(RuleSet::NONE.with(rule));
        let is_solvable =
            |state| self.search(others, state, limit - 1).is_some_and(|found| found.0.is_some());
        let successors = self.puzzle.model.successors(state);
        let mut kept = successors.iter().filter(|(played, _)| open.has(*played));
        !(self.book.goal == Goal::Shortest && is_solvable(state)
            || kept.any(|(_, after)| is_solvable(after)))
    }

    /// For shrinking: the case with a solution that the rule shuts off, if there is one.
    pub fn probe_bound(&self, rule: usize, case: &Case) -> Option<Case> {
        let others = self.book.all().minus(RuleSet::NONE.with(rule));
        let known = (case.known.clone().filter(|moves| moves.len() as u32 <= case.limit))
            .or_else(|| self.search(others, &case.state, case.limit)?.0)?;
        let position =
            Case { state: case.state.clone(), limit: known.len() as u32, known: Some(known) };
        self.oversteps(rule, &position).then_some(position)
    }
}
