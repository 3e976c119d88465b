//! Generates positions of proven depth for any puzzle. Where a depth has few positions, it lists
//! them all. Otherwise it reaches them by random walks.

use anyhow::{Result, anyhow, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::even_walks::{EvenWalks, Outline};
use super::text::pack;
use crate::domain::generator::{Candidate, Generator, Generators, Miss, NoCandidate, Oracle};
use crate::domain::recipe::{Flag, Recipe, UNIFORM_DEPTH};
use crate::random::{self, Random};
use crate::records::dataset::Claim;
use crate::search::space::{self, move_between};
use crate::search::{Move, Outcome, Puzzle, Query, Stop};
use crate::sorting;

/// A depth is listed whole if no more positions than this lie within it.
const ALWAYS_LISTED: usize = 200_000;
/// A walk that has taken so many steps for each move of its depth is given up.
const STEPS_PER_MOVE: u32 = 4;
/// An attempt that searches this many nodes is given up. The sampler then ends the whole request, so
/// that no dataset depends on node counts.
const NODES_PER_ATTEMPT: u64 = 4_000_000_000;

const RANDOM: Flag =
    Flag::switch("random", "Uniformly random positions, each with its proven depth")
        .excluding(&["depth"]);
const UNIFORM: Flag = UNIFORM_DEPTH.excluding(&["random"]);
/// Uniform draws in one attempt. At some depths, few of them are kept.
const DRAWS: u32 = 32;

/// Draws a position, given a source of numbers below a bound.
pub type Draw<P> = fn(&P, &mut dyn FnMut(usize) -> usize) -> <P as Puzzle>::State;

pub struct Walks<P: Puzzle> {
    pub puzzle: &'static P,
    pub uniform: Option<(Draw<P>, Outline<P>)>,
}

enum PositionSource<P: Puzzle> {
    Walk,
    /// [`Puzzle::generate`].
    Own,
    /// All positions of the depth, shuffled.
    Listed(Vec<P::State>),
    Uniform(Draw<P>),
    /// Every position of the depth is equally likely.
    Even(EvenWalks<P>, Draw<P>),
}

struct OneDepth<P: Puzzle> {
    puzzle: &'static P,
    /// The puzzle's name, with its metric.
    name: String,
    oracle: Oracle,
    seed: u64,
    depth: u32,
    source: PositionSource<P>,
    is_uniform: bool,
}

impl<P: Puzzle> Generators for Walks<P> {
    fn help(&self) -> &'static str {
        match space::has_generator(self.puzzle) {
            true => "Positions from the puzzle's own generator, each with its proven depth",
            false => "Positions reached by random walks, each proven to have no shorter solution",
        }
    }

    fn flags(&self) -> &'static [Flag] {
        if self.uniform.is_some() { &[RANDOM, UNIFORM] } else { &[] }
    }

    fn open(&self, recipe: &Recipe, depth: u32, oracle: Oracle) -> Result<Box<dyn Generator>> {
        let puzzle = self.puzzle;
        let seed = recipe.seed;
        let name = [puzzle.name()].into_iter().chain(puzzle.metric()).collect::<Vec<_>>().join("-");
        if let Some(diameter) = puzzle.diameter() {
            ensure!(
                depth <= diameter,
                "no position of {} is deeper than {diameter}",
                puzzle.name()
            );
        }
        let is_uniform = recipe.is_on(&UNIFORM);
        let is_own = !is_uniform && space::has_generator(puzzle);
        let mut source = match self.uniform {
            Some((draw, _)) if recipe.is_on(&RANDOM) => PositionSource::Uniform(draw),
            Some((draw, outline)) if is_uniform => {
                PositionSource::Even(EvenWalks::new(puzzle, outline, depth)?, draw)
            }
            _ if is_own => PositionSource::Own,
            _ => PositionSource::Walk,
        };
        // Where several positions are solved, the layers around one of them are not the depths.
        if !recipe.is_on(&RANDOM) && !is_own && (depth == 0 || !space::has_goal_test(puzzle)) {
            let most = puzzle.scaled(ALWAYS_LISTED).max(4 * recipe.pool() as usize);
            let mut layers = space::layers(puzzle, depth, most);
            let reached = layers.len() - 1;
            let mut last = layers.pop().unwrap_or_default();
            ensure!(
                !last.is_empty(),
                "no position of {} is deeper than {}",
                puzzle.name(),
                reached - 1
            );
            if reached == depth as usize {
                last.shuffle(&mut random::stream(&format!("{name} layer"), seed, depth, 0));
                source = PositionSource::Listed(last);
            }
        }
        Ok(Box::new(OneDepth { puzzle, name, oracle, seed, depth, source, is_uniform }))
    }

    fn biases(&self, recipe: &Recipe) -> Vec<&'static str> {
        vec![if recipe.is_on(&RANDOM) {
            "A `--random` position is drawn uniformly from all that have a solution, so shallow ones \
             are as rare as they are there."
        } else if recipe.is_on(&UNIFORM) {
            "With `--uniform`, every position of a depth is equally likely. The count of each depth \
             is chosen, not sampled."
        } else if space::has_generator(self.puzzle) {
            "Positions come from the puzzle's own generator, and have its bias. The count of each depth is \
             chosen, not sampled."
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
    ) -> Result<Option<Vec<Move>>, NoCandidate> {
        let mut query = Query { limit, ..self.oracle.query };
        query.limits.nodes = limit.and(Some(NODES_PER_ATTEMPT - spent.nodes));
        let answer = self.oracle.engine.solve(&pack(self.puzzle, state), &query)?;
        spent.nodes += answer.tally.nodes;
        match answer.outcome {
            // Skipping such a position would leave a sample that only seems uniform.
            Outcome::Stopped(stop @ Stop::LengthLimit(_)) => {
                Err(anyhow!("cannot prove the depth of `{}`: {stop}", self.puzzle.text(state))
                    .into())
            }
            Outcome::Stopped(_) => Err(NoCandidate::Miss(*spent)),
            outcome => Ok(outcome.solution().map(<[Move]>::to_vec)),
        }
    }

    /// Takes a random move that leads deeper, or any where there is none.
    fn walk(&self, random: &mut Random, spent: &mut Miss) -> Result<P::State, NoCandidate> {
        let mut state = self.puzzle.solved();
        let mut before = None;
        let mut distance = 0;
        for _ in 0..STEPS_PER_MOVE * self.depth {
            let mut children = self.puzzle.predecessors(&state);
            children.shuffle(random);
            sorting::by_key(&mut children, |&child| Some(child) != before);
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
            before = Some(state);
            (state, distance) = next.ok_or(*spent)?;
            if distance == self.depth {
                return Ok(state);
            }
        }
        Err(NoCandidate::Miss(*spent))
    }

    fn any_position(&self, draw: Draw<P>, random: &mut Random) -> P::State {
        draw(self.puzzle, &mut |bound| random.random_range(0..bound as u64) as usize)
    }

    /// False if a rule shows without a search that the position has another depth, as parity does.
    fn may_have_depth(&self, state: &P::State) -> Result<bool> {
        let Oracle { engine, query } = &self.oracle;
        Ok(engine.tree(&pack(self.puzzle, state), query)?.skips(self.depth).is_none())
    }

    /// Tries two ways in turn, each of which gives all positions of the depth the same chance. A
    /// walk is kept only if it is its end's first shortest solution, backward, which is common at
    /// low depths. A random position is kept if it has the depth, which is common at high ones.
    fn draw_evenly(
        &self,
        walks: &EvenWalks<P>,
        draw: Draw<P>,
        random: &mut Random,
        spent: &mut Miss,
    ) -> Result<(P::State, Vec<Move>), NoCandidate> {
        let depth = self.depth as usize;
        let limit = Some(self.depth);
        for _ in 0..DRAWS {
            let walk = walks.draw(random)?.ok_or(*spent)?;
            let back =
                walk.windows(2).rev().map(|step| move_between(self.puzzle, step[1], step[0]));
            if let Some(back) = back.collect::<Option<Vec<Move>>>()
                && self.solve(&walk[depth], limit, spent)?.is_some_and(|first| first == back)
            {
                return Ok((walk[depth], back));
            }
            let state = self.any_position(draw, random);
            if self.may_have_depth(&state)?
                && let Some(first) = self.solve(&state, limit, spent)?.filter(|m| m.len() == depth)
            {
                return Ok((state, first));
            }
        }
        Err(NoCandidate::Miss(*spent))
    }

    /// The position, where it takes no search to find.
    fn drawn(&self, index: u64) -> Option<P::State> {
        match &self.source {
            PositionSource::Walk | PositionSource::Even(..) => None,
            PositionSource::Own => {
                let random = &mut random::stream(&self.name, self.seed, self.depth, index);
                space::generated(self.puzzle, self.depth, random)
            }
            PositionSource::Listed(states) => states.get(index as usize).copied(),
            PositionSource::Uniform(draw) => {
                let mut random =
                    random::stream(&format!("{} random", self.name), self.seed, 0, index);
                Some(self.any_position(*draw, &mut random))
            }
        }
    }

    fn limit_for(&self, solution: &[Move]) -> Option<u32> {
        self.puzzle.supports_exact_goal().then_some(solution.len() as u32)
    }

    fn wanted_depth(&self) -> Option<u32> {
        (!matches!(self.source, PositionSource::Uniform(_))).then_some(self.depth)
    }
}

