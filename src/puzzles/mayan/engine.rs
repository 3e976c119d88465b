//! Connects Mayan's search to the `Engine` trait, through which the rest of the program solves any
//! puzzle without knowing its types.

use std::any::Any;

use anyhow::Result;

use super::bounds::MayanBounds;
use super::puzzle::Mayan;
use super::reference::{Grid, MAX_LIMIT};
use super::rules::RULES;
use super::{active_rules, search, tree};
use crate::domain::{Engine, State, refuse_weighted_ida_star};
use crate::search::rule_list::RuleList;
use crate::search::tree::Tree;
use crate::search::{About, Algorithm, Answer, Heuristic, Query, RuleSet, best_first, deferred};

/// Holds the list of user-defined rules.
struct MayanEngine<L>(L);

pub fn engine(user_rules: impl RuleList<Mayan>) -> &'static dyn Engine {
    Box::leak(Box::new(MayanEngine(user_rules)))
}

impl<L: RuleList<Mayan>> MayanEngine<L> {
    fn heuristic(&self, query: &Query) -> Heuristic<Mayan> {
        let tuned = Box::new(MayanBounds(query.detached()));
        Heuristic::new(&Mayan, Some(tuned), &mut (RULES.len()..).zip(self.0.all()), query)
    }
}

impl<L: RuleList<Mayan>> Engine for MayanEngine<L> {
    fn rules(&self) -> Vec<About> {
        RULES.iter().copied().chain(self.0.all().map(|rule| rule.about())).collect()
    }

    fn search(&self, state: &State, query: &Query) -> Result<Answer> {
        refuse_weighted_ida_star("Mayan", query)?;
        if query.settings.algorithm() == Algorithm::IdaStar {
            return search::solve(&state.into(), self.0, query);
        }
        let query = &Query { limit: query.limit.or(Some(MAX_LIMIT)), ..*query };
        Ok(best_first::solve(self.heuristic(query), state.into(), query))
    }

    fn erased_heuristic(&self, query: &Query) -> Box<dyn Any> {
        Box::new(self.heuristic(query))
    }

    fn bounds(&self, states: &[State], query: &Query, _: u32) -> Result<Vec<f32>> {
        let bounds = self.heuristic(query).bounds(&Vec::from_iter(states.iter().map(Grid::from)));
        deferred::check().map(|()| bounds)
    }

    fn prepare(&self, query: &Query, _: u32) -> Result<()> {
        refuse_weighted_ida_star("Mayan", query)
    }

    fn tree<'a>(&'a self, state: &State, query: &Query<'a>) -> Result<Box<dyn Tree + 'a>> {
        tree::of(&state.into(), self.0, query)
    }

    fn prepare_for(&self, state: &State, rules: RuleSet) -> Result<()> {
        active_rules::tables_for(rules, Grid::from(state).largest_color())?;
        Ok(())
    }
}
