//! The hooks through which Mayan's search asks its built-in rules.
//!
//! No rule cuts the first solution in move order, whichever others are on, so every subset is
//! safe. The one exception, `same_color` under `exact`, says so.

use super::board::{Board, Cells};
use super::census::{Census, Shift};
use super::moves::{Moves, SlotMove};
use crate::search::{About, Query, RuleSet};
use crate::simd::{Bytes, Simd};

/// What stays the same during one search.
#[derive(Clone, Copy)]
pub struct Context<S> {
    pub s: S,
    pub on: RuleSet,
    /// The board's colors are 1 to this.
    pub colors: u8,
    /// Whether a rule that is on needs the census. If not, the step tables are empty.
    pub keeps_census: bool,
    pub steps: &'static [u32],
    pub prices: &'static [Bytes],
    pub price_changes: &'static [[Bytes; 8]],
}

/// A board with at least one move left.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub board: &'a Board,
    pub census: &'a Census,
    pub left: u32,
}

/// A move, and the board on which it was played.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub before: &'a Board,
    pub played: SlotMove,
}

/// A rule fills in the hooks that it needs, each marked `#[inline(always)]`.
pub trait MayanRule {
    const ABOUT: About;
    /// Whether it reads the census and the step tables.
    const NEEDS_CENSUS: bool = false;
    /// Whether `bars` costs so much that it should hear only of boards that still have open moves.
    /// Such rules are listed after the others that bar moves.
    const IS_SLOW: bool = false;
    /// `bars` is asked only with at most this many moves left.
    const MOST_LEFT: u32 = u32::MAX;
    /// What it remembers of each board. The default is for the empty one.
    type Memo: Copy + Default;
    /// What it keeps for a whole search.
    type Store: Default;

    /// Whether to cut a board on which a color has these blocks, whatever vanishes next. Asked at
    /// the start and in each round of a clear.
    #[inline(always)]
    fn rejects(_blocks: Cells) -> bool {
        false
    }

    /// The memo of a board after a move, before any `shift` or clear.
    #[inline(always)]
    fn follow(before: &Self::Memo, _played: Played) -> Self::Memo {
        *before
    }

    /// A color's spread has changed: at the start, by a move or by a clear.
    #[inline(always)]
    fn shift<S: Simd>(_context: &Context<S>, _memo: &mut Self::Memo, _shift: Shift) {}

    #[inline(always)]
    fn after_clear(_memo: &mut Self::Memo) {}

    /// Which of the `open` moves to cut unplayed. It may name other moves too.
    #[inline(always)]
    fn bars<S: Simd>(
        _context: &Context<S>,
        _view: View,
        _memo: &Self::Memo,
        _open: Moves,
    ) -> Moves {
        Moves::NONE
    }

    /// Work for `follow` that is worth doing only once a board turns out to have open moves.
    #[inline(always)]
    fn before_expanding<S: Simd>(_context: &Context<S>, _board: &Board, _memo: &mut Self::Memo) {}

    fn open_store(_query: &Query, _limit: u32) -> Self::Store {
        Self::Store::default()
    }

    /// Comes some time before each `has_seen`, so that a wait for memory can start early.
    #[inline(always)]
    fn will_look<S: Simd>(_context: &Context<S>, _view: View, _store: &Self::Store) {}

    /// Whether to cut a board that has open moves, given the boards that came before it.
    #[inline(always)]
    fn has_seen<S: Simd>(_context: &Context<S>, _view: View, _store: &mut Self::Store) -> bool {
        false
    }
}