impl<P: Puzzle> Generator for OneDepth<P> {
    fn id_prefix(&self) -> String {
        let kind = self.wanted_depth().map_or("random".to_owned(), |depth| format!("d{depth:02}"));
        format!("{}-{kind}", self.name)
    }

    fn id_suffix(&self) -> String {
        if self.is_uniform { "-uniform" } else { "" }.to_owned()
    }

    fn population(&self) -> Option<u64> {
        if let PositionSource::Listed(states) = &self.source {
            Some(states.len() as u64)
        } else {
            None
        }
    }

    fn prepare(&self) -> Result<()> {
        self.oracle.engine.prepare(&self.oracle.query, self.depth)
    }

    fn candidate(&self, index: u64) -> Result<Candidate, NoCandidate> {
        let mut spent = Miss::default();
        let wanted = self.wanted_depth();
        let mut random = random::stream(&self.name, self.seed, self.depth, index);
        let (state, known) = match &self.source {
            PositionSource::Walk => (self.walk(&mut random, &mut spent)?, None),
            PositionSource::Even(walks, draw) => {
                let (state, solution) = self.draw_evenly(walks, *draw, &mut random, &mut spent)?;
                (state, Some(solution))
            }
            _ => (self.drawn(index).ok_or(spent)?, None),
        };
        // Where moves cannot be taken back, the walk from the solved position gives no solution.
        let solution =
            if known.is_some() { known } else { self.solve(&state, wanted, &mut spent)? };
        let solution = solution
            .filter(|moves| wanted.is_none_or(|d| moves.len() == d as usize))
            .ok_or(spent)?;
        let state = pack(self.puzzle, &state);
        let claim = Claim::Exact(solution.len() as u32);
        let limit = self.limit_for(&solution);
        Ok(Candidate { identity: state.clone(), state, limit, claim, solution })
    }

