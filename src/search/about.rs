//! What a pruning rule says about itself.

use super::goal::Goal;

/// What a rule promises, against search without it. Ordered from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Guarantee {
    /// The same solution, move for move, or none in both.
    SameAnswer,
    /// A solution of the same length, or none in both.
    SameLength,
    /// It may miss solutions, and so stays out of `all`.
    Unsound,
}

impl Guarantee {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SameAnswer => "same answer",
            Self::SameLength => "same length",
            Self::Unsound => "unsound",
        }
    }
}

/// What `prunelab rules` lists of a [`Rule`](crate::Rule) or a [`Solver`](crate::Solver).
///
/// ```
/// use prunelab::{About, Guarantee};
///
/// const WEIGHTED: About = About::new(
///     "weighted",
///     "Positions whose distance, doubled, exceeds the moves left.",
///     "It is not sound: the solution may be up to twice as long as the shortest.",
/// )
/// .known_as("Weighted IDA*")
/// .guarantee(Guarantee::Unsound);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) reason: &'static str,
    pub(crate) known_as: Option<&'static str>,
    pub(crate) exact: Guarantee,
    pub(crate) shortest: Guarantee,
    /// The one metric in which it can cut, if there is only one.
    pub(crate) only_in: Option<&'static str>,
    pub(crate) is_classic: bool,
    pub(crate) is_experimental: bool,
    /// Whether its cuts depend on the nodes that came before.
    pub(crate) has_memory: bool,
    /// Whether it changes only the order in which a tree is searched.
    pub(crate) only_orders: bool,
    pub(crate) table: Option<&'static str>,
    pub(crate) is_solver: bool,
}

impl About {
    /// A rule that keeps the answer. Its `name` is of small letters, digits and `_`. `help` says
    /// in a sentence what it cuts, and `reason` why that is sound.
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
            is_experimental: false,
            has_memory: false,
            only_orders: false,
            table: None,
            is_solver: false,
        }
    }

    /// Its name and source in the literature.
    pub const fn known_as(self, name: &'static str) -> Self {
        Self { known_as: Some(name), ..self }
    }

    /// Its guarantee under every goal.
    pub const fn guarantee(self, guarantee: Guarantee) -> Self {
        Self { exact: guarantee, shortest: guarantee, ..self }
    }

    /// Its guarantee under [`Goal::Exact`], where that differs.
    pub const fn under_exact(self, guarantee: Guarantee) -> Self {
        Self { exact: guarantee, ..self }
    }

    /// Puts it into the set `classic`: the rules of the puzzle's published programs.
    pub const fn classic(self) -> Self {
        Self { is_classic: true, ..self }
    }

    /// Keeps it out of `all`, and so out of every proof of a label. It is still audited, and
    /// measured alone and on top of `all`.
    pub const fn experimental(self) -> Self {
        Self { is_experimental: true, ..self }
    }

    /// Names a table that it shares with other rules. Such rules cover for each other, so plans
    /// also take them from `all` together.
    pub const fn reads(self, table: &'static str) -> Self {
        Self { table: Some(table), ..self }
    }

    pub(crate) const fn only_orders(self) -> Self {
        Self { only_orders: true, ..self }
    }

    pub(crate) const fn only_in(self, metric: &'static str) -> Self {
        Self { only_in: Some(metric), ..self }
    }

    pub(crate) const fn with_memory(self) -> Self {
        Self { has_memory: true, ..self }
    }

    pub(crate) fn promise(&self, goal: Goal) -> Guarantee {
        match goal {
            Goal::Exact => self.exact,
            Goal::Shortest => self.shortest,
        }
    }
}
