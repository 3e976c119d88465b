//! The rules of a permutation puzzle. All are derived from its moves and its goal.

mod batch;
mod commute;
mod hashed;
mod inverse;
mod parity;
mod pathmax;
mod patterns;
mod sequences;
mod symmetry;

use super::puzzle::Packed;
use super::state::Colors;
use crate::search::Rules;
use crate::search::rule_list::RuleList;
use crate::search::rules::{Perimeter, Transposition, Undo};

/// Move pruning comes last, so that it keeps its memos only for the nodes that no bound cuts.
pub fn all<C: Colors>() -> impl RuleList<Packed<C>> {
    let rules = (
        parity::Parity,
        hashed::Hashed,
        patterns::Patterns,
        inverse::Inverse,
        symmetry::Symmetry,
        pathmax::Pathmax,
        Perimeter::new(),
        Transposition,
        Undo,
        commute::Commute,
        sequences::Sequences,
    );
    Rules::<Packed<C>, _>::into_list(rules)
}
