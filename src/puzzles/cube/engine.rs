//! Adapts the cube's search to the [`Engine`] trait, whose states are plain bytes.

use std::any::Any;

use anyhow::Result;

use super::cubies::Cubies;
use super::puzzle::Cube;
use super::rules::RULES;
use super::{outlook, search, two_phase};
use crate::domain::{Engine, Outlook, State, refuse_weighted_ida_star};
use crate::search::rule_list::RuleList;
use crate::search::tree::Tree;
use crate::search::{
    About, Algorithm, Answer, Heuristic, MAX_LENGTH, Move, Query, best_first, deferred,
};

struct CubeEngine<L> {
    cube: Cube,
    user_rules: L,
}

/// An engine with the built-in rules, followed by the user-defined ones.
pub fn engine(&cube: &Cube, user_rules: impl RuleList<Cube>) -> &'static dyn Engine {
    Box::leak(Box::new(CubeEngine { cube, user_rules }))
}

impl<L: RuleList<Cube>> CubeEngine<L> {
    fn heuristic(&self, query: &Query) -> Heuristic<Cube> {
        let tuned = search::tuned_rules(self.cube.0, query);
        let user_rules = &mut (RULES.len()..).zip(self.user_rules.all());
        Heuristic::new(Cube::of(self.cube.0), Some(tuned), user_rules, query)
    }
}

impl<L: RuleList<Cube>> Engine for CubeEngine<L> {
    fn rules(&self) -> Vec<About> {
        RULES.iter().copied().chain(self.user_rules.all().map(|rule| rule.about())).collect()
    }

    fn search(&self, state: &State, query: &Query) -> Result<Answer> {
        refuse_weighted_ida_star("the cube", query)?;
        let cube = Cubies::of(state);
        match query.settings.algorithm() {
            Algorithm::IdaStar => search::solve(self.cube.0, cube, self.user_rules, query),
            _ => Ok(best_first::solve(self.heuristic(query), cube, query)),
        }
    }

    fn erased_heuristic(&self, query: &Query) -> Box<dyn Any> {
        Box::new(self.heuristic(query))
    }

    fn bounds(&self, states: &[State], query: &Query, _: u32) -> Result<Vec<f32>> {
        let bounds = self.heuristic(query).bounds(&Vec::from_iter(states.iter().map(Cubies::of)));
        deferred::check().map(|()| bounds)
    }

    fn tree<'a>(&'a self, state: &State, query: &Query<'a>) -> Result<Box<dyn Tree + 'a>> {
        search::tree(self.cube.0, Cubies::of(state), self.user_rules, query)
    }

    fn prepare(&self, query: &Query, depth: u32) -> Result<()> {
        refuse_weighted_ida_star("the cube", query)?;
        // Only IDA* can do without some tables on a shallow cube.
        let depth = if query.settings.is_plain_search() { depth } else { MAX_LENGTH };
        search::prepare(self.cube.0, query, depth)
    }

    fn is_prepared(&self, query: &Query, length: u32) -> bool {
        search::is_prepared(self.cube.0, query, length)
    }

    fn outlook(&self, memory: u64) -> Option<Outlook> {
        Some(outlook::of(self.cube.0, memory))
    }

    fn any_solution(&self, state: &State) -> Option<Vec<Move>> {
        Some(two_phase::solve(Cubies::of(state), self.cube.0))
    }
}
