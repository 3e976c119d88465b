//! Solving single positions from a program, with no files and no command line.

use std::sync::atomic::AtomicBool;

use crate::domain::check::Problem;
use crate::domain::{Domain, Registry};
use crate::search::{Error, Goal, Outcome, Query, in_full};

/// A search for shortest solutions, from [`Lab::search`](crate::Lab::search). It runs on the
/// calling thread, and several can run at once.
#[derive(Clone, Copy)]
#[must_use]
pub struct Search<'a> {
    registry: &'a Registry,
    puzzle: &'a Domain,
    query: Query<'a>,
}

/// What a [`Search`] found, and what that cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    solution: Option<String>,
    nodes: u64,
    expanded: u64,
    stored: u64,
    cuts: Vec<(&'static str, u64)>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(registry: &'a Registry, puzzle: &'a Domain) -> Self {
        Self { registry, puzzle, query: puzzle.shortest_query(None) }
    }

    /// Searches with this set, such as `"undo+manhattan"`, `"all-perimeter"` or
    /// `"manhattan@search=astar"`, instead of the rules that give the quickest answer.
    pub fn rules(mut self, set: &str) -> Result<Self, Error> {
        let (rules, tuning) =
            self.registry.parse_tuned(self.puzzle, Some(Goal::Shortest), set).map_err(in_full)?;
        self.query = tuning.apply(Query { rules, is_quick: false, ..self.query });
        Ok(self)
    }

    /// Looks for no solution of more moves than this. Mayan needs a limit. Without one, a
    /// position of another puzzle that has no solution of up to 255 moves is an error.
    pub fn limit(mut self, moves: u32) -> Self {
        self.query.limit = Some(moves);
        self
    }

    /// Sets the budget for tables, and for the positions of A* or beam search, in place of 64 MiB.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.query.memory = bytes;
        self
    }

    /// Ends the search with an error soon after the flag is set, though not while a table is built.
    pub fn cancel_on(mut self, flag: &'a AtomicBool) -> Self {
        self.query.limits.cancel = Some(flag);
        self
    }

    /// Solves a position, written as in a dataset. The reference model checks the solution.
    pub fn solve(&self, state: &str) -> Result<Found, Error> {
        let Self { puzzle, query, .. } = *self;
        puzzle.model.check_limit(query.limit)?;
        let state = puzzle.model.parse_state(state)?;
        let answer = puzzle.solve(&state, &query)?;
        match &answer.outcome {
            Outcome::Stopped(stop) => return Err(stop.to_string().into()),
            Outcome::Solved(moves) => {
                Problem { limit: query.limit, ..Problem::open(puzzle.model, &state) }
                    .check(moves)
                    .map_err(|fault| format!("the search is wrong: {fault}"))?
            }
            Outcome::NoSolution => {}
        }
        Ok(Found {
            solution: answer.outcome.solution().map(|moves| puzzle.model.moves_text(moves)),
            nodes: answer.tally.nodes,
            expanded: answer.tally.expanded,
            stored: answer.stored,
            cuts: puzzle.rules.iter().map(|rule| rule.name).zip(answer.tally.cuts).collect(),
        })
    }
}

impl Found {
    /// The moves, with spaces between them. `None` if nothing within the limit solves it.
    pub fn solution(&self) -> Option<&str> {
        self.solution.as_deref()
    }

    /// The moves that were played and examined, in all iterations.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The positions whose moves were tried.
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// The most positions that the search held at once.
    pub fn stored(&self) -> u64 {
        self.stored
    }

    /// How often the rule of this name cut.
    pub fn cuts(&self, rule: &str) -> u64 {
        self.cuts.iter().find(|(name, _)| *name == rule).map_or(0, |&(_, cuts)| cuts)
    }
}
