//! The list of the cube's built-in rules, and a function for each hook of [`CubeRule`] that calls
//! it on the enabled rules in list order.
//!
//! A macro writes these functions, so that every call is static and can be inlined. They take the
//! enabled rules as `on`, and identify a rule by its index in the list.

mod busy_first;
mod commute;
mod corners;
mod coset;
mod edges;
mod idle_axis;
mod inverse;
mod misplaced;
mod near_first;
mod parity;
mod perimeter;
mod repeat;
mod three_axes;
mod two_ends;
mod undo;

use super::cubies::Cubies;
use super::hooks::{CubeRule, CubeRuleNeeds, Opening, RuleContext, Side, SolutionEnd};
use super::metric::Metric;
use super::moves::TurnSet;
use super::tables::TableKind;
use crate::search::{About, Goal, RuleBook, RuleSet};
use crate::simd::Simd;

/// A rule book with the built-in rules and no user-defined ones.
pub fn book(metric: Metric) -> RuleBook {
    RuleBook::new(RULES, Some(metric.label()), Goal::Shortest)
}

macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        $(use $module::$rule;)*

        enum RuleIndex { $($rule,)* }

        pub const RULES: &[About] = &[$($rule::ABOUT,)*];
        pub const TABLES: &[Option<TableKind>] = &[$($rule::TABLE,)*];

        /// The rules that read the coset pattern database, and those that help only together with
        /// them.
        pub const FOR_DEEP_SEARCHES: RuleSet = {
            let mut rules = RuleSet::NONE;
            $(if !$rule::READS.is_empty() || $rule::SWITCHES_ENDS || $rule::ORDERS_OPENINGS {
                rules = rules.with(RuleIndex::$rule as usize);
            })*
            rules
        };

        #[inline]
        pub fn needs(on: RuleSet) -> CubeRuleNeeds {
            let mut needs = CubeRuleNeeds::default();
            $(if on.has(RuleIndex::$rule as usize) {
                needs.switches_ends |= $rule::SWITCHES_ENDS;
                needs.orders_openings |= $rule::ORDERS_OPENINGS;
                if $rule::NEEDS_ACTIVITY {
                    needs.activity_rule.get_or_insert(RuleIndex::$rule as u8);
                }
                for &side in $rule::READS {
                    needs.reads[side as usize] = true;
                }
            })*
            // Switching ends swaps the position with its inverse, so both must be looked up.
            if needs.switches_ends && needs.reads != [false; 2] {
                needs.reads = [true; 2];
            }
            needs
        }

        /// The first rule that skips the iteration of this length.
        #[inline(always)]
        pub fn skips_length(on: RuleSet, metric: Metric, start: &Cubies, length: u32) -> Option<usize> {
            $(if on.has(RuleIndex::$rule as usize) && $rule::skips_length(metric, start, length) {
                return Some(RuleIndex::$rule as usize);
            })*
            None
        }

        /// The moves that no rule prunes. `on_cuts` is called with each rule and the moves that it
        /// pruned.
        #[inline(always)]
        pub fn open_moves(on: RuleSet, metric: Metric, end: &SolutionEnd, mut on_cuts: impl FnMut(usize, TurnSet)) -> TurnSet {
            let mut open = metric.moves();
            $(if on.has(RuleIndex::$rule as usize) {
                let pruned = $rule::bars(metric, end).common(open);
                on_cuts(RuleIndex::$rule as usize, pruned);
                open = open.minus(pruned);
            })*
            open
        }

        /// Whether to switch ends. `on_choice` is called with the rule that decided and its
        /// decision.
        #[inline(always)]
        pub fn prefers_other_end(
            on: RuleSet,
            this: &SolutionEnd,
            this_moves: TurnSet,
            other: &SolutionEnd,
            other_moves: TurnSet,
            mut on_choice: impl FnMut(usize, bool),
        ) -> bool {
            $(if on.has(RuleIndex::$rule as usize) && $rule::SWITCHES_ENDS {
                let switches = $rule::prefers_other_end(this, this_moves, other, other_moves);
                on_choice(RuleIndex::$rule as usize, switches);
                return switches;
            })*
            false
        }

        /// The lowest of the rules' limits on a reading, and the first rule that sets it.
        #[inline(always)]
        pub fn highest_reading(on: RuleSet, side: Side, moves_left: u32) -> (u8, usize) {
            let mut limit = u8::MAX;
            let mut limiting_rule = 0;
            $(if on.has(RuleIndex::$rule as usize) && $rule::highest_reading(side, moves_left) < limit {
                limit = $rule::highest_reading(side, moves_left);
                limiting_rule = RuleIndex::$rule as usize;
            })*
            (limit, limiting_rule)
        }

        /// The rule that cuts a position with these three readings on one side.
        #[inline(always)]
        pub fn cuts_by_readings(on: RuleSet, side: Side, readings @ [a, b, c]: [u8; 3], moves_left: u32) -> Option<usize> {
            let (highest, rule) = highest_reading(on, side, moves_left);
            if a.max(b).max(c) > highest {
                return Some(rule);
            }
            $(if on.has(RuleIndex::$rule as usize) && $rule::is_dead_end(side, readings, moves_left) {
                return Some(RuleIndex::$rule as usize);
            })*
            None
        }

        /// The first rule that asks for an opening length, and that length.
        #[inline(always)]
        pub fn opening_moves(on: RuleSet, metric: Metric, base: u32, length: u32) -> Option<(usize, u32)> {
            $(if on.has(RuleIndex::$rule as usize) && let Some(moves) = $rule::opening_moves(metric, base, length) {
                return Some((RuleIndex::$rule as usize, moves));
            })*
            None
        }

        #[inline(always)]
        pub fn priority(on: RuleSet, opening: &Opening) -> i32 {
            0 $(+ if on.has(RuleIndex::$rule as usize) { $rule::priority(opening) } else { 0 })*
        }

        /// If a rule knows the exact distance with this many moves left, a set of that rule alone.
        #[inline(always)]
        pub fn exact_rule(on: RuleSet, radius: u32, moves_left: u32) -> Option<RuleSet> {
            $(if on.has(RuleIndex::$rule as usize) && $rule::is_exact(radius, moves_left) {
                return Some(RuleSet::NONE.with(RuleIndex::$rule as usize));
            })*
            None
        }

        #[inline(always)]
        pub fn may_be_too_far<S: Simd>(on: RuleSet, context: &RuleContext<S>, cube: Cubies, moves_left: u32) -> bool {
            false $(| (on.has(RuleIndex::$rule as usize) && $rule::may_be_too_far(context, cube, moves_left)))*
        }

        /// The first rule that proves that the cube needs more moves than are left.
        #[inline(always)]
        pub fn finds_too_far<S: Simd>(
            on: RuleSet,
            context: &RuleContext<S>,
            cube: Cubies,
            moves_left: u32,
        ) -> Option<usize> {
            $(if on.has(RuleIndex::$rule as usize) && $rule::is_too_far(context, cube, moves_left) {
                return Some(RuleIndex::$rule as usize);
            })*
            None
        }
    };
}

// A cut is credited to the first rule that makes it, so the list follows the order in which the
// search asks. Rules that prune moves come first, then the exact rule, then the rules that cut on a
// reading, and then the remaining lower bounds.
rules! {
    undo::Undo,
    repeat::Repeat,
    commute::Commute,
    parity::Parity,
    idle_axis::IdleAxis,
    two_ends::TwoEnds,
    busy_first::BusyFirst,
    near_first::NearFirst,
    perimeter::Perimeter,
    inverse::Inverse,
    coset::Coset,
    three_axes::ThreeAxes,
    misplaced::Misplaced,
    corners::Corners,
    edges::Edges,
}