    fn could_make(&self, index: u64, candidate: &Candidate) -> bool {
        let Candidate { state, limit, claim, solution, identity } = candidate;
        *claim == Claim::Exact(self.wanted_depth().unwrap_or(solution.len() as u32))
            && (*limit, identity) == (self.limit_for(solution), state)
            && self.drawn(index).is_none_or(|drawn| pack(self.puzzle, &drawn) == *state)
    }

    fn method(&self) -> String {
        let attempt = match self.source {
            PositionSource::Walk => {
                "walks away from the goal, and proves after each move that it is deeper"
            }
            PositionSource::Even(..) => {
                "draws walks and random positions until one proves to have the depth"
            }
            PositionSource::Own | PositionSource::Listed(_) | PositionSource::Uniform(_) => {
                "takes a position and proves its depth"
            }
        };
        format!("Each attempt {attempt}. A lower --depth or more --memory is quicker.")
    }

    fn advice(&self) -> String {
        "few positions are this deep, or their proofs take too long; ask for fewer, lower --depth, \
         or raise --memory"
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Uniform;
    use crate::puzzles::tiles::Tiles;
    use crate::search::Goal;
    use crate::testing::{SMALL_MEMORY, assert_uniform, puzzle};

    /// It draws, though `open` would list a depth as small as these.
    fn drawing<P: Uniform>(tiles: &'static P, depth: u32, outline: Outline<P>) -> OneDepth<P> {
        let domain = puzzle(tiles.name());
        let rules = domain.rule_book(None).parse("undo+manhattan").unwrap();
        let query = Query { memory: SMALL_MEMORY, ..Query::quick(Goal::Shortest, None, rules) };
        let source =
            PositionSource::Even(EvenWalks::new(tiles, outline, depth).unwrap(), P::random);
        let oracle = Oracle { engine: domain.engine, query };
        OneDepth {
            puzzle: tiles,
            name: "t".into(),
            oracle,
            seed: 1,
            depth,
            source,
            is_uniform: true,
        }
    }

    #[test]
    fn uniform_draws_cover_a_whole_depth_evenly() {
        assert_uniform(&drawing(&Tiles::<15>, 11, Tiles::outline), 3938);
        // Here both ways of drawing succeed often.
        assert_uniform(&drawing(&Tiles::<8>, 16, Tiles::outline), 4485);
    }

    #[test]
    fn a_false_outline_is_found_out() {
        let generator = drawing(&Tiles::<15>, 11, |_, _| 0);
        let error = (0..20).find_map(|index| match generator.candidate(index) {
            Err(NoCandidate::Error(error)) => Some(error),
            _ => None,
        });
        assert!(error.unwrap().to_string().contains("than its `outline` says"));
    }
}
