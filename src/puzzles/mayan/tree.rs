//! Mayan's search tree, a node at a time.

use super::moves::{Moves, SlotMove};
use super::puzzle::Mayan;
use super::reference::Grid;
use super::search::{Frame, Search};
use crate::search::rule_list::RuleList;
use crate::search::tree::{self, Expand, OnCuts, Tree};
use crate::search::{self, Move, Query};
use crate::simd::{Simd, dispatch};

/// A board, and the moves that led to it.
type Node = (Frame, [Move; 32]);

struct Expander<'a, S, L>(Search<'a, S, L>, Frame);

pub fn of<'a>(grid: &Grid, outside: impl RuleList<Mayan>, query: &Query<'a>) -> Box<dyn Tree + 'a> {
    dispatch!(|s| {
        let (search, start) = Search::new(s, grid, outside, query);
        tree::of(Expander(search, start))
    })
}

impl<S: Simd, L> Expander<'_, S, L> {
    /// The rule whose cut the search has counted since this was last asked.
    fn cutter(&mut self) -> Option<usize> {
        self.0.meter.tally.cuts.iter_mut().position(|cuts| std::mem::take(cuts) > 0)
    }
}

impl<S: Simd, L: RuleList<Mayan>> Expand for Expander<'_, S, L> {
    type Node = Node;

    fn skips(&mut self, length: u32) -> Option<usize> {
        self.0.length = length;
        self.0.skips_length(&self.1)
    }

    fn root(&mut self, length: u32) -> Result<Node, usize> {
        let Self(search, start) = self;
        search.length = length;
        search.context.s.enter(
            #[inline(always)]
            || search.survey(start, length),
        );
        self.cutter().map_or(Ok((self.1, [0; 32])), Err)
    }

    fn branch(&mut self, (frame, path): &mut Node, left: u32, on_cuts: OnCuts) -> search::Moves {
        let (search, public) = (&mut self.0, |moves: Moves| moves.map(SlotMove::code).collect());
        search.path = *path;
        let open = search.context.s.enter(
            #[inline(always)]
            || {
                search.before_expanding(frame, left);
                search.open_moves(frame, left, |_, rule, barred| on_cuts(rule, public(barred)))
            },
        );
        if open.is_empty() && !L::IS_EMPTY {
            self.cutter().inspect(|&rule| on_cuts(rule, search::Moves::only(0)));
        }
        public(open)
    }

    fn child(&mut self, parent: &Node, played: Move, left: u32) -> Result<Node, usize> {
        let (search, mut child) = (&mut self.0, *parent);
        child.1[(search.length - left - 1) as usize % 32] = played;
        let survives = search.context.s.enter(
            #[inline(always)]
            || search.follow(&parent.0, &mut child.0, left, SlotMove::of(played)),
        );
        if survives { Ok(child) } else { Err(self.cutter().expect("a cut")) }
    }
}
