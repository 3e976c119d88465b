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

use super::board::{Board, Cells};
use super::census::Shift;
use super::hooks::{Context, MayanRule, Played, View};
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
    All,
    Quick,
    /// The slow rule at this place.
    Slow(usize),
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
        pub fn rejects(on: RuleSet, blocks: Cells) -> Option<usize> {
            None$(.or((on.has(Place::$rule as usize) & $rule::rejects(blocks)).then_some(Place::$rule as usize)))*
        }

        #[inline(always)]
        pub fn slow_passes(on: RuleSet, left: u32, mut make: impl FnMut(Pass)) {
            $(if $rule::IS_SLOW && on.has(Place::$rule as usize) && left <= $rule::MOST_LEFT {
                make(Pass::Slow(Place::$rule as usize));
            })*
        }

        #[derive(Clone, Copy, Default)]
        pub struct Memos { $($module: <$rule as MayanRule>::Memo,)* }

        impl Memos {
            #[inline(always)]
            pub fn follow<S: Simd>(&mut self, context: &Context<S>, before: &Self, played: Played) {
                $(if context.on.has(Place::$rule as usize) {
                    self.$module = $rule::follow(&before.$module, played);
                })*
            }

            #[inline(always)]
            pub fn shift<S: Simd>(&mut self, context: &Context<S>, shift: Shift) {
                $(if context.on.has(Place::$rule as usize) {
                    $rule::shift(context, &mut self.$module, shift);
                })*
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
                let own = if $rule::IS_SLOW { Pass::Slow(place) } else { Pass::Quick };
                if (pass == own || pass == Pass::All) && context.on.has(place) && view.left <= $rule::MOST_LEFT {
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
            pub fn will_look<S: Simd>(&self, context: &Context<S>, view: View) {
                $(if context.on.has(Place::$rule as usize) {
                    $rule::will_look(context, view, &self.$module);
                })*
            }

            #[inline(always)]
            pub fn has_seen<S: Simd>(&mut self, context: &Context<S>, view: View) -> Option<usize> {
                $(if context.on.has(Place::$rule as usize) && $rule::has_seen(context, view, &mut self.$module) {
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
