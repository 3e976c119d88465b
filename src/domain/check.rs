//! Checks the answer of a search, for `run`, `verify`, `judge` and `audit`. A solution must work on
//! the reference model, and no known solution may be better.

use std::fmt::{self, Display, Formatter};

use super::model::{Model, Replay, State};
use crate::search::{Goal, Guarantee, Move};
use crate::wording::counted;

/// A finished search's answer: a solution, or that there is none.
pub type FoundMoves<'a> = Option<&'a [Move]>;

/// The reason why an answer is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The move at this index cannot be played.
    Illegal(usize),
    NotSolved,
    /// The solution's length does not fit the limit.
    OffLimit {
        length: usize,
        limit: u32,
        goal: Goal,
    },
    /// The answer says that there is no solution, but one of `best` moves exists.
    Missed {
        best: usize,
    },
    TooLong {
        length: usize,
        best: usize,
    },
    /// Another solution of the same length comes earlier in move order.
    NotFirst,
}

/// The problem that a search was asked to solve.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a dyn Model,
    pub state: &'a State,
    pub goal: Goal,
    pub limit: Option<u32>,
}

impl<'a> Problem<'a> {
    /// Makes a problem that accepts a solution of any length.
    pub fn open(model: &'a dyn Model, state: &'a State) -> Self {
        Self { model, state, goal: Goal::Shortest, limit: None }
    }

    /// Checks that the moves are legal, solve the position and fit the limit.
    pub fn check(&self, moves: &[Move]) -> Result<(), Fault> {
        let length = moves.len();
        let goal = self.goal;
        match (self.model.replay(self.state, moves), self.limit) {
            (Replay::Illegal(index), _) => Err(Fault::Illegal(index)),
            (Replay::NotSolved, _) => Err(Fault::NotSolved),
            (_, Some(limit))
                if length > limit as usize || goal == Goal::Exact && length < limit as usize =>
            {
                Err(Fault::OffLimit { length, limit, goal })
            }
            _ => Ok(()),
        }
    }
}

/// Checks an answer, given that a solution of `best` moves is known to exist.
pub fn against_length(found: FoundMoves, best: usize) -> Result<(), Fault> {
    match found.map(<[Move]>::len) {
        None => Err(Fault::Missed { best }),
        Some(length) if length > best => Err(Fault::TooLong { length, best }),
        Some(_) => Ok(()),
    }
}

/// Checks that an answer is no worse than a reference answer. If `is_ordered`, a solution of the
/// same length must also not come later in move order.
pub fn against_reference(
    found: FoundMoves,
    reference: FoundMoves,
    is_ordered: bool,
) -> Result<(), Fault> {
    let Some(reference) = reference else { return Ok(()) };
    against_length(found, reference.len())?;
    let is_later = found.is_some_and(|moves| moves.len() == reference.len() && moves > reference);
    if is_ordered && is_later { Err(Fault::NotFirst) } else { Ok(()) }
}

/// Returns whether two answers agree as closely as their guarantees promise.
pub fn agree(one: (FoundMoves, Guarantee), other: (FoundMoves, Guarantee)) -> bool {
    let (one, one_guarantee) = one;
    let (other, other_guarantee) = other;
    let is_ordered = one_guarantee.is_ordered() && other_guarantee.is_ordered();
    against_reference(one, other, is_ordered).is_ok()
        && against_reference(other, one, is_ordered).is_ok()
}

impl std::error::Error for Fault {}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Illegal(index) => write!(f, "move {} of its solution is illegal", index + 1),
            Self::NotSolved => write!(f, "its solution does not solve it"),
            Self::OffLimit { length, limit, goal } => {
                let bound = if goal == Goal::Exact { "exactly" } else { "at most" };
                write!(
                    f,
                    "its solution has {}, and must have {bound} {limit}",
                    counted(length, "move")
                )
            }
            Self::Missed { best } => write!(f, "it missed a solution of {}", counted(best, "move")),
            Self::TooLong { length, best } => {
                write!(f, "its solution has {}, and another has {best}", counted(length, "move"))
            }
            Self::NotFirst => write!(f, "its solution is not the first in move order"),
        }
    }
}
