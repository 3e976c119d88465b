//! The 3x3x3 Rubik's cube, in the quarter-turn and the half-turn metric.

mod cubies;
mod drawing;
mod generator;
mod judge;
mod layers;
mod moves;
mod notation;
pub mod reference;
mod rules;
mod search;
mod specimens;
mod symmetry;
pub mod tables;
#[cfg(test)]
mod tests;
mod two_phase;

pub use generator::{CubeGenerator, CubeOptions, Proof};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{JudgeCase, Puzzle, Replay, State};
use crate::drawing::Drawing;
use crate::records::manifest::TableSetUp;
use crate::search::{Answer, Goal, Move, Query, Rule};
use crate::simd::dispatch;
use cubies::Cube;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Quarter turns: 12 moves
    Qtm,
    /// Face turns, half turns too: 18 moves
    Htm,
}

impl Metric {
    pub const fn label(self) -> &'static str {
        match self {
            Self::Qtm => "qtm",
            Self::Htm => "htm",
        }
    }

    /// The distance of the farthest positions.
    pub const fn diameter(self) -> u32 {
        match self {
            Self::Qtm => 26,
            Self::Htm => 20,
        }
    }

    pub fn puzzle(self) -> &'static dyn Puzzle {
        match self {
            Self::Qtm => &Self::Qtm,
            Self::Htm => &Self::Htm,
        }
    }

    /// The position that a scramble makes of the solved cube, held as the scramble leaves it.
    pub fn scrambled(self, scramble: &str) -> Result<State> {
        Ok(self.parse_entry(scramble)?.state)
    }
}

impl Puzzle for Metric {
    fn name(&self) -> &'static str {
        "cube"
    }

    fn metric(&self) -> Option<&'static str> {
        Some(self.label())
    }

    fn goals(&self) -> &'static [Goal] {
        &[Goal::Shortest]
    }

    fn rules(&self) -> &'static [Rule] {
        rules::RULES
    }

    fn specimens(&self) -> &dyn super::specimens::Specimens {
        self
    }

    fn check_limit(&self, _limit: Option<u32>) -> Result<()> {
        Ok(())
    }

    fn parse_state(&self, text: &str) -> Result<State> {
        notation::parse_state(text)
    }

    fn parse_entry(&self, text: &str) -> Result<super::Entry> {
        notation::parse_entry(text, *self)
    }

    fn is_one_entry(&self, items: &[String]) -> bool {
        notation::is_one_entry(items)
    }

    fn event(&self, name: &str) -> Option<super::Event> {
        notation::event(name)
    }

    fn canonical(&self, state: &State) -> State {
        let cube = Cube::from_stickers(state).expect("states are checked when they are read");
        dispatch!(|s| symmetry::least_image(s, cube)).stickers()
    }

    fn description(&self) -> super::description::Description {
        super::description::CUBE
    }

    fn state_text(&self, state: &State) -> String {
        notation::state_text(state)
    }

    fn draw(&self, state: &State) -> Drawing {
        drawing::net(state)
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        notation::parse_moves(text, *self)
    }

    fn move_name(&self, played: Move) -> &'static str {
        moves::NAMES[usize::from(played)]
    }

    fn read_judge_input(&self, text: &str) -> Result<Vec<JudgeCase>> {
        judge::read(text)
    }

    fn judge_input(&self, state: &State, _limit: Option<u32>) -> String {
        judge::input(state)
    }

    fn judge_limit(&self) -> Option<u32> {
        Some(judge::LIMIT)
    }

    fn read_judge_solution(&self, numbers: &[i64]) -> Result<Vec<Move>, super::Garbled> {
        judge::read_solution(numbers)
    }

    fn judge_answer(&self, solution: Option<&[Move]>) -> String {
        judge::answer(solution)
    }

    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        if let Some(index) = moves.iter().position(|&played| !self.moves().has(played)) {
            return Replay::Illegal(index);
        }
        let is_solved = reference::turned(*state, moves) == reference::SOLVED;
        if is_solved { Replay::Solved } else { Replay::NotSolved }
    }

    fn solve(&self, state: &State, query: &Query) -> Answer {
        let cube = Cube::from_stickers(state).expect("states are checked when they are read");
        dispatch!(|s| search::solve(s, *self, cube, query))
    }

    fn any_solution(&self, state: &State) -> Option<Vec<Move>> {
        Some(two_phase::solve(Cube::from_stickers(state).ok()?, *self))
    }

    fn prepare(&self, query: &Query, depth: u32) {
        let longest = query.limit.map_or(depth, |limit| limit.min(depth));
        search::prepare(*self, query, longest);
    }

    fn tables_in_use(&self) -> Vec<TableSetUp> {
        tables::in_use(*self)
    }
}
