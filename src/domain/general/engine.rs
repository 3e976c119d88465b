//! Adapts the general search and user-defined solvers to type-erased states.

use std::any::Any;

use anyhow::{Result, ensure};

use super::text::unpack;
use crate::domain::engine::{Engine, OutsideSolver, most_bound};
use crate::domain::model::{Model, State};
use crate::search::ida_star::IdaStar;
use crate::search::row_rule::RowFunction;
use crate::search::rule_list::RuleList;
use crate::search::tree::Tree;
use crate::search::{
    About, Algorithm, Answer, Goal, Guarantee, Heuristic, InformedSolver, MAX_LENGTH, Meter, Move,
    Node, NodeContext, Outcome, Puzzle, Query, Solver, best_first, deferred,
};

pub fn engine<P: Puzzle>(puzzle: &'static P, rules: impl RuleList<P>) -> &'static dyn Engine {
    Box::leak(Box::new(IdaStar::new(puzzle, rules)))
}

fn heuristic<P: Puzzle>(search: &IdaStar<P, impl RuleList<P>>, query: &Query) -> Heuristic<P> {
    Heuristic::new(search.puzzle, None, &mut search.rules.all().enumerate(), query)
}

impl<P: Puzzle, L: RuleList<P>> Engine for IdaStar<P, L> {
    fn rules(&self) -> Vec<About> {
        self.rules.all().map(|rule| rule.about()).collect()
    }

    fn search(&self, state: &State, query: &Query) -> Result<Answer> {
        let start = unpack(self.puzzle, state)?;
        ensure!(
            query.goal != Goal::Exact || query.limit.is_some(),
            "the goal `exact` needs a limit on the moves"
        );
        let query = &self.slow_rules.trim(query);
        Ok(match query.settings.algorithm() {
            Algorithm::IdaStar => Self::solve(self, &start, query),
            _ => best_first::solve(heuristic(self, query), start, query),
        })
    }

    fn erased_heuristic(&self, query: &Query) -> Box<dyn Any> {
        Box::new(heuristic(self, query))
    }

    fn bounds(&self, states: &[State], query: &Query, length: u32) -> Result<Vec<f32>> {
        let mut positions = Vec::with_capacity(states.len());
        for state in states {
            positions.push(unpack(self.puzzle, state)?);
        }
        let mut heuristic = heuristic(self, query);
        heuristic.context.begin_iteration(length, query);
        let bounds = heuristic.bounds(&positions);
        deferred::check().map(|()| bounds)
    }

    fn with_row_rule(&self, function: RowFunction) -> Option<&'static dyn Engine> {
        let puzzle = self.puzzle;
        let has_rows = puzzle.write_row(&puzzle.solved(), &mut vec![0; function.width]);
        let rule =
            function.rule(move |state: &P::State, row: &mut [u8]| _ = puzzle.write_row(state, row));
        has_rows.then(|| Box::leak(Box::new(self.with_rule(rule))) as _)
    }

    fn tree<'a>(&'a self, state: &State, query: &Query<'a>) -> Result<Box<dyn Tree + 'a>> {
        Ok(Self::tree(self, unpack(self.puzzle, state)?, &self.slow_rules.trim(query)))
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
            let bounds = rules.map(|index| self.rules.get(index).bound_afresh(&node));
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
    fn prepare(&self, query: &Query, depth: u32) -> Result<()> {
        let query = Query { rules: self.slow_rules.asked_in(query, depth), ..*query };
        Self::tree(self, self.puzzle.solved(), &query).first_moves(MAX_LENGTH);
        deferred::check()
    }
}

/// A solver that asks no rules, in the form of one that does.
pub struct Uninformed<S>(pub S);

impl<P: Puzzle, S: Solver<P>> InformedSolver<P> for Uninformed<S> {
    fn about(&self) -> About {
        self.0.about()
    }

    fn solve(&self, start: &Node<P>, _: &Heuristic<P>, meter: &mut Meter) -> Option<Vec<Move>> {
        self.0.solve(start, meter)
    }
}

struct ErasedSolver<P: 'static, S> {
    puzzle: &'static P,
    model: &'static dyn Model,
    solver: S,
    asks_rules: bool,
}

pub fn solver<P: Puzzle>(
    puzzle: &'static P,
    model: &'static dyn Model,
    solver: impl InformedSolver<P>,
    asks_rules: bool,
) -> &'static dyn OutsideSolver {
    Box::leak(Box::new(ErasedSolver { puzzle, model, solver, asks_rules }))
}

impl<P: Puzzle, S: InformedSolver<P>> OutsideSolver for ErasedSolver<P, S> {
    fn about(&self) -> About {
        let about = self.solver.about();
        let [exact, shortest] = [about.exact, about.shortest].map(|g| g.max(Guarantee::SameLength));
        let asks_rules = self.asks_rules;
        About { exact, shortest, is_solver: true, asks_rules, is_classic: false, ..about }
    }

    fn solve(&self, state: &State, query: &Query, engine: &'static dyn Engine) -> Result<Answer> {
        // `unpack` reads text, but the cube and Mayan store their states in a binary form.
        let start = unpack(self.puzzle, &State::new(self.model.state_text(state).as_bytes()))?;
        let start = NodeContext::new(self.puzzle, query).node(
            &start,
            &[],
            query.limit.unwrap_or(MAX_LENGTH),
        );
        let rules = match self.asks_rules {
            true => engine.heuristic(query)?,
            false => Heuristic::new(self.puzzle, None, &mut std::iter::empty(), query),
        };
        let mut meter = Meter::new(query.limits);
        if rules.has_batched() {
            meter.poll_often();
        }
        let found = self.solver.solve(&start, &rules, &mut meter).map(Outcome::Solved);
        let outcome = meter.stop().map(Outcome::Stopped).or(found);
        deferred::check()?;
        Ok(meter.finish(outcome.unwrap_or_else(|| query.unsolved_within(start.left))))
    }
}
