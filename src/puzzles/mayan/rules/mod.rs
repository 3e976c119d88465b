//! The Mayan rules: the list, and the hooks through which the search asks them.
//!
//! No rule cuts the first solution in move order, whichever others are on, so every subset is
//! safe. The one exception, `same_color` under `exact`, says so.

use super::board::Board;
use super::census::{Census, Shift};
use super::moves::{Moves, SlotMove};
use crate::search::{Meter, Rule, RuleSet};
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
    const RULE: Rule;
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

    fn open_store(_limit: u32, _meter: &mut Meter) -> Self::Store {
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

/// Declares the rules' modules, and calls each hook on the rules that are on, in list order.
macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        $(mod $module; use $module::$rule;)*

        enum Place { $($rule,)* }

        pub const RULES: &[Rule] = &[$($rule::RULE,)*];

        pub fn needs_census(on: RuleSet) -> bool {
            $(on.has(Place::$rule as usize) && $rule::NEEDS_CENSUS)||*
        }

        #[inline(always)]
        pub fn rejects<S: Simd>(on: RuleSet, context: &Context<S>, board: &Board) -> Option<usize> {
            $(if on.has(Place::$rule as usize) && $rule::rejects(context, board) {
                return Some(Place::$rule as usize);
            })*
            None
        }

        #[derive(Clone, Copy, Default)]
        pub struct Memos { $($module: <$rule as MayanRule>::Memo,)* }

        impl Memos {
            #[inline(always)]
            pub fn survey<S: Simd>(&mut self, on: RuleSet, context: &Context<S>, view: View) {
                $(if on.has(Place::$rule as usize) {
                    self.$module = $rule::survey(context, view);
                })*
            }

            #[inline(always)]
            pub fn follow<S: Simd>(&mut self, on: RuleSet, context: &Context<S>, before: &Self, quiet: &QuietMove) {
                $(if on.has(Place::$rule as usize) {
                    self.$module = $rule::follow(context, &before.$module, quiet);
                })*
            }

            #[inline(always)]
            pub fn before_expanding<S: Simd>(&mut self, on: RuleSet, context: &Context<S>, board: &Board) {
                $(if on.has(Place::$rule as usize) {
                    $rule::before_expanding(context, board, &mut self.$module);
                })*
            }

            /// The legal moves that no rule bars. `on_cuts` hears which rule barred which.
            #[inline(always)]
            pub fn open_moves<S: Simd>(
                &self,
                on: RuleSet,
                context: &Context<S>,
                view: View,
                mut on_cuts: impl FnMut(usize, Moves),
            ) -> Moves {
                let mut open = view.board.legal_moves();
                $(if on.has(Place::$rule as usize) {
                    let barred = $rule::bars(context, view, &self.$module, open) & open;
                    on_cuts(Place::$rule as usize, barred);
                    open = open & !barred;
                })*
                open
            }
        }

        #[derive(Default)]
        pub struct Stores { $($module: <$rule as MayanRule>::Store,)* }

        impl Stores {
            pub fn new(on: RuleSet, limit: u32, meter: &mut Meter) -> Self {
                let mut stores = Self::default();
                $(if on.has(Place::$rule as usize) {
                    stores.$module = $rule::open_store(limit, meter);
                })*
                stores
            }

            #[inline(always)]
            pub fn will_look<S: Simd>(&mut self, on: RuleSet, context: &Context<S>, view: View) {
                $(if on.has(Place::$rule as usize) {
                    $rule::will_look(context, view, &mut self.$module);
                })*
            }

            #[inline(always)]
            pub fn has_seen<S: Simd>(&mut self, on: RuleSet, context: &Context<S>, view: View) -> Option<usize> {
                $(if on.has(Place::$rule as usize) && $rule::has_seen(context, view, &mut self.$module) {
                    return Some(Place::$rule as usize);
                })*
                None
            }
        }
    };
}

rules! {
    color_count::ColorCount,
    left_swap::LeftSwap,
    same_color::SameColor,
    idle_swap::IdleSwap,
    independent::Independent,
    spread::Spread,
    last_move::LastMove,
    traffic::Traffic,
    transposition::Transposition,
}
