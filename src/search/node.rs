//! A node of the search tree, in the form that rules and solvers see.

use super::goal::Goal;
use super::hash::hash;
use super::moves::Move;
use super::puzzle::Puzzle;
use super::query::Query;
use super::setting::{Setting, SettingValues};
use super::space;

/// A position that the search has reached, with the path to it and the moves left.
#[non_exhaustive]
pub struct Node<'a, P: Puzzle> {
    /// The puzzle being solved.
    pub puzzle: &'a P,
    /// The position.
    pub state: &'a P::State,
    /// The moves that led from the start to this position. It is empty in A* and beam search, which ask
    /// about each position as if it were the start.
    pub path: &'a [Move],
    /// The number of moves left in this iteration. A rule is only asked while there is at least
    /// one.
    pub left: u32,
    /// The value that [`memo`](crate::Rule::memo) returned for this node, for the rule that is
    /// being asked.
    pub memo: u64,
    /// What counts as a solution.
    pub goal: Goal,
    /// The budget for tables, in bytes: the value of `--memory`.
    pub memory: u64,
    /// The position before the last move. Only the general search fills it in.
    pub(crate) parent: Option<&'a P::State>,
    pub(crate) settings: SettingValues,
    /// A hash of the puzzle's name and metric.
    pub(crate) puzzle_key: u64,
    /// The value of [`Puzzle::table_tier`] for this iteration.
    pub(crate) tier: u32,
}

impl<P: Puzzle> Node<'_, P> {
    /// The value that the user has given to a setting, or else its default.
    #[inline(always)]
    pub fn setting(&self, setting: &Setting) -> f64 {
        self.settings.get(setting)
    }

    /// Whether a position of this puzzle passes its [goal test](Puzzle::goal_test), or else is the
    /// solved one.
    #[inline(always)]
    pub fn is_solved(&self, state: &P::State) -> bool {
        space::is_solved(self.puzzle, state)
    }

    #[inline(always)]
    pub(crate) fn with_memo(&self, memo: u64) -> Self {
        Self { memo, ..*self }
    }
}

/// Positions whose [bounds](crate::Rule::bounds) a rule gives together.
pub struct NodeBatch<'a, P: Puzzle> {
    /// One of the nodes, for the fields that they share.
    pub(crate) first: Node<'a, P>,
    /// The positions of the nodes and of their siblings, also those that other rules have cut.
    pub(crate) states: &'a [P::State],
    /// For each of `states`, a number that only its siblings share. Siblings are adjacent.
    pub(crate) parents: &'a [u16],
    /// Where each node is in `states`, in increasing order.
    pub(crate) indices: &'a [u16],
}

impl<'a, P: Puzzle> NodeBatch<'a, P> {
    /// The puzzle being solved.
    pub fn puzzle(&self) -> &'a P {
        self.first.puzzle
    }

    /// The positions. There is at least one.
    #[inline(always)]
    pub fn states(&self) -> impl ExactSizeIterator<Item = &'a P::State> + Clone + use<'a, P> {
        let states = self.states;
        self.indices.iter().map(move |&index| &states[usize::from(index)])
    }

    /// The value that the user has given to a setting, or else its default.
    pub fn setting(&self, setting: &Setting) -> f64 {
        self.first.setting(setting)
    }

    pub(crate) fn of_one(node: &Node<'a, P>) -> Self {
        let states = std::slice::from_ref(node.state);
        Self { first: Node { ..*node }, states, parents: &[0], indices: &[0] }
    }
}

/// The fields that are the same in every [`Node`] of one iteration.
pub struct NodeContext<P: 'static> {
    pub puzzle: &'static P,
    puzzle_key: u64,
    goal: Goal,
    memory: u64,
    settings: SettingValues,
    tier: u32,
}

impl<P> Clone for NodeContext<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for NodeContext<P> {}

impl<P: Puzzle> NodeContext<P> {
    #[inline]
    pub fn new(puzzle: &'static P, &Query { goal, memory, settings, .. }: &Query) -> Self {
        Self {
            puzzle,
            puzzle_key: hash(&(puzzle.name(), puzzle.metric())),
            goal,
            memory,
            settings,
            tier: 0,
        }
    }

    /// Chooses the tables for an iteration of this length.
    #[inline(always)]
    pub fn begin_iteration(&mut self, length: u32, query: &Query) {
        self.tier = self.puzzle.table_tier(length, query);
    }

    #[inline(always)]
    pub fn node<'a>(&self, state: &'a P::State, path: &'a [Move], left: u32) -> Node<'a, P> {
        let Self { puzzle, puzzle_key, goal, memory, settings, tier } = *self;
        Node {
            puzzle,
            state,
            path,
            left,
            memo: 0,
            goal,
            memory,
            parent: None,
            settings,
            puzzle_key,
            tier,
        }
    }
}
