//! What a rule is shown of the search.

use super::goal::Goal;
use super::hash::hash;
use super::moves::Move;
use super::puzzle::Puzzle;
use super::query::Query;

/// A position that the search has reached.
#[non_exhaustive]
pub struct Node<'a, P: Puzzle> {
    /// The puzzle being solved.
    pub puzzle: &'a P,
    /// The position.
    pub state: &'a P::State,
    /// The moves that led here.
    pub path: &'a [Move],
    /// The moves left in this iteration. A rule is asked only while there is at least one.
    pub left: u32,
    /// What the asked rule's [`memo`](crate::Rule::memo) gave for this node.
    pub memo: u64,
    /// What counts as a solution.
    pub goal: Goal,
    /// The budget for tables, in bytes: the value of `--memory`.
    pub memory: u64,
    /// Only the general search gives it.
    pub(crate) parent: Option<&'a P::State>,
    pub(crate) perimeter: Option<u32>,
    /// Stands for the puzzle's name and metric.
    pub(crate) puzzle_key: u64,
}

impl<P: Puzzle> Node<'_, P> {
    #[inline(always)]
    pub(crate) fn with_memo(&self, memo: u64) -> Self {
        Self { memo, ..*self }
    }
}

/// What all nodes of one search share.
pub struct Setting<P: 'static> {
    pub puzzle: &'static P,
    puzzle_key: u64,
    goal: Goal,
    memory: u64,
    perimeter: Option<u32>,
}

impl<P> Clone for Setting<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Setting<P> {}

impl<P: Puzzle> Setting<P> {
    #[inline]
    pub fn new(puzzle: &'static P, &Query { goal, memory, perimeter, .. }: &Query) -> Self {
        Self {
            puzzle,
            puzzle_key: hash(&(puzzle.name(), puzzle.metric())),
            goal,
            memory,
            perimeter,
        }
    }

    #[inline(always)]
    pub fn node<'a>(&self, state: &'a P::State, path: &'a [Move], left: u32) -> Node<'a, P> {
        let Self { puzzle, puzzle_key, goal, memory, perimeter } = *self;
        Node {
            puzzle,
            state,
            path,
            left,
            memo: 0,
            goal,
            memory,
            parent: None,
            perimeter,
            puzzle_key,
        }
    }
}
