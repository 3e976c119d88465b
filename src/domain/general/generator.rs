//! Positions of proven depth for any puzzle: listed whole where they are few, else walked to.

use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::text::pack;
use crate::domain::generator::{Candidate, Generator, Generators, Miss, Oracle};
use crate::domain::recipe::{Flag, Recipe};
use crate::random::{self, Random};
use crate::records::dataset::Claim;
use crate::search::space::{self, successors};
use crate::search::{Move, Outcome, Puzzle, Query};

/// A depth is listed whole if no more positions than this lie within it.
const ALWAYS_LISTED: usize = 200_000;
/// A walk that has taken so many steps for each move of its depth is given up.
const STEPS_PER_MOVE: u32 = 4;
/// So much wasted search also ends the request, so that no dataset depends on node counts.
const NODES_PER_ATTEMPT: u64 = 4_000_000_000;

const RANDOM: Flag =
    Flag::switch("random", "Uniformly random positions, each with its proven depth")
        .excluding(&["depth"]);

/// Draws a position, given a source of numbers below a bound.
pub type Draw<P> = fn(&P, &mut dyn FnMut(usize) -> usize) -> <P as Puzzle>::State;

pub struct Walks<P: Puzzle> {
    pub puzzle: &'static P,
    pub uniform: Option<Draw<P>>,
}

enum Source<P: Puzzle> {
    Walk,
    /// All positions of the depth, shuffled.
    Listed(Vec<P::State>),
    Uniform(Draw<P>),
}

struct OneDepth<P: Puzzle> {
    puzzle: &'static P,
    /// The puzzle's name, with its metric.
    name: String,
    oracle: Oracle,
    seed: u64,
    depth: u32,
    source: Source<P>,
}

impl<P: Puzzle> Generators for Walks<P> {
    fn help(&self) -> &'static str {
        "Positions reached by random walks, each proven to have no shorter solution"
    }

    fn flags(&self) -> &'static [Flag] {
        if self.uniform.is_some() { &[RANDOM] } else { &[] }
    }

    fn open(&self, recipe: &Recipe, depth: u32, oracle: Oracle) -> Result<Box<dyn Generator>> {
        let (puzzle, seed) = (self.puzzle, recipe.seed);
        let name = [puzzle.name()].into_iter().chain(puzzle.metric()).collect::<Vec<_>>().join("-");
        let mut source =
            self.uniform.filter(|_| recipe.is_on(&RANDOM)).map_or(Source::Walk, Source::Uniform);
        if let Source::Walk = source {
            let mut layers =
                space::layers(puzzle, depth, ALWAYS_LISTED.max(4 * recipe.pool() as usize));
            let (reached, mut last) = (layers.len() - 1, layers.pop().unwrap_or_default());
            ensure!(
                !last.is_empty(),
                "no position of {} is deeper than {}",
                puzzle.name(),
                reached - 1
            );
            if reached == depth as usize {
                last.shuffle(&mut random::stream(&format!("{name} layer"), seed, depth, 0));
                source = Source::Listed(last);
            }
        }
        Ok(Box::new(OneDepth { puzzle, name, oracle, seed, depth, source }))
    }

    fn biases(&self, recipe: &Recipe) -> Vec<&'static str> {
        vec![if recipe.is_on(&RANDOM) {
            "A `--random` position is drawn uniformly from all that have a solution, so shallow ones \
             are as rare as they are there."
        } else {
            "Positions near the solved one are all listed and drawn uniformly. A deeper one ends a \
             random walk that goes one move deeper wherever it can, which is not uniform: a \
             position has a chance for each way that leads to it. The count of each depth is \
             chosen, not sampled."
        }]
    }
}

