//! What a pruning rule says about itself.

use super::Goal;

/// What a rule promises, against search without it. Ordered from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guarantee {
    /// The same solution, move for move, or none in both.
    SameAnswer,
    /// A solution of the same length, or none in both.
    SameLength,
    /// It may miss solutions.
    Unsound,
}

impl Guarantee {
    pub fn name(self) -> &'static str {
        match self {
            Self::SameAnswer => "same answer",
            Self::SameLength => "same length",
            Self::Unsound => "unsound",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub name: &'static str,
    /// One sentence: what it cuts.
    pub help: &'static str,
    /// Why the guarantees hold.
    pub reason: &'static str,
    pub exact: Guarantee,
    pub shortest: Guarantee,
    /// The one metric in which it can cut, if there is only one.
    pub only_in: Option<&'static str>,
    /// Whether the published programs use it.
    pub classic: bool,
}

impl Rule {
    /// A rule that gives the same answer under every goal.
    pub const fn new(name: &'static str, help: &'static str, reason: &'static str) -> Self {
        let same = Guarantee::SameAnswer;
        Self { name, help, reason, exact: same, shortest: same, only_in: None, classic: false }
    }

    pub fn guarantee(&self, goal: Goal) -> Guarantee {
        match goal {
            Goal::Exact => self.exact,
            Goal::Shortest => self.shortest,
        }
    }
}
