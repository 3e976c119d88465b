//! What an audit needs from a puzzle: instances to try, and smaller ones.

use super::model::State;
use crate::random::Random;
use crate::search::Move;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub state: State,
    pub limit: u32,
    /// A solution that owes nothing to search. It need not be shortest, or fit the limit.
    pub known: Option<Vec<Move>>,
}

/// How hard a random case is, by the weakest search that can answer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    NoRule,
    CoreRules,
    /// Every rule that keeps the answer.
    ExactRules,
    NoSearch,
}

pub trait Cases: Send + Sync {
    /// Every small case, the smallest first, and words that say which these are.
    fn small(&self) -> (&'static str, Vec<Case>);
    /// Made without search, so that a faulty rule cannot hide the cases that it gets wrong.
    fn draw(&self, reach: Reach, random: &mut Random) -> Option<Case>;
    /// The set behind [`Reach::CoreRules`]. Each of its rules fires within [`Reach::NoRule`].
    fn core_rules(&self) -> &'static str;

    /// Simpler cases, the boldest steps first. No chain of them is endless.
    fn smaller(&self, case: &Case) -> Vec<Case>;
    fn drawing(&self, state: &State) -> String;
}

/// Takes simpler cases for as long as `probe` finds a fault in one.
pub fn shrink<F>(
    cases: &dyn Cases,
    mut failing: (Case, F),
    mut probe: impl FnMut(&Case) -> Option<F>,
) -> (Case, F) {
    while let Some(simpler) = (cases.smaller(&failing.0).into_iter())
        .find_map(|case| probe(&case).map(|fault| (case, fault)))
    {
        failing = simpler;
    }
    failing
}
