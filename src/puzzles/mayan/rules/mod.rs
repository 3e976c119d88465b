//! The list of Mayan's rules, and calling each hook on those that are on, in list order.

mod color_count;
mod floor;
mod idle_swap;
mod independent;
mod last_move;
mod left_swap;
mod same_color;
mod spread;
mod traffic;
mod transposition;
mod twin_step;

use super::board::{Board, Cells};
use super::census::Shift;
use super::hooks::{Context, MayanRule, Played, Turn, View};
use super::moves::Moves;
use crate::search::{About, Goal, Query, RuleBook, RuleSet};
use crate::simd::Simd;

/// The built-in rules alone.
pub fn book(goal: Goal) -> RuleBook {
    RuleBook { rules: RULES, metric: None, goal }
}

/// Which rules to ask for the moves that they bar.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Turn(Turn),
    /// The rule at this place.
    Only(usize),
}

/// The rules that would cut a board, gathered without a branch.
#[derive(Clone, Copy)]
pub struct Cutters(u32);

impl Cutters {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    fn with(self, rule: usize, cuts: bool) -> Self {
        Self(self.0 | u32::from(cuts) << rule)
    }

    #[inline(always)]
    pub fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// The one that gets the cut.
    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        (self.0 != 0).then_some(self.0.trailing_zeros() as usize)
    }
}

macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        $(use $module::$rule;)*

        enum Place { $($rule,)* }

        pub const RULES: &[About] = &[$($rule::ABOUT,)*];

        #[inline]
        pub fn needs_census(on: RuleSet) -> bool {
            $(on.has(Place::$rule as usize) && $rule::NEEDS_CENSUS)||*
        }

        #[inline]
        pub fn needs_upright_tables(on: RuleSet) -> bool {
            $(on.has(Place::$rule as usize) && $rule::NEEDS_UPRIGHT_TABLES)||*
        }

        #[inline(always)]
        pub fn rejects(on: RuleSet, blocks: Cells) -> Cutters {
            Cutters::NONE$(.with(Place::$rule as usize, on.has(Place::$rule as usize) & $rule::rejects(blocks)))*
        }

        /// Makes a pass for each rule of this turn.
        #[inline(always)]
        pub fn in_turn(on: RuleSet, turn: Turn, left: u32, mut make: impl FnMut(Pass)) {
            $(if $rule::TURN == turn && on.has(Place::$rule as usize) && $rule::MOVES_LEFT.contains(&left) {
                make(Pass::Only(Place::$rule as usize));
            })*
        }

        #[derive(Clone, Copy, Default)]
        pub struct Memos { $($module: <$rule as MayanRule>::Memo,)* }

        impl Memos {
            #[inline(always)]
            pub fn follow<S: Simd>(&mut self, context: &Context<S>, before: &Self, played: Played) {
                $(if context.on.has(Place::$rule as usize) {
                    $rule::follow(context, &before.$module, played, &mut self.$module);
                })*
            }

            #[inline(always)]
            pub fn shift<S: Simd>(&mut self, context: &Context<S>, shift: Shift) {
                $(if context.on.has(Place::$rule as usize) {
                    $rule::shift(context, &mut self.$module, shift);
                })*
            }

            #[inline(always)]
            pub fn finds_too_far<S: Simd>(&self, context: &Context<S>, left: u32) -> Cutters {
                Cutters::NONE$(.with(Place::$rule as usize, context.on.has(Place::$rule as usize) && $rule::is_too_far(context, &self.$module, left)))*
            }

            #[inline(always)]
            pub fn after_clear(&mut self) {
                $($rule::after_clear(&mut self.$module);)*
            }

            #[inline(always)]
            pub fn before_expanding<S: Simd>(&mut self, context: &Context<S>, board: &Board) {
                $(if context.on.has(Place::$rule as usize) {
                    $rule::before_expanding(context, board, &mut self.$module);
                })*
            }

            #[inline(always)]
            pub fn narrow<S: Simd>(
                &self,
                (context, pass): (&Context<S>, Pass),
                view: View,
                mut open: Moves,
                mut on_cuts: impl FnMut(usize, Moves),
            ) -> Moves {
                $(let place = Place::$rule as usize;
                let is_asked = pass == Pass::Turn($rule::TURN) || pass == Pass::Only(place);
                if is_asked && context.on.has(place) && $rule::MOVES_LEFT.contains(&view.left) {
                    let barred = $rule::bars(context, view, &self.$module, open) & open;
                    on_cuts(place, barred);
                    open = open & !barred;
                })*
                open
            }
        }

        #[derive(Default)]
        pub struct Stores { $($module: <$rule as MayanRule>::Store,)* }

        impl Stores {
            pub fn new(query: &Query, limit: u32) -> Self {
                let mut stores = Self::default();
                $(if query.rules.has(Place::$rule as usize) {
                    stores.$module = $rule::open_store(query, limit);
                })*
                stores
            }

            #[inline(always)]
            pub fn will_look<S: Simd>(&self, context: &Context<S>, view: View, memos: &mut Memos) {
                $(if context.on.has(Place::$rule as usize) {
                    $rule::will_look(context, view, &mut memos.$module, &self.$module);
                })*
            }

            #[inline(always)]
            pub fn has_seen<S: Simd>(&mut self, context: &Context<S>, view: View, memos: &Memos) -> Option<usize> {
                $(if context.on.has(Place::$rule as usize) && $rule::has_seen(context, view, &memos.$module, &mut self.$module) {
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
    twin_step::TwinStep,
    independent::Independent,
    spread::Spread,
    last_move::LastMove,
    traffic::Traffic,
    transposition::Transposition,
    floor::Floor,
}
