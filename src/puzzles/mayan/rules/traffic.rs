//! A move helps two colors only if they pass each other at one column boundary.
//!
//! `spread` assumes that every move can. This bound prices steps by boundary and direction, under
//! 32 tariffs at once, so that one-way traffic pays for whole moves.

use crate::puzzles::mayan::census::Shift;
use crate::puzzles::mayan::hooks::{Context, MayanRule, View};
use crate::puzzles::mayan::moves::Moves;
use crate::puzzles::mayan::steps::MOVE_PRICE;
use crate::search::About;
use crate::simd::{Bytes, Simd};

pub struct Traffic;

impl MayanRule for Traffic {
    const ABOUT: About = About::new(
        "traffic",
        "Moves after which too many blocks must cross column boundaries in one direction.",
        "A move takes at most one block right and one left, over one boundary. Split its price \
         between those two steps in any way, for each boundary: the cheapest steps that all \
         colors need cannot cost more than the moves left.",
    )
    .known_as("Cost partitioning (Katz and Domshlak, 2008)")
    .reads("steps");
    const NEEDS_CENSUS: bool = true;
    const IS_SLOW: bool = true;
    /// What all colors together must pay under each tariff.
    type Memo = Bytes;
    type Store = ();

    #[inline(always)]
    fn shift<S: Simd>(context: &Context<S>, bills: &mut Bytes, Shift { from, to, .. }: Shift) {
        let Context { s, prices, .. } = *context;
        *bills = s.add(*bills, s.sub(prices[usize::from(to)], prices[usize::from(from)]));
    }

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, bills: &Bytes, mut open: Moves) -> Moves {
        let s = context.s;
        // A bill that overflows looks smaller, which can cost a cut but never an answer.
        let budget = s.splat((MOVE_PRICE * (view.left as u8 - 1)).min(i8::MAX as u8));
        // A swap within one color shifts nothing.
        let idle = Moves::in_slots(s.equal(view.board.near, view.board.far));
        let mut barred = idle.0 * u64::from(s.greater(*bills, budget) != 0);
        open = open & !idle;
        while let Some(played) = open.pop_any() {
            let ((left, right), boundary) = (view.board.colors(played), played.slot() / 8);
            let changes = |color| &context.price_changes[usize::from(view.census.spread(color))];
            let change = s.add(changes(left)[2 * boundary], changes(right)[2 * boundary + 1]);
            barred |= u64::from(s.greater(s.add(*bills, change), budget) != 0) << played.index();
        }
        Moves(barred)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("traffic");
    }
}
