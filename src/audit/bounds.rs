//! Holding a rule against positions whose solution is known.
//!
//! This needs no search with the rule, so it reaches tables that only deep searches read.

use super::examiner::Examiner;
use crate::domain::cases::Case;
use crate::search::{Goal, Move, RuleSet};

impl Examiner {
    /// Each position before a move of `solution`, with the moves that remain.
    pub fn positions(&self, case: &Case, solution: &[Move]) -> Vec<Case> {
        let mut state = case.state.clone();
        let position = |(step, played): (usize, &Move)| {
            let rest = solution[step..].to_vec();
            let position =
                Case { state: state.clone(), limit: rest.len() as u32, known: Some(rest) };
            let successors = self.puzzle.model.successors(&state);
            state = successors.into_iter().find(|next| next.0 == *played).expect("a legal move").1;
            position
        };
        solution.iter().enumerate().map(position).collect()
    }

    fn open_moves(&self, rule: usize, position: &Case, left: u32) -> Vec<Move> {
        let query = self.query(RuleSet::NONE.with(rule), left);
        self.puzzle.engine.open_moves(&position.state, left, &query)
    }

    /// Whether the rule proves that the known solution cannot be one move shorter. Only there
    /// would a bound that is too high by one show.
    pub fn is_tight(&self, rule: usize, position: &Case) -> bool {
        position.limit > 1 && self.open_moves(rule, position, position.limit - 1).is_empty()
    }

    /// Whether the rule shuts off a position whose known solution has `limit` moves.
    pub fn oversteps(&self, rule: usize, position: &Case) -> bool {
        let Case { state, limit, known } = position;
        let Some(first) = known.as_ref().and_then(|moves| moves.first()) else { return false };
        let open = self.open_moves(rule, position, *limit);
        if open.contains(first) {
            return false;
        }
        // A rule may cut one solution if it keeps another, or if the search never needs this one.
        let others = self.book.all().minus(RuleSet::NONE.with(rule));
        let is_solvable =
            |state| self.search(others, state, limit - 1).is_some_and(|found| found.0.is_some());
        let successors = self.puzzle.model.successors(state);
        let mut kept = successors.iter().filter(|(played, _)| open.contains(played));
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
