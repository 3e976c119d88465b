//! Builds a Mayan board of a known depth from the empty one, by playing moves backward. After each
//! backward move, a search proves that the board has become one move deeper.

use std::sync::LazyLock;

use rand::RngExt;

use super::board::PackedBoard;
use super::reference::{COLUMNS, Grid, ROWS};
use super::requirements::Requirements;
use super::{reverse, rules, search};
use crate::domain::Replay;
use crate::random::Random;
use crate::search::{Answer, Goal, Move, Outcome, Query, RuleSet};
use crate::simd::dispatch;

/// How many sets of runs to draw for one backward move before giving up.
const DRAWS_PER_MOVE: u32 = 200;
/// How many of those may reach a search, and turn out to have a shortcut, before giving up.
const SEARCHES_PER_MOVE: u32 = 12;
/// How many exchanges of two blocks to try on one board to make it unsolvable.
const EXCHANGE_TRIES: u32 = 30;
/// An attempt whose proofs take more nodes than this is dropped.
const NODES_PER_ATTEMPT: u64 = 200_000_000;

/// The rules that the generator's searches use, which are those of the first release. Their node
/// counts decide which attempts are dropped, so adding one would change the boards that a seed
/// gives.
const PROVING_RULES: &str =
    "color_count+left_swap+same_color+idle_swap+independent+spread+last_move+traffic+transposition";

pub fn query(goal: Goal, limit: u32) -> Query<'static> {
    static RULES: LazyLock<RuleSet> =
        LazyLock::new(|| rules::book(Goal::Shortest).parse(PROVING_RULES).expect("built-in rules"));
    Query::new(goal, Some(limit), *RULES)
}

/// Runs the searches of one attempt, within [`NODES_PER_ATTEMPT`]. Its methods return `None` once
/// those nodes are used up, or a search has failed.
#[derive(Default)]
pub struct BoardProver {
    pub nodes: u64,
    pub error: Option<anyhow::Error>,
}

impl BoardProver {
    /// Runs a search without counting its nodes.
    fn answer(&mut self, grid: Grid, query: &Query) -> Option<Answer> {
        if self.error.is_none() {
            match search::solve(&grid, (), query) {
                Ok(answer) => return Some(answer),
                Err(error) => self.error = Some(error),
            }
        }
        None
    }

    pub fn search(&mut self, grid: Grid, mut query: Query) -> Option<Outcome> {
        query.limits.nodes = Some(NODES_PER_ATTEMPT - self.nodes);
        let answer = self.answer(grid, &query)?;
        self.nodes += answer.tally.nodes;
        (!matches!(answer.outcome, Outcome::Stopped(_))).then_some(answer.outcome)
    }

    pub fn solvable(&mut self, grid: Grid, moves: u32) -> Option<bool> {
        Some(self.search(grid, query(Goal::Shortest, moves))?.solution().is_some())
    }
}

/// Builds a board whose shortest solution has exactly `requirements.moves` moves.
pub fn play_backward(
    mut requirements: Requirements,
    random: &mut Random,
    prover: &mut BoardProver,
) -> Option<Grid> {
    let mut board = PackedBoard::default();
    let mut solution: Vec<Move> = Vec::new();
    while requirements.moves > 0 {
        let (earlier, played, rest) =
            deepen(&board, solution.len() as u32, requirements, random, prover)?;
        board = earlier;
        requirements = rest;
        solution.insert(0, played);
    }
    assert_eq!(board.grid().replay(&solution), Replay::Solved, "reverse play must replay forward");
    (requirements.new_colors == 0).then(|| board.grid())
}

/// Plays one move backward from a board of depth `depth`, so that the result is one move deeper.
/// Returns that board, the move, and what is still required.
fn deepen(
    board: &PackedBoard,
    depth: u32,
    requirements: Requirements,
    random: &mut Random,
    prover: &mut BoardProver,
) -> Option<(PackedBoard, Move, Requirements)> {
    let mut searches = 0;
    for _ in 0..DRAWS_PER_MOVE {
        let Some((rounds, rest)) = requirements.draw(random) else { continue };
        let Some((before, played)) =
            dispatch!(|s| reverse::step_back(s, board, &rounds, rest.heights, random))
        else {
            continue;
        };
        if !prover.solvable(before.grid(), depth)? {
            return Some((before, played, rest));
        }
        searches += 1;
        if searches == SEARCHES_PER_MOVE {
            break;
        }
    }
    None
}

/// Exchanges two blocks of a solvable board so that it has no solution within `limit`. Boards that
/// the simplest rules refute without playing a move are rejected as too easy.
pub fn make_unsolvable(
    solvable: Grid,
    limit: u32,
    random: &mut Random,
    prover: &mut BoardProver,
) -> Option<Grid> {
    let cells: Vec<usize> =
        (0..COLUMNS * ROWS).filter(|&i| solvable.0.as_flattened()[i] != 0).collect();
    let simple_rules = rules::book(Goal::Exact).parse("color_count+spread").ok()?;
    let mut one_node_query = Query::new(Goal::Exact, Some(limit), simple_rules);
    one_node_query.limits.nodes = Some(1);
    for _ in 0..EXCHANGE_TRIES {
        let mut pick = || cells[random.random_range(0..cells.len() as u32) as usize];
        let mut grid = solvable;
        grid.0.as_flattened_mut().swap(pick(), pick());
        if grid != solvable
            && grid.runs().is_empty()
            && prover.answer(grid, &one_node_query)?.tally.nodes > 0
            && !prover.solvable(grid, limit)?
        {
            return Some(grid);
        }
    }
    None
}
