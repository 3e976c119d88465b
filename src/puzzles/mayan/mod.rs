//! Mayan: a falling-block, match-three puzzle on five columns of seven rows.

mod board;
mod bounds;
mod census;
mod clearing;
mod drawing;
mod generator;
mod judge;
mod moves;
mod notation;
mod recipe;
pub mod reference;
mod reverse;
mod rules;
mod search;
mod shrink;
mod solutions;
mod specimens;
mod steps;
#[cfg(test)]
mod tests;

pub use generator::{BoardGenerator, BoardOptions};

use anyhow::{Result, bail};

use super::{JudgeCase, Puzzle, Replay, State};
use crate::drawing::Drawing;
use crate::records::manifest::TableSetUp;
use crate::search::{Answer, Goal, Move, Query, Rule};
use crate::simd::dispatch;
use reference::Grid;

pub const COLUMNS: usize = 5;
pub const ROWS: usize = 7;
pub const COLORS: usize = 10;
pub const MAX_LIMIT: u32 = 30;

pub struct Mayan;

impl Puzzle for Mayan {
    fn name(&self) -> &'static str {
        "mayan"
    }

    fn metric(&self) -> Option<&'static str> {
        None
    }

    fn goals(&self) -> &'static [Goal] {
        &[Goal::Exact, Goal::Shortest]
    }

    fn rules(&self) -> &'static [Rule] {
        rules::RULES
    }

    fn specimens(&self) -> &dyn super::specimens::Specimens {
        self
    }

    fn check_limit(&self, limit: Option<u32>) -> Result<()> {
        match limit {
            None => bail!("a Mayan board needs a limit: the number of moves"),
            Some(limit) if limit > MAX_LIMIT => {
                bail!("a limit of {limit} moves is above the most for Mayan, {MAX_LIMIT}")
            }
            Some(_) => Ok(()),
        }
    }

    fn parse_state(&self, text: &str) -> Result<State> {
        Ok(notation::parse_board(text)?.into())
    }

    fn claims(&self, text: &str) -> bool {
        notation::looks_like_board(text)
    }

    fn canonical(&self, state: &State) -> State {
        Grid::from(state).canonical().into()
    }

    fn description(&self) -> super::description::Description {
        super::description::MAYAN
    }

    fn state_text(&self, state: &State) -> String {
        notation::board_text(&state.into())
    }

    fn draw(&self, state: &State) -> Drawing {
        drawing::board(&state.into())
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        notation::parse_moves(text)
    }

    fn move_name(&self, played: Move) -> &'static str {
        notation::move_name(played)
    }

    fn read_judge_input(&self, text: &str) -> Result<Vec<JudgeCase>> {
        Ok(vec![judge::read(text)?])
    }

    fn judge_input(&self, state: &State, limit: Option<u32>) -> String {
        judge::input(&state.into(), limit.expect("limits are checked when they are read"))
    }

    fn judge_limit(&self) -> Option<u32> {
        None
    }

    fn read_judge_solution(&self, numbers: &[i64]) -> Result<Vec<Move>, super::Garbled> {
        judge::read_solution(numbers)
    }

    fn judge_answer(&self, solution: Option<&[Move]>) -> String {
        judge::answer(solution)
    }

    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        Grid::from(state).replay(moves)
    }

    fn solve(&self, state: &State, query: &Query) -> Answer {
        dispatch!(|s| search::solve(s, &state.into(), query))
    }

    fn prepare(&self, _query: &Query, _depth: u32) {
        // Its tables take a millisecond, and depend on the board.
    }

    fn tables_in_use(&self) -> Vec<TableSetUp> {
        steps::tables_in_use()
    }
}
