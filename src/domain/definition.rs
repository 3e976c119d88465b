//! `Domain`, which holds everything that the program knows about one puzzle in one metric.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::arrays::NumericRows;
use super::cases::Cases;
use super::contest::Contest;
use super::engine::{Engine, OutsideSolver};
use super::generator::Generators;
use super::model::{Model, State};
use super::notation::Notation;
use super::variant::{Variant, VariantRequest};
use crate::drawing::Drawing;
use crate::progress::warn;
use crate::random::Random;
use crate::search::clock::{thread_cpu_time, time_queued};
use crate::search::estimator::Estimator;
use crate::search::{About, Answer, Goal, Query, RuleBook};
use crate::wording::counted;

pub type StateFn<T> = &'static (dyn Fn(&State) -> T + Send + Sync);

/// Counts the positions at each distance from the goal, up to a distance or to the end, within a
/// budget of memory. The callback gets each count as soon as it is known, from distance 0 on.
pub type Count =
    &'static (dyn Fn(Option<u32>, u64, &mut dyn FnMut(u64)) -> Result<()> + Send + Sync);

/// Makes a variant of a puzzle. If the request changes nothing, the result's [`Variant`] equals the
/// puzzle's own, and the caller should go on using the puzzle.
pub type Vary = &'static (dyn Fn(VariantRequest) -> Result<Domain> + Send + Sync);

type MoveInWords = &'static (dyn Fn(&[&str]) -> Option<String> + Send + Sync);

#[derive(Clone)]
pub struct Domain {
    pub name: &'static str,
    pub metric: Option<&'static str>,
    pub variant: Variant,
    /// `None` if the puzzle takes neither `--moves` nor `--target`.
    pub vary: Option<Vary>,
    pub count: Option<Count>,
    /// The goals that the puzzle supports, with the default first.
    pub goals: &'static [Goal],
    /// The engine's rules, followed by the user-defined solvers. A solver has an index in a
    /// `RuleSet` just as a rule does.
    pub rules: &'static [About],
    pub model: &'static dyn Model,
    pub engine: &'static dyn Engine,
    pub solvers: Vec<&'static dyn OutsideSolver>,
    pub notation: &'static dyn Notation,
    pub contest: &'static dyn Contest,
    pub generators: &'static dyn Generators,
    pub cases: &'static dyn Cases,
    pub description: Description,
    pub draw: Option<StateFn<Drawing>>,
    /// Maps all positions of a symmetry class to the same representative.
    pub canonical: StateFn<State>,
    /// Returns the inverse of a position, if the positions form a group. The inverse is what a
    /// solution of the position produces when it is played on the solved one.
    pub inverse: Option<StateFn<State>>,
    /// States the puzzle's rules and the position, for someone who has never seen the puzzle.
    pub explain: Option<StateFn<String>>,
    /// Translates lowercase words, as `explain` teaches them, to the name of a move.
    pub move_in_words: MoveInWords,
    pub arrays: Option<&'static dyn NumericRows>,
    /// Whether user-defined code can affect the puzzle's results.
    pub has_user_code: bool,
}

/// The words that messages and dataset cards use for a puzzle. Text for cards is Markdown.
#[derive(Clone, Copy)]
pub struct Description {
    pub title: &'static str,
    /// The word for one instance, such as "board".
    pub noun: &'static str,
    pub notation: &'static str,
    /// A phrase that says which positions count as symmetric to a given one.
    pub symmetry: Option<&'static str>,
}

impl Domain {
    /// Returns the rules under `goal`, or under the default goal if the puzzle does not support
    /// `goal`.
    pub fn rule_book(&self, goal: Option<Goal>) -> RuleBook {
        let goal = goal.filter(|goal| self.goals.contains(goal)).unwrap_or(self.goals[0]);
        RuleBook::new(self.rules, self.metric, goal)
    }

    /// Lists the rules again, after the engine or the solvers have changed.
    pub fn update_rules(&mut self) {
        let solvers = self.solvers.iter().map(|solver| solver.about());
        self.rules = Vec::from_iter(self.engine.rules().into_iter().chain(solvers)).leak();
        self.has_user_code = true;
    }

    /// Returns the query that most quickly finds a shortest solution of at most `limit` moves.
    pub fn shortest_query(&self, limit: Option<u32>) -> Query<'static> {
        Query::quick(Goal::Shortest, limit, self.rule_book(Some(Goal::Shortest)).all())
    }

    /// Warns that positions without `--target` are solved toward the default goal, if people use
    /// several goals for this puzzle.
    pub fn warn_of_assumed_goal(&self) {
        if let Some(warning) =
            self.notation.assumed_goal().filter(|_| self.variant.target.is_empty())
        {
            warn(warning);
        }
    }

    /// Writes the prompt for a language model. With a `limit`, the prompt states it and allows the
    /// answer "none".
    pub fn prompt(&self, state: &State, limit: Option<u32>) -> Result<String> {
        let explain = self.explain.with_context(|| {
            format!("{} has no `Presentation` that could state its rules", self.name)
        })?;
        let none = limit.map(|limit| {
            let moves = counted(limit, "move");
            format!(" If no solution has at most {moves}, write the word none there instead.")
        });
        Ok(format!(
            "{}\n\nFind a solution with as few moves as possible. You may reason first. End your \
             reply with the moves, separated by spaces, between the tags <answer> and </answer>.{}",
            explain(state),
            none.unwrap_or_default()
        ))
    }

    /// Returns an estimator of the tree size of `along[0]`. Any further positions in `along` must
    /// be those of a solution, up to the solved position.
    pub fn estimator<'a>(
        &self,
        along: &[State],
        query: &Query<'a>,
        random: Random,
    ) -> Result<Estimator<'a>> {
        let moves = along.len() - 1;
        let tree = |left: u32| self.engine.tree(&along[moves - left as usize], query);
        Estimator::new(tree(moves as u32)?, moves as u32, tree, random)
    }

    /// Solves a position with the user-defined solver that the query names, or else with the
    /// puzzle's own search.
    pub fn solve(&self, state: &State, query: &Query) -> Result<Answer> {
        let mut solvers = (self.rules.len() - self.solvers.len()..).zip(&self.solvers);
        match solvers.find(|&(index, _)| query.rules.has(index)) {
            Some((_, solver)) => solver.solve(state, query, self.engine),
            None => self.engine.solve(state, query),
        }
    }

    /// Solves a position, and returns the answer, the CPU time and the wall time. A search that had
    /// to wait for a table is run again.
    pub fn solve_timed(
        &self,
        state: &State,
        query: &Query,
    ) -> Result<(Answer, Duration, Duration)> {
        loop {
            let queued = time_queued();
            let wall = Instant::now();
            let cpu = thread_cpu_time();
            let answer = self.solve(state, query)?;
            let cpu = thread_cpu_time() - cpu;
            let wall = wall.elapsed().saturating_sub(time_queued() - queued);
            if !answer.set_up_tables {
                return Ok((answer, cpu, wall));
            }
        }
    }
}

impl PartialEq for Domain {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.name, self.metric, &self.variant) == (other.name, other.metric, &other.variant)
    }
}
