//! Encodes a cube with its own target or moves as a row of a numeric array. The row is that of the
//! plain cube, with 6 for a sticker that does not matter.

use super::model::VariantModel;
use crate::domain::arrays::NumericRows;
use crate::domain::{Model, Replay, State};
use crate::puzzles::cube::reference::{ANY_COLOR, Stickers};
use crate::search::{Error, Move, Moves};

impl VariantModel {
    fn decode(&self, row: &[u8]) -> Result<State, Error> {
        let (width, values) = self.shape();
        let cube = Stickers(row[..width].try_into()?);
        if let Some(value) = cube.0.iter().find(|&&value| value >= values) {
            return Err(format!("{value} is not from 0 to {}", values - 1).into());
        }
        if (0..6).any(|face| usize::from(row[9 * face + 4]) != face) {
            return Err("the centers must be 0 to 5 in turn, for the faces U R F D L B".into());
        }
        Ok(self.state(&cube)?)
    }

    fn encode(&self, state: &State, row: &mut [u8]) {
        row[..54].copy_from_slice(&self.facelets(state).0);
    }
}

impl NumericRows for VariantModel {
    fn shape(&self) -> (usize, u8) {
        (54, if self.target.colors.is_whole() { 6 } else { ANY_COLOR + 1 })
    }

    fn all_moves(&self) -> Moves {
        self.moves().collect()
    }

    fn solved_row(&self, row: &mut [u8]) {
        self.encode(&self.state(&self.target.example).expect("a cube at the target"), row);
    }

    fn parse_row(&self, text: &str, row: &mut [u8]) -> Result<(), Error> {
        self.encode(&self.parse_state(text)?, row);
        Ok(())
    }

    fn row_text(&self, row: &[u8]) -> Result<String, Error> {
        Ok(self.state_text(&self.decode(row)?))
    }

    fn legal(&self, row: &[u8]) -> Result<Moves, Error> {
        self.decode(row).map(|_| self.all_moves())
    }

    fn is_solved(&self, row: &[u8]) -> Result<bool, Error> {
        Ok(self.replay(&self.decode(row)?, &[]) == Replay::Solved)
    }

    fn step(&self, row: &[u8], played: Move, after: &mut [u8]) -> Result<(), Error> {
        let state = self.after(&self.decode(row)?, played);
        let state = state.ok_or_else(|| format!("{} cannot be played", self.move_name(played)))?;
        self.encode(&state, after);
        Ok(())
    }
}
