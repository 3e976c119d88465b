//! A puzzle's reference model, and the text of its positions and moves in a dataset.

use anyhow::Result;
use smallvec::SmallVec;

use crate::search::Move;

/// A position of any puzzle, in bytes that only its model reads. Seeds depend on them through
/// hashes, so they never change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State(SmallVec<[u8; 54]>);

impl State {
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// What the reference model makes of a sequence of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replay {
    Solved,
    NotSolved,
    /// The move at this index cannot be played.
    Illegal(usize),
}

pub trait Model: Send + Sync {
    fn parse_state(&self, text: &str) -> Result<State>;
    fn state_text(&self, state: &State) -> String;
    fn parse_moves(&self, text: &str) -> Result<Vec<Move>>;
    fn move_name(&self, played: Move) -> &str;
    fn check_limit(&self, limit: Option<u32>) -> Result<()>;

    /// Each legal move with its result, in move order.
    fn successors(&self, state: &State) -> Vec<(Move, State)>;
    /// `None` if the move is illegal.
    fn after(&self, state: &State, played: Move) -> Option<State>;
    fn replay(&self, state: &State, moves: &[Move]) -> Replay;

    /// The start and the position after each move, as far as the moves are legal.
    fn positions_along(&self, start: &State, moves: &[Move]) -> Vec<State> {
        let mut moves = moves.iter();
        let next = |state: &State| self.after(state, *moves.next()?);
        std::iter::successors(Some(start.clone()), next).collect()
    }

    fn moves_text(&self, moves: &[Move]) -> String {
        let mut text = String::with_capacity(4 * moves.len());
        for &played in moves {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.move_name(played));
        }
        text
    }
}
