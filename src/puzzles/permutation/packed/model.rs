//! The moves and the goal of a permutation puzzle, on packed positions.

use super::layout::Layout;
use super::state::Colors;
use crate::search::{Error, Move, Moves, Puzzle};
use crate::simd::{Simd, dispatch};

/// A position of this size is stored as often as one of any other puzzle, and a larger one less
/// often.
const USUAL_BYTES: usize = 16;

pub struct PackedModel<C> {
    pub layout: &'static Layout,
    pub size: usize,
    pub goal: C,
    pub moves: Vec<C>,
}

impl<C: Colors> PackedModel<C> {
    pub fn new(layout: &'static Layout) -> Self {
        let moves = layout.moves.iter().map(|sources| C::new(sources)).collect();
        Self { layout, size: layout.size, goal: C::new(&layout.goal), moves }
    }

    /// The same moves on stickers that all differ. Two sequences that agree on its goal agree on
    /// every position.
    pub fn with_distinct_stickers(&self) -> Self {
        Self { goal: C::new(&[]), ..Self::new(self.layout) }
    }

    pub fn after(&self, moves: &[Move]) -> C {
        moves.iter().fold(self.goal, |state, &played| self.play(&state, played))
    }
}

impl<C: Colors> Puzzle for PackedModel<C> {
    type State = C;

    fn name(&self) -> &'static str {
        self.layout.puzzle.name
    }

    fn metric(&self) -> Option<&'static str> {
        Some(self.layout.puzzle.metric)
    }

    fn move_names(&self) -> Vec<String> {
        self.layout.puzzle.moves.iter().map(|played| played.name.clone()).collect()
    }

    fn solved(&self) -> C {
        self.goal
    }

    #[inline(always)]
    fn moves(&self, _: &C) -> Moves {
        Moves::first(self.moves.len())
    }

    fn play(&self, state: &C, played: Move) -> C {
        let mut child = *state;
        dispatch!(|s| self.play_into(s, state, played, &mut child));
        child
    }

    /// `child` must hold some position already, since the unused places are not written.
    #[inline(always)]
    fn play_into<S: Simd>(&self, s: S, state: &C, played: Move, child: &mut C) {
        state.permute(s, &self.moves[usize::from(played)], self.size, child);
    }

    fn parse(&self, text: &str) -> Result<C, Error> {
        Ok(C::new(&self.layout.pack(&self.layout.puzzle.positions.parse(text)?)?))
    }

    fn text(&self, state: &C) -> String {
        self.layout.puzzle.positions.text(&self.layout.unpack(&state.values(self.size)))
    }

    fn scaled(&self, positions: usize) -> usize {
        positions * USUAL_BYTES / size_of::<C>()
    }
}
