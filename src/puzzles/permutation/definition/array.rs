//! Encodes a position of a defined puzzle as a row of a numeric array.
//!
//! For each set, the row has the piece in each slot, as the rank of its number among those of the
//! target. If the set has more than one orientation, the twist in each slot follows.

use super::model::DefinedPuzzle;
use super::pieces::{Pattern, Piece};
use crate::domain::Model;
use crate::domain::arrays::NumericRows;
use crate::search::{Error, Move, Moves};

pub struct PieceRows {
    puzzle: &'static DefinedPuzzle,
    width: usize,
    values: u8,
}

impl PieceRows {
    /// Returns `None` if a set has too many different pieces or orientations for a byte.
    pub fn new(puzzle: &'static DefinedPuzzle) -> Option<Self> {
        let mut width = 0;
        let mut values = 0;
        for (set, kinds) in puzzle.definition.sets.iter().zip(&puzzle.target.kinds) {
            width += set.orbit.pieces * set.orbit.orientations.min(2);
            values = values.max(kinds.len()).max(set.orbit.orientations);
        }
        Some(Self { puzzle, width, values: values.try_into().ok()? })
    }

    /// Checks the pieces, but not that they can reach the goal, which only a search needs.
    fn decode(&self, mut row: &[u8]) -> Result<Pattern, Error> {
        let target = &self.puzzle.target;
        let mut pattern = Vec::new();
        for (set, kinds) in self.puzzle.definition.sets.iter().zip(&target.kinds) {
            let cells;
            (cells, row) = row.split_at(set.orbit.pieces * set.orbit.orientations.min(2));
            let (ranks, twists) = cells.split_at(set.orbit.pieces);
            let piece = |(slot, &rank): (usize, &u8)| {
                let twist = twists.get(slot).map_or(0, |&twist| twist.into());
                let kind = kinds.get(usize::from(rank)).filter(|kind| twist < kind.modulus());
                kind.map(|kind| Piece { label: kind.label, twist, modulus: kind.modulus() })
                    .ok_or_else(|| format!("{} has no piece {rank} with twist {twist}", set.name))
            };
            pattern.push(ranks.iter().enumerate().map(piece).collect::<Result<_, _>>()?);
        }
        Ok(target.adopt(pattern)?)
    }
}

impl NumericRows for PieceRows {
    fn shape(&self) -> (usize, u8) {
        (self.width, self.values)
    }

    fn all_moves(&self) -> Moves {
        Moves::first(self.puzzle.moves.names.len())
    }

    fn solved_row(&self, row: &mut [u8]) {
        self.puzzle.encode(&self.puzzle.target.pattern, row);
    }

    fn parse_row(&self, text: &str, row: &mut [u8]) -> Result<(), Error> {
        self.puzzle.encode(&self.puzzle.pattern(&self.puzzle.parse_state(text)?), row);
        Ok(())
    }

    fn row_text(&self, row: &[u8]) -> Result<String, Error> {
        Ok(self.puzzle.pattern_text(&self.decode(row)?))
    }

    fn legal(&self, row: &[u8]) -> Result<Moves, Error> {
        self.decode(row).map(|_| self.all_moves())
    }

    fn is_solved(&self, row: &[u8]) -> Result<bool, Error> {
        Ok(self.decode(row)? == self.puzzle.target.pattern)
    }

    fn step(&self, row: &[u8], played: Move, after: &mut [u8]) -> Result<(), Error> {
        let pattern = self.puzzle.play(&self.decode(row)?, played);
        self.puzzle.encode(&pattern.ok_or_else(|| format!("there is no move {played}"))?, after);
        Ok(())
    }
}