impl<P: Puzzle> OneDepth<P> {
    /// The first shortest solution within the limit. `spent` counts the attempt's nodes.
    fn solve(
        &self,
        state: &P::State,
        limit: Option<u32>,
        spent: &mut Miss,
    ) -> Result<Option<Vec<Move>>, Miss> {
        let mut query = Query { limit, ..self.oracle.query };
        query.limits.nodes = limit.and(Some(NODES_PER_ATTEMPT - spent.nodes));
        let answer = self.oracle.engine.solve(&pack(self.puzzle, state), &query);
        spent.nodes += answer.tally.nodes;
        match answer.outcome {
            Outcome::Stopped(_) => Err(*spent),
            outcome => Ok(outcome.solution().map(<[Move]>::to_vec)),
        }
    }

    /// Takes a random move that leads deeper, or any where there is none.
    fn walk(&self, random: &mut Random, spent: &mut Miss) -> Result<P::State, Miss> {
        let (mut state, mut before, mut distance) = (self.puzzle.solved(), None, 0);
        for _ in 0..STEPS_PER_MOVE * self.depth {
            let mut children = Vec::from_iter(successors(self.puzzle, state).map(|next| next.1));
            children.shuffle(random);
            children.sort_by_key(|&child| Some(child) != before);
            let mut next = None;
            // The way back comes last, and is taken only if it is the only one.
            while let Some(child) =
                children.pop().filter(|&child| next.is_none() || Some(child) != before)
            {
                let solution = self.solve(&child, Some(distance), spent)?;
                next = Some((
                    child,
                    solution.as_ref().map_or(distance + 1, |moves| moves.len() as u32),
                ));
                if solution.is_none() {
                    break;
                }
            }
            (before, (state, distance)) = (Some(state), next.ok_or(*spent)?);
            if distance == self.depth {
                return Ok(state);
            }
        }
        Err(*spent)
    }

    /// The position, where it takes no search to find.
    fn drawn(&self, index: u64) -> Option<P::State> {
        match &self.source {
            Source::Walk => None,
            Source::Listed(states) => states.get(index as usize).copied(),
            Source::Uniform(draw) => {
                let mut random =
                    random::stream(&format!("{} random", self.name), self.seed, 0, index);
                Some(draw(self.puzzle, &mut |bound| random.random_range(0..bound as u64) as usize))
            }
        }
    }

    fn wanted_depth(&self) -> Option<u32> {
        (!matches!(self.source, Source::Uniform(_))).then_some(self.depth)
    }
}

impl<P: Puzzle> Generator for OneDepth<P> {
    fn id_prefix(&self) -> String {
        let kind = self.wanted_depth().map_or("random".to_owned(), |depth| format!("d{depth:02}"));
        format!("{}-{kind}", self.name)
    }

    fn population(&self) -> Option<u64> {
        if let Source::Listed(states) = &self.source { Some(states.len() as u64) } else { None }
    }

    fn prepare(&self) {
        self.oracle.engine.prepare(&self.oracle.query, self.depth);
    }

    fn candidate(&self, index: u64) -> Result<Candidate, Miss> {
        let (mut spent, wanted) = (Miss::default(), self.wanted_depth());
        let state = match self.source {
            Source::Walk => self
                .walk(&mut random::stream(&self.name, self.seed, self.depth, index), &mut spent)?,
            _ => self.drawn(index).ok_or(spent)?,
        };
        // Where moves cannot be taken back, the way out says nothing about the way home.
        let solution = self.solve(&state, wanted, &mut spent)?;
        let solution = solution
            .filter(|moves| wanted.is_none_or(|d| moves.len() == d as usize))
            .ok_or(spent)?;
        let (state, claim) = (pack(self.puzzle, &state), Claim::Exact(solution.len() as u32));
        Ok(Candidate { identity: state.clone(), state, limit: None, claim, solution })
    }

    fn could_make(&self, index: u64, candidate: &Candidate) -> bool {
        let Candidate { state, limit, claim, solution, identity } = candidate;
        *claim == Claim::Exact(self.wanted_depth().unwrap_or(solution.len() as u32))
            && (*limit, identity) == (None, state)
            && self.drawn(index).is_none_or(|drawn| pack(self.puzzle, &drawn) == *state)
    }

    fn advice(&self) -> String {
        "few positions are this deep, or their proofs take too long; ask for fewer, lower --depth, \
         or raise --memory"
            .to_owned()
    }
}
