//! Deciding whether a board has only one shortest solution.
//!
//! Moves that leave the same blocks in the same places, before anything is cleared, are one move. Two solutions are one if exchanging neighboring
//! moves, where either order gives the same board, turns one into the other.

use std::collections::HashMap;

use super::board::Board;
use super::moves::Moves;
use super::reference::Grid;
use crate::simd::Portable;

/// The boards one move nearer to empty, each with all the moves that lead to it.
type Branches = Vec<(Grid, Moves)>;

/// `solvable(board, n)` says whether at most `n` moves empty a board, or `None` if it gave up.
pub fn is_unique(
    grid: Grid,
    depth: u32,
    solvable: &mut dyn FnMut(Grid, u32) -> Option<bool>,
) -> bool {
    explore(grid, depth, solvable, &mut HashMap::new()).is_some()
}

/// Records the branches of a board whose solutions are all one; `None` if they are not.
fn explore(
    grid: Grid,
    depth: u32,
    solvable: &mut dyn FnMut(Grid, u32) -> Option<bool>,
    known: &mut HashMap<Grid, Branches>,
) -> Option<()> {
    if known.contains_key(&grid) {
        return Some(());
    }
    let mut branches = Branches::new();
    for (child, moves) in children(grid) {
        if solvable(child, depth - 1)? {
            explore(child, depth - 1, solvable, known)?;
            branches.push((child, moves));
        }
    }
    let commute = |(a, a_moves): &(Grid, Moves), (b, b_moves): &(Grid, Moves)| {
        let after = |board: &Grid, moves: Moves| {
            known[board].iter().find(|branch| !(branch.1 & moves).is_empty()).map(|branch| branch.0)
        };
        after(a, *b_moves).is_some_and(|end| after(b, *a_moves) == Some(end))
    };
    // Grow one group of branches that commute with each other until it holds them all.
    for joined in 1..branches.len() {
        let (group, rest) = branches.split_at(joined);
        let next =
            rest.iter().position(|branch| group.iter().any(|member| commute(member, branch)))?;
        branches.swap(joined, joined + next);
    }
    known.insert(grid, branches);
    Some(())
}

fn children(grid: Grid) -> Branches {
    let board = Board::new(Portable, &grid);
    let mut children: Vec<(Board, Moves)> = Vec::new();
    for played in board.legal_moves() {
        let child = board.moved(Portable, played);
        match children.iter_mut().find(|(known, _)| known.columns() == child.columns()) {
            Some((_, moves)) => *moves = *moves | Moves::only(played),
            None => children.push((child, Moves::only(played))),
        }
    }
    let settled = |(mut child, moves): (Board, Moves)| {
        child.settle(Portable);
        (child.grid(), moves)
    };
    children.into_iter().map(settled).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::mayan::notation;
    use crate::testing::puzzle;

    fn unique(text: &str) -> bool {
        let mayan = puzzle("mayan");
        let solve =
            |grid: Grid, n| mayan.solve(&grid.into(), &mayan.shortest_query(Some(n))).outcome;
        let grid = notation::parse_board(text).unwrap();
        let depth = solve(grid, 5).solution().unwrap().len() as u32;
        is_unique(grid, depth, &mut |grid, n| Some(solve(grid, n).solution().is_some()))
    }

    #[test]
    fn two_spellings_of_a_swap_are_one_solution() {
        assert!(unique("aab/bba///"));
    }

    #[test]
    fn two_orders_of_independent_moves_are_one_solution() {
        assert!(unique("a//a//a"));
    }

    #[test]
    fn different_plans_are_two_solutions() {
        // 20R clears the a first, and 22R the b.
        assert!(!unique("a/a/bab//b"));
    }
}
