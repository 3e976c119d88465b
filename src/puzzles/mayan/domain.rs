//! Assembles Mayan's `Domain`, the value through which the rest of the program reaches the puzzle's
//! model, notation, search, generator and contest format.

use anyhow::{Result, bail};

use super::contest::Noip;
use super::engine::engine;
use super::puzzle::Mayan;
use super::reference::Grid;
use super::{drawing, explanation, notation, rules};
use crate::domain::notation::{Entry, Notation};
use crate::domain::{Description, Domain, Model, Replay, State};
use crate::search::{Goal, Move, Puzzle};

pub fn domain() -> Domain {
    Domain {
        name: Mayan.name(),
        metric: None,
        variant: Default::default(),
        vary: None,
        count: None,
        goals: &[Goal::Exact, Goal::Shortest],
        rules: rules::RULES,
        model: &Mayan,
        engine: engine(()),
        solvers: Vec::new(),
        notation: &Mayan,
        contest: &Noip,
        generators: &Mayan,
        cases: &Mayan,
        description: Description {
            title: "Mayan boards",
            noun: "board",
            notation: "A board is its five columns from left to right, separated by `/`, each from the \
        bottom up with a letter a block. The move `21R` takes the block in column 2, row 1 (both \
        from 0) to the right; blocks then fall, and runs of three or more of one color vanish.",
            symmetry: Some("a board's mirror image and recolorings"),
        },
        draw: Some(&|state| drawing::board(&state.into())),
        canonical: &|state| Grid::from(state).canonical().into(),
        inverse: None,
        explain: Some(&|state| explanation::of(&state.into())),
        move_in_words: &explanation::move_in_words,
        arrays: None,
        has_user_code: false,
    }
}

impl Model for Mayan {
    fn parse_state(&self, text: &str) -> Result<State> {
        notation::parse_board(text).map(State::from)
    }

    fn state_text(&self, state: &State) -> String {
        notation::board_text(&state.into())
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        notation::parse_moves(text)
    }

    fn move_name(&self, played: Move) -> &str {
        notation::move_name(played)
    }

    fn check_limit(&self, limit: Option<u32>) -> Result<()> {
        notation::check_limit(limit)
    }

    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        Grid::from(state).successors().map(|(played, after)| (played, after.into())).collect()
    }

    fn after(&self, state: &State, played: Move) -> Option<State> {
        let mut grid = Grid::from(state);
        grid.play(played.into()).map(|_| grid.into())
    }

    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        Grid::from(state).replay(moves)
    }
}

impl Notation for Mayan {
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        Ok(Entry { state: self.parse_state(text)?, scramble: None })
    }

    fn scrambled(&self, _: &str) -> Result<State> {
        bail!("the empty board has no moves; give a board with --state")
    }

    fn claims(&self, text: &str) -> bool {
        notation::looks_like_board(text)
    }

    /// A board's first two columns may be empty.
    fn may_start_like_a_comment(&self) -> bool {
        true
    }
}
