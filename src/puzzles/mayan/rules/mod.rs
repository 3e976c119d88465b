//! The list of Mayan's rules, and calling each hook on those that are on, in list order.

mod color_count;
mod idle_swap;
mod independent;
mod last_move;
mod left_swap;
mod same_color;
mod spread;
mod traffic;
mod transposition;

use super::board::Board;
use super::hooks::{Context, MayanRule, QuietMove, View};
use super::moves::Moves;
use crate::search::{About, Goal, Query, RuleBook, RuleSet};
use crate::simd::Simd;

/// The built-in rules alone.
pub fn book(goal: Goal) -> RuleBook {
    RuleBook { rules: RULES, metric: None, goal }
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
            pub fn new(query: &Query, limit: u32) -> Self {
                let mut stores = Self::default();
                $(if query.rules.has(Place::$rule as usize) {
                    stores.$module = $rule::open_store(query, limit);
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
