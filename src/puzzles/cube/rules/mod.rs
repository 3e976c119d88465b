//! The list of the cube's rules, and calling each hook on those that are on, in list order.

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
use super::hooks::{Context, CubeRule, End, Needs, Opening, Side};
use super::metric::Metric;
use super::moves::Moves;
use super::tables::Kind;
use crate::search::{About, Goal, RuleBook, RuleSet};
use crate::simd::Simd;

/// The built-in rules alone.
pub fn book(metric: Metric) -> RuleBook {
    RuleBook { rules: RULES, metric: Some(metric.label()), goal: Goal::Shortest }
}

macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        $(use $module::$rule;)*

        enum Place { $($rule,)* }

        pub const RULES: &[About] = &[$($rule::ABOUT,)*];
        pub const TABLES: &[Option<Kind>] = &[$($rule::TABLE,)*];

        /// The rules that read the large table, and those that pay only beside them.
        pub const FOR_DEEP_SEARCHES: RuleSet = {
            let mut rules = RuleSet::NONE;
            $(if !$rule::READS.is_empty() || $rule::TURNS_AROUND || $rule::ORDERS_OPENINGS {
                rules = rules.with(Place::$rule as usize);
            })*
            rules
        };

        #[inline]
        pub fn needs(on: RuleSet) -> Needs {
            let mut needs = Needs::default();
            $(if on.has(Place::$rule as usize) {
                needs.turns_around |= $rule::TURNS_AROUND;
                needs.orders_openings |= $rule::ORDERS_OPENINGS;
                if $rule::NEEDS_ACTIVITY {
                    needs.activity.get_or_insert(Place::$rule as u8);
                }
                for &side in $rule::READS {
                    needs.reads[side as usize] = true;
                }
            })*
            // Turning around makes each side the other.
            if needs.turns_around && needs.reads != [false; 2] {
                needs.reads = [true; 2];
            }
            needs
        }

        #[inline(always)]
        pub fn skips_length(on: RuleSet, metric: Metric, start: &Cubies, length: u32) -> Option<usize> {
            $(if on.has(Place::$rule as usize) && $rule::skips_length(metric, start, length) {
                return Some(Place::$rule as usize);
            })*
            None
        }

        /// The moves that no rule bars. `on_cuts` hears which rule barred which.
        #[inline(always)]
        pub fn open_moves(on: RuleSet, metric: Metric, end: &End, mut on_cuts: impl FnMut(usize, Moves)) -> Moves {
            let mut open = metric.moves();
            $(if on.has(Place::$rule as usize) {
                let barred = $rule::bars(metric, end).common(open);
                on_cuts(Place::$rule as usize, barred);
                open = open.minus(barred);
            })*
            open
        }

        #[inline(always)]
        pub fn prefers_other_end(
            on: RuleSet,
            this: (&End, Moves),
            other: (&End, Moves),
            mut on_choice: impl FnMut(usize, bool),
        ) -> bool {
            $(if on.has(Place::$rule as usize) && $rule::TURNS_AROUND {
                let turns = $rule::prefers_other_end(this, other);
                on_choice(Place::$rule as usize, turns);
                return turns;
            })*
            false
        }

        /// The lowest of the rules' limits on a reading, and the first rule that sets it.
        #[inline(always)]
        pub fn highest_reading(on: RuleSet, side: Side, left: u32) -> (u8, usize) {
            let mut lowest = (u8::MAX, 0);
            $(if on.has(Place::$rule as usize) && $rule::highest_reading(side, left) < lowest.0 {
                lowest = ($rule::highest_reading(side, left), Place::$rule as usize);
            })*
            lowest
        }

        #[inline(always)]
        pub fn cuts_by_readings(on: RuleSet, side: Side, readings @ [a, b, c]: [u8; 3], left: u32) -> Option<usize> {
            let (highest, rule) = highest_reading(on, side, left);
            if a.max(b).max(c) > highest {
                return Some(rule);
            }
            $(if on.has(Place::$rule as usize) && $rule::is_dead_end(side, readings, left) {
                return Some(Place::$rule as usize);
            })*
            None
        }

        #[inline(always)]
        pub fn opening_moves(on: RuleSet, metric: Metric, base: u32, length: u32) -> Option<(usize, u32)> {
            $(if on.has(Place::$rule as usize) && let Some(moves) = $rule::opening_moves(metric, base, length) {
                return Some((Place::$rule as usize, moves));
            })*
            None
        }

        #[inline(always)]
        pub fn promise(on: RuleSet, opening: &Opening) -> i32 {
            0 $(+ if on.has(Place::$rule as usize) { $rule::promise(opening) } else { 0 })*
        }

        /// The one rule to ask, if one is exact with so many moves left.
        #[inline(always)]
        pub fn exact_rule(on: RuleSet, radius: u32, left: u32) -> Option<RuleSet> {
            $(if on.has(Place::$rule as usize) && $rule::is_exact(radius, left) {
                return Some(RuleSet::NONE.with(Place::$rule as usize));
            })*
            None
        }

        #[inline(always)]
        pub fn suspects<S: Simd>(on: RuleSet, context: &Context<S>, cube: Cubies, left: u32) -> bool {
            false $(| (on.has(Place::$rule as usize) && $rule::suspects(context, cube, left)))*
        }

        #[inline(always)]
        pub fn finds_too_far<S: Simd>(
            on: RuleSet,
            context: &Context<S>,
            cube: Cubies,
            left: u32,
        ) -> Option<usize> {
            $(if on.has(Place::$rule as usize) && $rule::is_too_far(context, cube, left) {
                return Some(Place::$rule as usize);
            })*
            None
        }
    };
}

// Rules that bar moves come first. Of those that judge positions, the exact one and those that
// cut on a reading come before the rest, because the search asks them in that order.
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
