//! Adapts the general search and user-defined solvers to type-erased states.

use anyhow::Result;

use super::text::unpack;
use crate::domain::engine::{Engine, OutsideSolver, most_bound};
use crate::domain::model::{Model, State};
use crate::search::ida_star::IdaStar;
use crate::search::rule_list::RuleList;
use crate::search::tree::Tree;
use crate::search::{
    About, Answer, Guarantee, MAX_LENGTH, Meter, NodeContext, Outcome, Puzzle, Query, Solver,
    deferred,
};

pub fn engine<P: Puzzle>(puzzle: &'static P, rules: impl RuleList<P>) -> &'static dyn Engine {
    Box::leak(Box::new(IdaStar::new(puzzle, rules)))
}

impl<P: Puzzle, L: RuleList<P>> Engine for IdaStar<P, L> {
    fn rules(&self) -> Vec<About> {
        self.rules.all().map(|rule| rule.about()).collect()
    }

    fn search(&self, state: &State, query: &Query) -> Result<Answer> {
        Ok(Self::solve(self, &unpack(self.puzzle, state)?, query))
    }

    fn tree<'a>(&'a self, state: &State, query: &Query<'a>) -> Result<Box<dyn Tree + 'a>> {
        Ok(Self::tree(self, unpack(self.puzzle, state)?, query))
    }

    /// Asks the rules for their bounds. A bound may depend on the moves left, so the rules are asked
    /// again with as many moves as they demanded, until they demand no more.
    fn lower_bound(&self, state: &State, query: &Query, distance: u32) -> Result<u32> {
        let state = unpack(self.puzzle, state)?;
        let mut context = NodeContext::new(self.puzzle, query);
        context.begin_iteration(distance, query);
        let most = most_bound(distance);
        let mut moves_left = 1;
        while moves_left < most {
            let node = context.node(&state, &[], moves_left);
            let rules = query.rules.iter().filter(|&index| index < self.rules.count());
            let bounds = rules
                .map(|index| self.rules.get(index))
                .map(|rule| rule.bound(&node.with_memo(rule.memo(&node))));
            match bounds.max() {
                Some(bound) if bound > moves_left => moves_left = bound.min(most),
                _ => break,
            }
        }
        deferred::check()?;
        Ok(moves_left)
    }

    /// A rule sets its tables up when it is first asked. With the most moves left no bound cuts the
    /// position, so every rule is asked.
    fn prepare(&self, query: &Query, _: u32) -> Result<()> {
        Self::tree(self, self.puzzle.solved(), query).first_moves(MAX_LENGTH);
        deferred::check()
    }
}

struct ErasedSolver<P: 'static, S> {
    puzzle: &'static P,
    model: &'static dyn Model,
    solver: S,
}

pub fn solver<P: Puzzle>(
    puzzle: &'static P,
    model: &'static dyn Model,
    solver: impl Solver<P>,
) -> &'static dyn OutsideSolver {
    Box::leak(Box::new(ErasedSolver { puzzle, model, solver }))
}

impl<P: Puzzle, S: Solver<P>> OutsideSolver for ErasedSolver<P, S> {
    fn about(&self) -> About {
        let about = self.solver.about();
        let [exact, shortest] = [about.exact, about.shortest].map(|g| g.max(Guarantee::SameLength));
        About { exact, shortest, is_solver: true, is_classic: false, ..about }
    }

    fn solve(&self, state: &State, query: &Query) -> Result<Answer> {
        // `unpack` reads text, but the cube and Mayan store their states in a binary form.
        let start = unpack(self.puzzle, &State::new(self.model.state_text(state).as_bytes()))?;
        let start = NodeContext::new(self.puzzle, query).node(
            &start,
            &[],
            query.limit.unwrap_or(MAX_LENGTH),
        );
        let mut meter = Meter::new(query.limits);
        let found = self.solver.solve(&start, &mut meter).map(Outcome::Solved);
        let outcome = meter.stop().map(Outcome::Stopped).or(found);
        deferred::check()?;
        Ok(meter.finish(outcome.unwrap_or_else(|| query.unsolved_within(start.left))))
    }
}
