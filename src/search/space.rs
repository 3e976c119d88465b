//! Exploring any puzzle outward from its solved position.

use std::collections::HashSet;

use rand::seq::IndexedRandom;

use super::abort::abort;
use super::hash::Fixed;
use super::moves::Move;
use super::puzzle::Puzzle;
use crate::random::{self, Random};

const SAMPLE_WALKS: u64 = 64;
const SAMPLE_STEPS: usize = 64;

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

/// The positions of a walk from the solved one, which comes first. The walk turns straight back
/// only where it must.
pub fn random_walk<P: Puzzle>(puzzle: &P, random: &mut Random, steps: usize) -> Vec<P::State> {
    let mut walk = vec![puzzle.solved()];
    while let Some((&here, before)) = walk.split_last().filter(|_| walk.len() <= steps) {
        let (back, on): (Vec<_>, Vec<_>) = successors(puzzle, here)
            .map(|next| next.1)
            .partition(|next| Some(next) == before.last());
        let Some(&next) = on.choose(random).or(back.first()) else { break };
        walk.push(next);
    }
    walk
}

/// The same few thousand positions every time, each with a number of moves that solves it.
/// `user` needs a puzzle whose moves can be taken back, and is named if they show another.
pub fn samples<P: Puzzle>(puzzle: &P, user: &str) -> Vec<(P::State, u32)> {
    let mut samples = Vec::new();
    for index in 0..SAMPLE_WALKS {
        let walk = random_walk(puzzle, &mut random::stream("samples", 0, 0, index), SAMPLE_STEPS);
        let is_one_way = |step: &&[P::State]| move_between(puzzle, step[1], step[0]).is_none();
        let fault = match walk.windows(2).find(is_one_way) {
            Some(step) => {
                format!(
                    "none leads from `{}` to `{}`",
                    puzzle.text(&step[1]),
                    puzzle.text(&step[0])
                )
            }
            None if walk.len() == 1 => "its solved position has none".to_owned(),
            None => {
                samples.extend(walk.into_iter().zip(0..));
                continue;
            }
        };
        abort(format!(
            "{user} needs moves that can be taken back, but in {} {fault}",
            puzzle.name()
        ));
    }
    samples
}

/// The positions at each distance from 0, in an order that never changes, for as many distances
/// as `most` positions hold. An empty last layer shows that there are no others.
pub fn layers<P: Puzzle>(puzzle: &P, deepest: u32, most: usize) -> Vec<Vec<P::State>> {
    let mut seen = HashSet::<_, Fixed>::from_iter([puzzle.solved()]);
    let mut layers = vec![vec![puzzle.solved()]];
    while let Some(last) = layers.last().filter(|last| !last.is_empty())
        && layers.len() <= deepest as usize
    {
        let room = most - seen.len();
        let children = last.iter().flat_map(|&state| successors(puzzle, state).map(|next| next.1));
        let new = Vec::from_iter(children.filter(|&child| seen.insert(child)).take(room + 1));
        if new.len() > room {
            break;
        }
        layers.push(new);
    }
    layers
}
