//! What counts as solving a position.

/// What a search looks for. Of the built-in puzzles, only Mayan is ever solved under `Exact`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The first solution in move order of exactly the limit's number of moves.
    Exact,
    /// The first solution in move order among the shortest.
    Shortest,
}

impl Goal {
    pub(crate) const ALL: [Self; 2] = [Self::Exact, Self::Shortest];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Shortest => "shortest",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|goal| goal.name() == name)
    }
}
