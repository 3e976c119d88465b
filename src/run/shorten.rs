//! Finds instances on which even the weakest rule set can be searched, for the ranking by real
//! searches. If the dataset's own are too deep, it shortens them by playing the first moves of their
//! solutions. The rest of a shortest solution is a shortest one too, so the labels stay proven.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::estimates::lengths;
use super::experiment::Job;
use super::request::{DEFAULT_NODE_LIMIT, Settings};
use super::schedule::evenly_spaced;
use crate::domain::{Instance, Replay};
use crate::parallel;
use crate::random;
use crate::records::dataset::Claim;
use crate::search::{Goal, Limits, Outcome, Query, RuleBook, RuleSet};

/// The most instances that are shortened.
const MOST_SHORTENED: usize = 32;
/// The most nodes that the weakest set's trees of the shortened instances may have on average. It
/// keeps their searches to some seconds.
const MEAN_NODES: f64 = 4e6;
/// The most nodes that the estimator samples at each level.
const WIDTH: usize = 256;

pub struct Shortener<'a> {
    pub book: RuleBook,
    pub weakest: RuleSet,
    pub settings: Settings,
    pub stop: &'a AtomicBool,
}

impl Shortener<'_> {
    /// The jobs' instances if all of them can be searched, and else a sample of them, shortened as
    /// little as will do. Returns `None` if it was stopped.
    pub fn searchable(&self, jobs: &[Job]) -> Result<Option<Vec<Instance>>> {
        let limit = self.settings.node_limit.unwrap_or(u64::MAX).min(DEFAULT_NODE_LIMIT) as f64;
        let originals = Vec::from_iter(jobs.iter().map(|job| job.instance));
        let sizes = parallel::try_map(&originals, |instance| self.tree_size(instance))?;
        if sizes.iter().all(|&nodes| nodes <= limit) {
            return Ok(Some(originals.into_iter().cloned().collect()));
        }

        let sample = evenly_spaced(originals, MOST_SHORTENED);
        let sample = parallel::try_map(&sample, |instance| self.with_solution(instance))?;
        let shortened_to = |moves| -> Vec<Instance> {
            sample.iter().map(|instance| shortened(instance, self.book.goal, moves)).collect()
        };
        let longest = sample.iter().map(|instance| length(instance, self.book.goal)).max();
        let mut moves = 1;
        while Some(moves) < longest {
            let instances = shortened_to(moves + 1);
            let sizes = parallel::try_map(&instances, |instance| self.tree_size(instance))?;
            let total: f64 = sizes.iter().sum();
            if total > MEAN_NODES * sizes.len() as f64 || sizes.iter().any(|&nodes| nodes > limit) {
                break;
            }
            moves += 1;
        }
        Ok((!self.stop.load(Relaxed)).then(|| shortened_to(moves)))
    }

    /// Estimates the weakest set's whole tree, which no search of the instance exceeds.
    fn tree_size(&self, instance: &Instance) -> Result<f64> {
        let goal = self.book.goal;
        let Some(lengths) = lengths(instance, goal) else { return Ok(f64::INFINITY) };
        let rules = self.weakest.minus(self.book.select(|rule| rule.is_stateful));
        let query = Query { memory: self.settings.memory, ..Query::new(goal, None, rules) };
        let random = random::stream(&instance.id, 0, 0, 0);
        let mut estimator = instance.puzzle.estimator(&instance.positions(), &query, random)?;
        Ok(estimator.whole_tree(lengths, WIDTH)?.0)
    }

    /// The instance with a solution as long as its depth, or with none if a search finds none.
    fn with_solution(&self, instance: &Instance) -> Result<Instance> {
        let Instance { puzzle, state, claim, solution, limit, .. } = instance;
        let has_solution = matches!(claim, Claim::Exact(_) | Claim::UpperBound(_))
            && claim.depth() == Some(solution.len() as u32)
            && puzzle.model.replay(state, solution) == Replay::Solved;
        if has_solution {
            return Ok(instance.clone());
        }
        let Settings { node_limit, memory, .. } = self.settings;
        let limits = Limits { nodes: node_limit, cancel: Some(self.stop), ..Limits::default() };
        let query = Query { limits, memory, ..puzzle.shortest_query(*limit) };
        let (claim, solution) = match puzzle.solve(state, &query)?.outcome {
            Outcome::Solved(moves) => (Claim::Exact(moves.len() as u32), moves),
            _ => (*claim, Vec::new()),
        };
        Ok(Instance { claim, solution: solution.into(), ..instance.clone() })
    }
}

/// The number of moves in the last iteration of the instance's search.
fn length(instance: &Instance, goal: Goal) -> u32 {
    lengths(instance, goal).map_or(0, |lengths| *lengths.end())
}

/// Shortens an instance so that its search needs at most `moves` moves. Its spare moves are kept
/// where they fit. An instance without a solution only gets a lower limit.
fn shortened(instance: &Instance, goal: Goal, moves: u32) -> Instance {
    let length = length(instance, goal);
    if length <= moves {
        return instance.clone();
    }
    let id = format!("{}-cut{moves}", instance.id).into();
    let depth = instance.solution.len() as u32;
    if depth == 0 || depth > length {
        return Instance { id, limit: Some(moves), ..instance.clone() };
    }
    let played = (length - moves).min(depth - 1);
    let claim = match instance.claim {
        Claim::UpperBound(_) => Claim::UpperBound(depth - played),
        _ => Claim::Exact(depth - played),
    };
    Instance {
        id,
        state: instance.positions().swap_remove(played as usize),
        limit: instance.limit.map(|_| moves),
        claim,
        solution: instance.solution[played as usize..].into(),
        ..instance.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::generate::in_memory;
    use crate::domain::recipe::Recipe;
    use crate::store::NEVER;
    use crate::testing::{SMALL_MEMORY, standard};

    #[test]
    fn shortened_instances_have_the_depths_and_limits_that_they_claim() {
        for (recipe, moves, depth, limit) in [
            (Recipe::new("cube", 9, 4), 4, Some(4), None),
            (Recipe::new("mayan", 5, 4), 3, Some(3), Some(3)),
            (Recipe::new("mayan", 4, 4).with("slack", 1), 3, Some(2), Some(3)),
            (Recipe::new("mayan", 2, 4).with("slack", 3), 2, Some(1), Some(2)),
            (Recipe::new("mayan", 4, 4).with("unsolvable", true), 2, None, Some(2)),
        ] {
            let recipe = Recipe { memory: SMALL_MEMORY, ..recipe };
            for original in in_memory(standard(), &recipe, &NEVER).unwrap() {
                let puzzle = original.puzzle;
                let short = shortened(&original, puzzle.goals[0], moves);
                let query = Query { memory: SMALL_MEMORY, ..puzzle.shortest_query(short.limit) };
                let outcome = puzzle.solve(&short.state, &query).unwrap().outcome;
                let found = outcome.solution().map(|moves| moves.len() as u32);
                assert_eq!((found, short.claim.depth(), short.limit), (depth, depth, limit));
            }
        }
    }
}
