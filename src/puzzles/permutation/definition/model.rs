//! The reference model of a defined puzzle, which moves pieces and adds twists. The search works on
//! stickers, so a solution that is replayed here is checked by other code than found it.

use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::contents::Definition;
use super::ksolve::Block;
use super::move_set::MoveSet;
use super::pieces::{self, Pattern};
use super::reachability::Reachability;
use super::target::Target;
use super::{position_forms, state_text};
use crate::domain::{Model, Replay, State};
use crate::puzzles::permutation::stickers::{Color, Positions};
use crate::search::{Error, MAX_LENGTH, Move};

/// A definition with one metric, set of moves and target.
pub struct DefinedPuzzle {
    pub definition: &'static Definition,
    pub moves: MoveSet,
    pub target: Target,
    reachability: OnceLock<Reachability>,
}

impl DefinedPuzzle {
    pub fn new(definition: &'static Definition, moves: MoveSet, target: Pattern) -> Self {
        let target = Target::new(definition, target);
        Self { definition, moves, target, reachability: OnceLock::new() }
    }

    pub fn reachability(&self) -> &Reachability {
        self.reachability.get_or_init(|| {
            let generators = self.moves.generators.iter();
            let generators = generators.map(|&turn| self.definition.permutation(turn)).collect();
            Reachability::new(&self.definition.sets, generators, &self.target)
        })
    }

    pub fn pattern_text(&self, pattern: &Pattern) -> String {
        state_text::write(&self.definition.sets, pattern)
    }

    pub fn state(&self, pattern: &Pattern) -> State {
        State::new(self.pattern_text(pattern).as_bytes())
    }

    /// # Panics
    ///
    /// If the state belongs to another puzzle.
    pub fn pattern(&self, state: &State) -> Pattern {
        state_text::read(&self.definition.sets, &self.state_text(state)).expect("a state's text")
    }

    /// Writes a pattern as the row that `array.rs` describes.
    pub fn encode(&self, pattern: &Pattern, row: &mut [u8]) {
        let mut cells = row.iter_mut();
        for (index, (set, pieces)) in self.definition.sets.iter().zip(pattern).enumerate() {
            for (piece, cell) in pieces.iter().zip(&mut cells) {
                *cell = self.target.rank(index, piece.label).expect("a known piece") as u8;
            }
            if set.orbit.orientations > 1 {
                pieces.iter().zip(&mut cells).for_each(|(piece, cell)| *cell = piece.twist as u8);
            }
        }
    }

    /// Gives a pattern the target's pieces, and checks that it can reach the target.
    pub fn checked(&self, pattern: Pattern) -> Result<Pattern> {
        let pattern = self.target.adopt(pattern)?;
        self.reachability().check(&self.target, &pattern)?;
        Ok(pattern)
    }

    pub fn play(&self, pattern: &Pattern, played: Move) -> Option<Pattern> {
        let permutation = self.moves.permutations.get(usize::from(played))?;
        Some(pieces::play(&self.definition.sets, pattern, permutation))
    }
}

impl Model for DefinedPuzzle {
    fn parse_state(&self, text: &str) -> Result<State> {
        let pattern = state_text::read(&self.definition.sets, text).or_else(|error| {
            match position_forms::read(self.definition, text)? {
                Block::Pattern(pattern) => Ok(pattern),
                Block::Scramble(_) => Err(error),
            }
        })?;
        Ok(self.state(&self.checked(pattern)?))
    }

    fn state_text(&self, state: &State) -> String {
        String::from_utf8_lossy(state.bytes()).into_owned()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        self.moves.parse(text)
    }

    fn move_name(&self, played: Move) -> &str {
        self.moves.names.get(usize::from(played)).map_or("?", |name| name)
    }

    fn check_limit(&self, limit: Option<u32>) -> Result<()> {
        let limit = limit.unwrap_or(0);
        ensure!(limit <= MAX_LENGTH, "a limit of {limit} moves is above the most, {MAX_LENGTH}");
        Ok(())
    }

    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        let pattern = self.pattern(state);
        let successor = |played| Some((played, self.state(&self.play(&pattern, played)?)));
        (0..=Move::MAX).map_while(successor).collect()
    }

    fn after(&self, state: &State, played: Move) -> Option<State> {
        Some(self.state(&self.play(&self.pattern(state), played)?))
    }

    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        let mut pattern = self.pattern(state);
        for (index, &played) in moves.iter().enumerate() {
            match self.play(&pattern, played) {
                Some(after) => pattern = after,
                None => return Replay::Illegal(index),
            }
        }
        if pattern == self.target.pattern { Replay::Solved } else { Replay::NotSolved }
    }
}

impl Positions for DefinedPuzzle {
    fn text(&self, colors: &[Color]) -> String {
        self.pattern_text(&self.target.pattern_of(colors))
    }

    fn parse(&self, text: &str) -> Result<Vec<Color>, Error> {
        let pattern = self.target.adopt(state_text::read(&self.definition.sets, text)?)?;
        Ok(self.target.colors(&pattern))
    }

    fn write_row(&self, colors: &[Color], row: &mut [u8]) {
        self.encode(&self.target.pattern_of(colors), row);
    }

    fn has_random(&self) -> bool {
        self.reachability().matcher.is_some()
    }

    fn random(&self, below: &mut dyn FnMut(usize) -> usize) -> Vec<Color> {
        self.reachability().random(below).expect("a puzzle that `has_random`")
    }
}
