//! Counts the positions of any puzzle at each distance from its goal, by breadth-first search.

use std::collections::HashSet;

use anyhow::{Error, Result, anyhow, ensure};

use crate::search::hash::FixedState;
use crate::search::{Puzzle, memory, space};

/// The error for a count that has run out of memory at this distance.
pub fn too_many(distance: u32, memory: u64) -> Error {
    anyhow!(
        "the positions at distance {distance} do not fit into {}; raise --memory, or stop earlier \
         with --depth {}",
        memory::size_text(memory),
        distance.saturating_sub(1)
    )
}

pub fn by_distance<P: Puzzle>(
    puzzle: &P,
    deepest: Option<u32>,
    memory: u64,
    report: &mut dyn FnMut(u64),
) -> Result<()> {
    ensure!(
        !space::has_goal_test(puzzle),
        "only the distances from one single goal can be counted"
    );
    // A position takes up to 3.5 times its size while the set grows, and is also in a list.
    let most = memory as usize / (4 * (size_of::<P::State>() + 1));
    let mut seen = HashSet::<_, FixedState>::from_iter([puzzle.solved()]);
    let mut layer = vec![puzzle.solved()];
    for distance in 1.. {
        report(layer.len() as u64);
        if deepest.is_some_and(|deepest| distance > deepest) {
            break;
        }
        for state in std::mem::take(&mut layer) {
            layer.extend(puzzle.predecessors(&state).into_iter().filter(|&new| seen.insert(new)));
            ensure!(seen.len() <= most, too_many(distance, memory));
        }
        if layer.is_empty() {
            break;
        }
    }
    Ok(())
}
