//! The rule `sequences` of any puzzle, with the automaton that the tables' builds use too.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use crate::search::rules::{Automaton, SEQUENCES};
use crate::search::{About, Moves, Node, Rule};

pub struct Sequences;

impl<C: Colors> Rule<Packed<C>> for Sequences {
    fn about(&self) -> About {
        SEQUENCES
    }

    fn memo(&self, node: &Node<Packed<C>>) -> u64 {
        let automaton = node.puzzle.tables.derived.automaton();
        node.path.iter().fold(Automaton::START, |state, &played| automaton.after(state, played))
    }

    #[inline(always)]
    fn memo_after(&self, parent: &Node<Packed<C>>, child: &Node<Packed<C>>) -> u64 {
        child.puzzle.tables.derived.automaton().after(parent.memo, child.path[child.path.len() - 1])
    }

    #[inline(always)]
    fn bars(&self, node: &Node<Packed<C>>) -> Moves {
        node.puzzle.tables.derived.automaton().pruned(node.memo)
    }
}
