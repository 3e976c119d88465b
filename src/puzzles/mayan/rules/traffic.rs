//! A move helps two colors only if they pass each other at one column boundary.
//!
//! `spread` assumes that every move can. This bound prices steps by boundary and direction, under
//! 32 tariffs at once, so that one-way traffic pays for whole moves.

use crate::puzzles::mayan::census::Shift;
use crate::puzzles::mayan::hooks::{Context, MayanRule, QuietMove, View};
use crate::puzzles::mayan::moves::Moves;
use crate::puzzles::mayan::steps::MOVE_PRICE;
use crate::search::About;
use crate::simd::{Bytes, Simd};

pub struct Traffic;

/// What all colors together must pay under each tariff, after a move.
#[inline(always)]
fn shifted<S: Simd>(context: &Context<S>, mut bills: Bytes, shifts: [Shift; 2]) -> Bytes {
    let Context { s, prices, .. } = *context;
    for Shift { from, to, .. } in shifts {
        bills = s.add(bills, s.sub(prices[usize::from(to)], prices[usize::from(from)]));
    }
    bills
}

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
    type Memo = Bytes;
    type Store = ();

    #[inline(always)]
    fn survey<S: Simd>(context: &Context<S>, view: View) -> Bytes {
        let mut bills = Bytes::ZERO;
        for color in 1..=context.colors {
            bills = context.s.add(bills, context.prices[usize::from(view.census.spread(color))]);
        }
        bills
    }

    #[inline(always)]
    fn follow<S: Simd>(context: &Context<S>, before: &Bytes, quiet: &QuietMove) -> Bytes {
        shifted(context, *before, quiet.shifts)
    }

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, bills: &Bytes, mut open: Moves) -> Moves {
        let s = context.s;
        // A bill that overflows looks smaller, which can cost a cut but never an answer.
        let budget = s.splat((MOVE_PRICE * (view.left as u8 - 1)).min(i8::MAX as u8));
        let mut barred = 0;
        while let Some(played) = open.pop_any() {
            let after = shifted(context, *bills, view.census.shifts(view.board, played));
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
