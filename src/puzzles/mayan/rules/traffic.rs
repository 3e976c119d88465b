//! A move helps two colors only if they pass each other at one column boundary.
//!
//! `spread` assumes that every move can. This bound prices steps by boundary and direction, under
//! 32 tariffs at once, so that one-way traffic pays for whole moves.

use crate::puzzles::mayan::census::Shift;
use crate::puzzles::mayan::hooks::{Context, MayanRule, Played, Turn, View};
use crate::puzzles::mayan::moves::Moves;
use crate::puzzles::mayan::steps::budget;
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
    const TURN: Turn = Turn::Slow;
    /// What all colors together must pay under each tariff.
    type Memo = Bytes;
    type Store = ();

    #[inline(always)]
    fn follow<S: Simd>(context: &Context<S>, before: &Bytes, played: Played, bills: &mut Bytes) {
        *bills = *before;
        for &(step, Shift { from, .. }) in played.steps {
            *bills = context.s.add(*bills, context.price_changes[usize::from(from)][step]);
        }
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &Context<S>, bills: &Bytes, left: u32) -> bool {
        context.s.greater(*bills, budget(context.s, left)) != 0
    }

    #[inline(always)]
    fn shift<S: Simd>(context: &Context<S>, bills: &mut Bytes, Shift { from, to, .. }: Shift) {
        let Context { s, prices, .. } = *context;
        *bills = s.add(*bills, s.sub(prices[usize::from(to)], prices[usize::from(from)]));
    }

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, bills: &Bytes, mut open: Moves) -> Moves {
        let s = context.s;
        let budget = budget(s, view.left - 1);
        // A swap within one color shifts nothing.
        let idle = Moves::in_slots(s.equal(view.board.near, view.board.far));
        let mut barred = idle.0 * u64::from(s.greater(*bills, budget) != 0);
        open = open & !idle;
        while let Some(played) = open.pop_any() {
            let after = context.bills_after(view, *bills, played);
            barred |= u64::from(s.greater(after, budget) != 0) << played.index();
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
