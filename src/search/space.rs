//! Exploring any puzzle outward from its solved position.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::hash::FixedState;
use super::moves::{Move, Moves};
use super::puzzle::Puzzle;
use crate::random::{self, Random};

const SAMPLE_WALKS: u64 = 64;
const SAMPLE_STEPS: usize = 64;

#[inline(always)]
pub fn is_solved<P: Puzzle>(puzzle: &P, state: &P::State) -> bool {
    puzzle.goal_test(state).unwrap_or_else(|| *state == puzzle.solved())
}

/// [`is_solved`] for a hot loop, which keeps `solved` because [`Puzzle::solved`] may be slow.
#[inline(always)]
pub fn is_solved_given<P: Puzzle>(puzzle: &P, solved: &P::State, state: &P::State) -> bool {
    puzzle.goal_test(state).unwrap_or(state == solved)
}

/// Whether other positions than [`Puzzle::solved`] may count as solved.
pub fn has_goal_test<P: Puzzle>(puzzle: &P) -> bool {
    puzzle.goal_test(&puzzle.solved()).is_some()
}

/// A position from the puzzle's own [generator](Puzzle::generate), if it has one.
pub fn generated<P: Puzzle>(puzzle: &P, depth: u32, random: &mut Random) -> Option<P::State> {
    puzzle.generate(depth, &mut |bound| random.random_range(0..bound as u64) as usize)
}

pub fn has_generator<P: Puzzle>(puzzle: &P) -> bool {
    generated(puzzle, 1, &mut random::stream("generator", 0, 0, 0)).is_some()
}

/// Each legal move with its result, in move order.
pub fn successors<P: Puzzle>(
    puzzle: &P,
    state: P::State,
) -> impl Iterator<Item = (Move, P::State)> {
    puzzle.moves(&state).map(move |played| (played, puzzle.play(&state, played)))
}

/// The first move that leads from one position to the other.
pub fn move_between<P: Puzzle>(puzzle: &P, from: P::State, to: P::State) -> Option<Move> {
    successors(puzzle, from).find(|(_, after)| *after == to).map(|(played, _)| played)
}

/// The positions of a random walk that starts at the solved position. It plays moves backward, so its
/// reverse is a solution. It undoes its last step only where it has no other.
pub fn random_walk<P: Puzzle>(puzzle: &P, random: &mut Random, steps: usize) -> Vec<P::State> {
    let mut walk = vec![puzzle.solved()];
    let mut previous = None;
    for step in 0..steps {
        let here = walk[step];
        let (backward, onward): (Vec<_>, Vec<_>) =
            puzzle.predecessors(&here).into_iter().partition(|&next| Some(next) == previous);
        let Some(&next) = onward.choose(random).or(backward.first()) else { break };
        walk.push(next);
        previous = Some(here);
    }
    walk
}

/// The end of a walk like that of [`random_walk`]. It is quicker where the puzzle names its inverse moves.
pub fn walk_end<P: Puzzle>(puzzle: &P, steps: u32, random: &mut Random) -> P::State {
    let mut state = puzzle.solved();
    let mut back = Moves::NONE;
    for _ in 0..steps {
        let legal = puzzle.moves(&state);
        let mut onward = if legal == back { legal } else { legal - back };
        let played = onward.nth(random.random_range(0..onward.len().max(1) as u32) as usize);
        let Some((played, inverse)) = played.and_then(|it| Some((it, puzzle.inverse(it)?))) else {
            return *random_walk(puzzle, random, steps as usize).last().expect("its start");
        };
        state = puzzle.play(&state, played);
        back = Moves::only(inverse);
    }
    state
}

/// A few thousand positions, the same every time, each with a number of moves that solves it.
///
/// It is an error if some move among them cannot be taken back, unless the puzzle lists its own
/// [`predecessors`](Puzzle::predecessors). The message says that `needed_by` needs this.
pub fn samples<P: Puzzle>(puzzle: &P, needed_by: &str) -> Result<Vec<(P::State, u32)>> {
    let needs = format!("{needed_by} needs moves that can be taken back, but in {}", puzzle.name());
    let mut samples = Vec::new();
    for index in 0..SAMPLE_WALKS {
        let walk = random_walk(puzzle, &mut random::stream("samples", 0, 0, index), SAMPLE_STEPS);
        if walk.len() == 1 {
            bail!("{needs} its solved position has none");
        }
        for step in walk.windows(2) {
            if move_between(puzzle, step[1], step[0]).is_none() {
                let from = puzzle.text(&step[1]);
                bail!("{needs} none leads from `{from}` to `{}`", puzzle.text(&step[0]));
            }
        }
        samples.extend(walk.into_iter().zip(0..));
    }
    Ok(samples)
}

/// The positions that need 0, 1, 2 and so on moves to reach the solved one, always in the same order. It
/// stops at the distance `deepest`, or before the layer that would make more than `most` positions
/// in all. If the last layer is empty, the puzzle has no other positions.
pub fn layers<P: Puzzle>(puzzle: &P, deepest: u32, most: usize) -> Vec<Vec<P::State>> {
    let mut seen = HashSet::<_, FixedState>::from_iter([puzzle.solved()]);
    let mut layers = vec![vec![puzzle.solved()]];
    while let Some(last) = layers.last().filter(|last| !last.is_empty())
        && layers.len() <= deepest as usize
    {
        let room = most - seen.len();
        let children = last.iter().flat_map(|state| puzzle.predecessors(state));
        let new = Vec::from_iter(children.filter(|&child| seen.insert(child)).take(room + 1));
        if new.len() > room {
            break;
        }
        layers.push(new);
    }
    layers
}
