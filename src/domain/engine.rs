//! The interface to a puzzle's search, with its rules compiled in. It takes type-erased states, so
//! a solve costs one dynamic call.

use std::any::Any;

use anyhow::{Context, Result, ensure};

use super::model::State;
use crate::search::row_rule::RowFunction;
use crate::search::tree::Tree;
use crate::search::{
    About, Algorithm, Answer, Heuristic, MAX_LENGTH, Move, Moves, Puzzle, Query, RuleSet, deferred,
};

/// An error from any method means that a table could not be set up, or that the puzzle could not
/// read the state.
pub trait Engine: Send + Sync {
    /// The rules, in the order in which the search applies them.
    fn rules(&self) -> Vec<About>;

    /// Runs the search that the query's settings name. Callers use [`solve`](Self::solve), which also returns deferred errors.
    fn search(&self, state: &State, query: &Query) -> Result<Answer>;

    fn solve(&self, state: &State, query: &Query) -> Result<Answer> {
        let answer = self.search(state, query);
        deferred::check()?;
        answer
    }

    /// The query's rules as a `Heuristic<P>`, where `P` is the type of the puzzle.
    fn erased_heuristic(&self, query: &Query) -> Box<dyn Any>;

    /// The [`Heuristic`]'s bound for each position, from the tables that a search of `length` moves reads.
    fn bounds(&self, states: &[State], query: &Query, length: u32) -> Result<Vec<f32>>;

    /// This engine with one more rule. It is `None` for the searches of the cube and Mayan, which are
    /// compiled for their list of rules.
    fn with_row_rule(&self, _function: RowFunction) -> Option<&'static dyn Engine> {
        None
    }

    /// The search tree under the query's rules. The query's limit is ignored.
    fn tree<'a>(&'a self, state: &State, query: &Query<'a>) -> Result<Box<dyn Tree + 'a>>;

    /// The first moves that the query's rules allow when `moves_left` are left, which is at least
    /// one. The set is empty if the rules cut the position.
    fn open_moves(&self, state: &State, moves_left: u32, query: &Query) -> Result<Moves> {
        let mut tree = self.tree(state, query)?;
        let is_skipped = tree.skips(moves_left).is_some();
        let open = if is_skipped { Moves::NONE } else { tree.first_moves(moves_left) };
        deferred::check()?;
        Ok(open)
    }

    /// The lower bound that the query's rules give for a position: the fewest moves left with which
    /// they allow a move from it. `distance` is the position's true distance.
    ///
    /// The hooks of the cube and of Mayan only compare with the moves left, since that is quicker
    /// than computing a bound. So by default, each number of moves is tried in turn.
    fn lower_bound(&self, state: &State, query: &Query, distance: u32) -> Result<u32> {
        let most = most_bound(distance);
        let mut tree = self.tree(state, query)?;
        let bound = (1..most).find(|&moves_left| tree.first_moves(moves_left) != Moves::NONE);
        deferred::check()?;
        Ok(bound.unwrap_or(most))
    }

    /// Whether [`lower_bound`](Self::lower_bound) needs no table that `prepare` has left out.
    fn is_prepared_for_bounds(&self, query: &Query) -> bool {
        self.is_prepared(query, MAX_LENGTH)
    }

    /// Sets up the tables that this query will need for a position that is `depth` moves deep.
    /// A search that needs more tables sets them up itself.
    fn prepare(&self, _query: &Query, _depth: u32) -> Result<()> {
        Ok(())
    }

    /// Sets up the tables that these rules will need, where that depends on the position.
    fn prepare_for(&self, _state: &State, _rules: RuleSet) -> Result<()> {
        Ok(())
    }

    /// Whether an iteration of this length can start without setting up a table that `prepare`
    /// left out as too large for the depth.
    fn is_prepared(&self, _query: &Query, _length: u32) -> bool {
        true
    }

    /// What proofs will cost with this budget for tables, where the puzzle knows.
    fn outlook(&self, _memory: u64) -> Option<Outlook> {
        None
    }

    /// A solution that may not be the shortest, where the puzzle has a quick way to find one.
    fn any_solution(&self, _state: &State) -> Option<Vec<Move>> {
        None
    }
}

impl dyn Engine {
    pub fn heuristic<P: Puzzle>(&self, query: &Query) -> Result<Heuristic<P>> {
        let heuristic = self.erased_heuristic(query).downcast().ok();
        Ok(*heuristic.context("a puzzle of another type is registered under this name")?)
    }
}

/// Refuses a weight in IDA*, for a puzzle whose own search cannot apply one.
pub fn refuse_weighted_ida_star(puzzle: &str, query: &Query) -> Result<()> {
    ensure!(
        query.settings.algorithm() != Algorithm::IdaStar || query.settings.is_plain_search(),
        "the IDA* of {puzzle} takes no weight; add @search=astar"
    );
    Ok(())
}

/// The highest bound that [`Engine::lower_bound`] looks for. An unsound one may exceed the distance.
pub fn most_bound(distance: u32) -> u32 {
    MAX_LENGTH.min(2 * distance + 1)
}

/// What it costs to prove the depth of a random position, and what more memory would save.
pub struct Outlook {
    /// For each length, the share of that iteration that the proof of a random position searches,
    /// on average.
    pub shares: Vec<f64>,
    pub upgrades: Vec<Upgrade>,
}

/// A budget with room for a stronger table.
pub struct Upgrade {
    pub memory: u64,
    pub speed_up: f64,
    /// The time that building the table takes.
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

/// A user-defined search, which can be run in place of the puzzle's own.
pub trait OutsideSolver: Send + Sync {
    fn about(&self) -> About;
    /// `engine` has the rules that the solver may ask.
    fn solve(&self, state: &State, query: &Query, engine: &'static dyn Engine) -> Result<Answer>;
}
