//! The reference model and the notation of a cube with its own target or moves.
//!
//! Users see a position as the facelets of the cube in their hands. The search sees a [`State`],
//! which an [`Encoding`] makes of those.

use anyhow::{Result, ensure};

use super::sticker_puzzle::CubePositions;
use super::target::Target;
use crate::domain::notation::{Entry, Event, Notation, Scramble};
use crate::domain::{Model, Replay, State};
use crate::input::position::{ParseError, without_line_number};
use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::explanation::lists_stickers;
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{MOVES, NAMES, TurnSet};
use crate::puzzles::cube::notation::{self, has_any_color, parse_partial};
use crate::puzzles::cube::reference::{Stickers, turned};
use crate::search::{MAX_LENGTH, Move};
use crate::simd::Portable;

/// In both encodings a state has a byte for each sticker, and a move permutes the bytes as it does
/// the stickers.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// For the cube's own search: the inverse of this target, followed by the position. The moves
    /// that solve that cube take the position to the target.
    RelativeTo(Cubies),
    /// For the search of permutation puzzles: the text of the facelets.
    Text(&'static CubePositions),
}

pub struct VariantModel {
    pub metric: Metric,
    pub target: Target,
    encoding: Encoding,
    /// The face turn that each of the search's move numbers stands for. The turns that may not be
    /// played have numbers too, so that a solution with one is read, and then found illegal.
    turns: Vec<Move>,
    /// The face turns that may be played.
    pub allowed: TurnSet,
}

impl VariantModel {
    pub fn new(metric: Metric, allowed: TurnSet, target: Target, encoding: Encoding) -> Self {
        let all = 0..MOVES as Move;
        let turns = match encoding {
            Encoding::RelativeTo(_) => all.collect(),
            Encoding::Text(_) => allowed.chain(all.filter(|&turn| !allowed.has(turn))).collect(),
        };
        Self { metric, target, encoding, turns, allowed }
    }

    pub fn facelets(&self, state: &State) -> Stickers {
        match self.encoding {
            Encoding::RelativeTo(target) => target.then(Portable, Cubies::of(state)).stickers(),
            Encoding::Text(_) => Stickers::from_letters(Stickers::from(state).0),
        }
    }

    /// Fails if the cube is not a real one, or cannot reach the target.
    pub fn state(&self, cube: &Stickers) -> Result<State> {
        ensure!(
            cube.is_whole() || !self.target.colors.is_whole(),
            "wrong stickers: the target fixes every sticker, so none of a cube can be `?`"
        );
        Ok(match self.encoding {
            Encoding::RelativeTo(target) => {
                target.inverse().then(Portable, Cubies::from_stickers(cube)?).stickers().into()
            }
            Encoding::Text(positions) => {
                State::new(notation::state_text(&positions.reduced(cube)?).as_bytes())
            }
        })
    }

    /// The face turn of a move, if it may be played.
    fn turn(&self, played: Move) -> Option<Move> {
        self.turns.get(usize::from(played)).copied().filter(|&turn| self.allowed.has(turn))
    }

    fn numbered(&self, turns: Vec<Move>) -> Vec<Move> {
        let number = |turn| self.turns.iter().position(|&known| known == turn).expect("a turn");
        turns.into_iter().map(|turn| number(turn) as Move).collect()
    }

    /// The moves that may be played, in move order.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        (0..MOVES as Move).filter(|&played| self.turn(played).is_some())
    }
}

impl Model for VariantModel {
    fn parse_state(&self, text: &str) -> Result<State> {
        let read = if has_any_color(text) { parse_partial } else { notation::parse_state };
        self.state(&read(text)?)
    }

    fn state_text(&self, state: &State) -> String {
        notation::state_text(&self.facelets(state))
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        notation::parse_moves(text, self.metric).map(|turns| self.numbered(turns))
    }

    fn move_name(&self, played: Move) -> &str {
        self.turns.get(usize::from(played)).map_or("?", |&turn| NAMES[usize::from(turn)])
    }

    fn check_limit(&self, limit: Option<u32>) -> Result<()> {
        let limit = limit.unwrap_or(0);
        ensure!(limit <= MAX_LENGTH, "a limit of {limit} moves is above the most, {MAX_LENGTH}");
        Ok(())
    }

    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        self.moves().filter_map(|played| Some((played, self.after(state, played)?))).collect()
    }

    fn after(&self, state: &State, played: Move) -> Option<State> {
        Some(turned(state.into(), &[self.turn(played)?]).into())
    }

    /// Compares the facelets with the target itself, so it also checks the encoding.
    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        let turns = Vec::from_iter(moves.iter().map_while(|&played| self.turn(played)));
        if turns.len() < moves.len() {
            Replay::Illegal(turns.len())
        } else if self.target.is_reached_by(&turned(self.facelets(state), &turns)) {
            Replay::Solved
        } else {
            Replay::NotSolved
        }
    }
}

impl Notation for VariantModel {
    /// A scramble is played on the solved cube, with any moves. So undoing it may be no solution.
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        if has_any_color(text) {
            let uncommented = text.split("//").next().unwrap_or(text);
            let (_, body) = without_line_number(uncommented);
            let cube = parse_partial(uncommented).or_else(|_| parse_partial(body));
            let state = cube.and_then(|cube| self.state(&cube));
            let state = state.map_err(|cause| ParseError::within(cause, text, 0))?;
            return Ok(Entry { state, scramble: None });
        }
        let Entry { state, scramble } = notation::parse_entry(text, self.metric)?;
        let state = self.state(&Stickers::from(&state))?;
        let scramble = scramble.map(|Scramble { length, undone }| {
            let undone = self.numbered(undone);
            let solves = self.replay(&state, &undone) == Replay::Solved;
            Scramble { length, undone: if solves { undone } else { Vec::new() } }
        });
        Ok(Entry { state, scramble })
    }

    fn scrambled(&self, moves: &str) -> Result<State> {
        Ok(self.parse_entry(moves)?.state)
    }

    fn parse_line(&self, line: &str) -> Result<Entry> {
        self.parse_entry(line)
    }

    fn is_fallback(&self) -> bool {
        true
    }

    fn is_one_entry(&self, items: &[String]) -> bool {
        let text = items.join(" ");
        notation::is_one_entry(items) || has_any_color(&text) && parse_partial(&text).is_ok()
    }

    fn describes_position(&self, lead_in: &str, text: &str) -> bool {
        lists_stickers(lead_in, text)
    }

    fn event(&self, name: &str) -> Option<Event> {
        notation::event(name)
    }
}
