//! The description of a pruning rule: its name, its help text and what it guarantees.

use super::goal::Goal;
use super::setting::Setting;

/// What a rule promises about the answer, compared with a search without the rule. The variants are
/// ordered from the strongest promise to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Guarantee {
    /// Both searches find the same solution, move for move, or neither finds one.
    SameAnswer,
    /// Both searches find solutions of the same length, or neither finds one.
    SameLength,
    /// The rule may miss solutions, so the rule set `all` leaves it out.
    Unsound,
    /// The solution may be longer than the shortest, as with a heuristic that can overestimate. The
    /// set `all` leaves the rule out, and reports compare its lengths with the optimal ones.
    AnyLength,
}

impl Guarantee {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SameAnswer => "same answer",
            Self::SameLength => "same length",
            Self::Unsound => "unsound",
            Self::AnyLength => "any length",
        }
    }

    /// Whether the search finds a shortest solution.
    pub(crate) fn is_sound(self) -> bool {
        self <= Self::SameLength
    }

    /// Whether the answer is compared with others move for move. An unsound rule promises nothing, but
    /// is compared that way so that its mistakes can be counted.
    pub(crate) fn is_ordered(self) -> bool {
        matches!(self, Self::SameAnswer | Self::Unsound)
    }
}

/// The description of a [`Rule`](crate::Rule) or a [`Solver`](crate::Solver). The command `prunelab
/// rules` prints it.
///
/// ```
/// use prunelab::{About, Guarantee};
///
/// const WEIGHTED: About = About::new(
///     "weighted",
///     "Cuts a position if twice its estimated distance exceeds the moves left.",
///     "It is not sound: the solution may be up to twice as long as the shortest.",
/// )
/// .known_as("Weighted IDA*")
/// .guarantee(Guarantee::AnyLength);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) reason: &'static str,
    pub(crate) known_as: Option<&'static str>,
    /// The guarantee under [`Goal::Exact`].
    pub(crate) exact: Guarantee,
    /// The guarantee under [`Goal::Shortest`].
    pub(crate) shortest: Guarantee,
    /// The metric that the rule is restricted to, if any.
    pub(crate) only_in: Option<&'static str>,
    pub(crate) is_classic: bool,
    /// Whether the rule is part of the move pruning that any published solver has.
    pub(crate) is_standard: bool,
    pub(crate) is_experimental: bool,
    /// Whether the rule is stateful, which means that its cuts depend on the nodes visited earlier.
    pub(crate) is_stateful: bool,
    /// Whether the rule only changes the order in which the tree is searched.
    pub(crate) only_orders: bool,
    /// The name of a table that the rule shares with other rules.
    pub(crate) table: Option<&'static str>,
    pub(crate) is_solver: bool,
    /// Whether the solver can be combined with rules.
    pub(crate) asks_rules: bool,
    pub(crate) settings: &'static [Setting],
    pub(crate) is_depth_first_only: bool,
    /// Whether the rule reads the last move of a path and no other. A* and beam search then show it
    /// that move.
    pub(crate) reads_last_move: bool,
    pub(crate) ignores_moves_left: bool,
    /// Whether the rule needs no more of a node's path than its last move.
    pub(crate) ignores_earlier_moves: bool,
    pub(crate) is_batched: bool,
}

impl About {
    /// Describes a rule with the guarantee [`Guarantee::SameAnswer`]. `name` consists of lowercase
    /// letters, digits and `_`. `help` says in one sentence what the rule cuts, and `reason` says
    /// why that is sound.
    pub const fn new(name: &'static str, help: &'static str, reason: &'static str) -> Self {
        Self {
            name,
            help,
            reason,
            known_as: None,
            exact: Guarantee::SameAnswer,
            shortest: Guarantee::SameAnswer,
            only_in: None,
            is_classic: false,
            is_standard: false,
            is_experimental: false,
            is_stateful: false,
            only_orders: false,
            table: None,
            is_solver: false,
            asks_rules: false,
            settings: &[],
            is_depth_first_only: false,
            reads_last_move: false,
            ignores_moves_left: false,
            ignores_earlier_moves: false,
            is_batched: false,
        }
    }

    /// Sets the name and source by which the literature knows the rule.
    pub const fn known_as(self, name: &'static str) -> Self {
        Self { known_as: Some(name), ..self }
    }

    /// Sets the rule's guarantee under every goal.
    pub const fn guarantee(self, guarantee: Guarantee) -> Self {
        Self { exact: guarantee, shortest: guarantee, ..self }
    }

    /// Sets the rule's guarantee under [`Goal::Exact`] only.
    pub const fn under_exact(self, guarantee: Guarantee) -> Self {
        Self { exact: guarantee, ..self }
    }

    /// Adds the rule to the set `classic`, which holds the rules that published programs use for
    /// the puzzle.
    pub const fn classic(self) -> Self {
        Self { is_classic: true, ..self }
    }

    /// Keeps the rule out of the set `all`, so that no proof of a label relies on it. The rule is
    /// still audited, and it is measured both alone and added to `all`.
    pub const fn experimental(self) -> Self {
        Self { is_experimental: true, ..self }
    }

    /// Names a table that the rule shares with other rules. Removing one such rule shows little,
    /// because the others make many of the same cuts. So plans also remove them from `all` as a
    /// group.
    pub const fn reads(self, table: &'static str) -> Self {
        Self { table: Some(table), ..self }
    }

    /// Declares the settings that the rule or solver reads.
    pub const fn settings(self, settings: &'static [Setting]) -> Self {
        Self { settings, ..self }
    }

    /// Declares that the rule is sound only in a depth-first search, as is one that prunes moves by the
    /// path. A*, beam search and solvers then refuse it, and leave it out of `all`.
    pub const fn depth_first_only(self) -> Self {
        Self { is_depth_first_only: true, ..self }
    }

    /// Declares that the rule implements [`has_seen`](crate::Rule::has_seen), so that its cuts depend on
    /// the nodes visited earlier. It is then never estimated, and only for a depth-first search.
    pub const fn stateful(self) -> Self {
        Self { is_stateful: true, ..self.depth_first_only() }
    }

    /// Declares that the bound does not depend on [`Node::left`](crate::Node::left). A* and beam search
    /// have no fixed number of moves left, so they ask any other rule again until its bound stops rising.
    pub const fn ignores_moves_left(self) -> Self {
        Self { ignores_moves_left: true, ..self }
    }

    /// Declares that the rule implements [`bounds`](crate::Rule::bounds), and that each call is costly.
    /// Every search then passes it large batches, and commands that only want an answer, such as
    /// `label`, leave it out. Its bounds must depend on the positions alone.
    pub const fn batched(self) -> Self {
        Self { is_batched: true, ..self.ignores_moves_left() }
    }

    pub(crate) const fn reads_last_move(self) -> Self {
        Self { reads_last_move: true, ..self }
    }

    pub(crate) const fn ignores_earlier_moves(self) -> Self {
        Self { ignores_earlier_moves: true, ..self }
    }

    pub(crate) const fn standard(self) -> Self {
        Self { is_standard: true, ..self }
    }

    pub(crate) const fn only_orders(self) -> Self {
        Self { only_orders: true, ..self.depth_first_only() }
    }

    pub(crate) const fn only_in(self, metric: &'static str) -> Self {
        Self { only_in: Some(metric), ..self }
    }

    pub(crate) fn promise(&self, goal: Goal) -> Guarantee {
        match goal {
            Goal::Exact => self.exact,
            Goal::Shortest => self.shortest,
        }
    }
}
