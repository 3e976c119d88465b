//! Search on the reference model, with nothing pruned and nothing tuned.

use crate::puzzles::specimens::Case;
use crate::puzzles::{Puzzle, Replay, State};
use crate::search::{Goal, Move};

pub fn solve(puzzle: &dyn Puzzle, goal: Goal, case: &Case) -> Option<Vec<Move>> {
    let shortest = if goal == Goal::Exact { case.limit } else { 0 };
    (shortest..=case.limit).find_map(|length| first_solution(puzzle, &case.state, length))
}

fn first_solution(puzzle: &dyn Puzzle, state: &State, length: u32) -> Option<Vec<Move>> {
    if length == 0 {
        return (puzzle.replay(state, &[]) == Replay::Solved).then(Vec::new);
    }
    puzzle.specimens().successors(state).iter().find_map(|(played, after)| {
        Some([vec![*played], first_solution(puzzle, after, length - 1)?].concat())
    })
}
