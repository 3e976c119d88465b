//! The hooks through which Mayan's search asks its built-in rules.
//!
//! No rule cuts the first solution in move order, whichever others are on, so every subset is
//! safe. The one exception, `same_color` under `exact`, says so.

use super::board::Board;
use super::census::{Census, Shift};
use super::moves::{Moves, SlotMove};
use crate::search::{About, Query};
use crate::simd::{Bytes, Simd};

/// What stays the same during one search.
#[derive(Clone, Copy)]
pub struct Context<S> {
    pub s: S,
    /// The board's colors are 1 to this.
    pub colors: u8,
    /// The step tables, empty unless a rule that is on needs the census.
    pub steps: &'static [u32],
    pub prices: &'static [Bytes],
}

/// A board with at least one move left.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub board: &'a Board,
    pub census: &'a Census,
    pub left: u32,
}

/// A move that cleared nothing.
pub struct QuietMove<'a> {
    pub before: &'a Board,
    pub played: SlotMove,
    pub shifts: [Shift; 2],
}

/// A rule fills in the hooks that it needs, each marked `#[inline(always)]`.
pub trait MayanRule {
    const ABOUT: About;
    /// Whether it reads the census and the step tables.
    const NEEDS_CENSUS: bool = false;
    /// What it remembers of each board on the current path.
    type Memo: Copy + Default;
    /// What it keeps for a whole search.
    type Store: Default;

    /// Whether to cut a board. Asked at the start and after each clear.
    #[inline(always)]
    fn rejects<S: Simd>(_context: &Context<S>, _board: &Board) -> bool {
        false
    }

    /// The memo of a board at the start or after a clear.
    #[inline(always)]
    fn survey<S: Simd>(_context: &Context<S>, _view: View) -> Self::Memo {
        Self::Memo::default()
    }

    /// The memo of a board after a move that cleared nothing.
    #[inline(always)]
    fn follow<S: Simd>(
        _context: &Context<S>,
        before: &Self::Memo,
        _quiet: &QuietMove,
    ) -> Self::Memo {
        *before
    }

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
    fn will_look<S: Simd>(_context: &Context<S>, _view: View, _store: &mut Self::Store) {}

    /// Whether to cut a board that has open moves, given the boards that came before it.
    #[inline(always)]
    fn has_seen<S: Simd>(_context: &Context<S>, _view: View, _store: &mut Self::Store) -> bool {
        false
    }
}
