//! The cube's rules: the list, and the hooks through which the search asks them.
//!
//! A rule either bars moves that no first solution holds, or gives a true lower bound on the
//! distance. Neither depends on other rules, so every subset is safe.

use super::Metric;
use super::cubies::Cube;
use super::moves::{History, Moves};
use super::symmetry::Symmetries;
use super::tables::{Kind, Tables};
use crate::search::{Rule, RuleSet};
use crate::simd::Simd;

/// What stays the same during one iteration.
#[derive(Clone, Copy)]
pub struct Context<S> {
    pub s: S,
    pub metric: Metric,
    pub tables: Tables,
    pub symmetries: &'static Symmetries,
}

/// The position, or its inverse, which is as far from solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Inverse,
    Position,
}

/// The coset table's lower bounds by [`Side`] and axis, or 0 where it was not read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Readings(pub [[u8; 3]; 2]);

impl Readings {
    #[inline(always)]
    pub fn of(&self, side: Side) -> [u8; 3] {
        self.0[side as usize]
    }
}

/// One end of a partial solution, where a move could be added.
#[derive(Clone, Copy)]
pub struct End {
    pub history: History,
    pub readings: Readings,
    /// At least 1.
    pub left: u32,
}

/// A rule fills in the hooks that it needs, each marked `#[inline(always)]`.
pub trait CubeRule {
    const RULE: Rule;
    const TABLE: Option<Kind> = None;
    /// The sides on which it needs the coset table read.
    const READS: &[Side] = &[];
    /// Whether a reading on those sides that exceeds the moves left cuts the position.
    const CUTS_ON_READING: bool = false;
    /// Whether it implements `prefers_other_end`.
    const TURNS_AROUND: bool = false;
    /// Whether long iterations try their openings in the order of `promise`.
    const ORDERS_OPENINGS: bool = false;

    /// Whether to skip the iteration of this length.
    #[inline(always)]
    fn skips_length(_metric: Metric, _start: &Cube, _length: u32) -> bool {
        false
    }

    /// The moves to cut unplayed.
    #[inline(always)]
    fn bars(_metric: Metric, _end: &End) -> Moves {
        Moves::NONE
    }

    /// Whether the inverse side's readings alone cut a position, so that the other need not be read.
    #[inline(always)]
    fn is_dead_end(_inverse_readings: [u8; 3], _left: u32) -> bool {
        false
    }

    /// How early to try an opening, given the nodes expanded below it in the last iteration and
    /// the moves that may follow it.
    #[inline(always)]
    fn promise(_expanded: u32, _next_moves: Moves) -> u32 {
        0
    }

    /// Whether to add the next move at the other end, given the open moves of each.
    #[inline(always)]
    fn prefers_other_end(_this: (&End, Moves), _other: (&End, Moves)) -> bool {
        false
    }

    /// Whether `is_too_far` is exact with so many moves left, so that no other rule need be asked.
    #[inline(always)]
    fn is_exact(_metric: Metric, _left: u32) -> bool {
        false
    }

    /// Whether the position provably needs more than `left` moves, which is at least 1.
    #[inline(always)]
    fn is_too_far<S: Simd>(
        _context: &Context<S>,
        _cube: Cube,
        _readings: &Readings,
        _left: u32,
    ) -> bool {
        false
    }
}

/// What the rules that are on need from the search.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// By [`Side`].
    pub reads: [bool; 2],
    /// By [`Side`]: the rule that a high reading counts for.
    pub cutters: [Option<u8>; 2],
    pub turns_around: bool,
    /// The rule that orders the openings.
    pub orderer: Option<u8>,
}

/// Declares the rules' modules, and calls each hook on the rules that are on, in list order.
macro_rules! rules {
    ($($module:ident::$rule:ident,)*) => {
        $(mod $module; use $module::$rule;)*

        enum Place { $($rule,)* }

        pub const RULES: &[Rule] = &[$($rule::RULE,)*];
        pub const TABLES: &[Option<Kind>] = &[$($rule::TABLE,)*];

        #[inline]
        pub fn needs(on: RuleSet) -> Needs {
            let mut needs = Needs::default();
            $(if on.has(Place::$rule as usize) {
                needs.turns_around |= $rule::TURNS_AROUND;
                if $rule::ORDERS_OPENINGS {
                    needs.orderer.get_or_insert(Place::$rule as u8);
                }
                for &side in $rule::READS {
                    needs.reads[side as usize] = true;
                    if $rule::CUTS_ON_READING {
                        needs.cutters[side as usize].get_or_insert(Place::$rule as u8);
                    }
                }
            })*
            needs
        }

        #[inline(always)]
        pub fn skips_length(on: RuleSet, metric: Metric, start: &Cube, length: u32) -> Option<usize> {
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
        pub fn prefers_other_end(on: RuleSet, this: (&End, Moves), other: (&End, Moves)) -> Option<usize> {
            $(if on.has(Place::$rule as usize) && $rule::prefers_other_end(this, other) {
                return Some(Place::$rule as usize);
            })*
            None
        }

        #[inline(always)]
        pub fn finds_dead_end(on: RuleSet, inverse_readings: [u8; 3], left: u32) -> Option<usize> {
            $(if on.has(Place::$rule as usize) && $rule::is_dead_end(inverse_readings, left) {
                return Some(Place::$rule as usize);
            })*
            None
        }

        #[inline(always)]
        pub fn promise(on: RuleSet, expanded: u32, next_moves: Moves) -> u32 {
            0 $(+ if on.has(Place::$rule as usize) { $rule::promise(expanded, next_moves) } else { 0 })*
        }

        /// The one rule to ask, if one is exact with so many moves left.
        #[inline(always)]
        pub fn exact_rule(on: RuleSet, metric: Metric, left: u32) -> Option<RuleSet> {
            $(if on.has(Place::$rule as usize) && $rule::is_exact(metric, left) {
                return Some(RuleSet::NONE.with(Place::$rule as usize));
            })*
            None
        }

        #[inline(always)]
        pub fn finds_too_far<S: Simd>(
            on: RuleSet,
            context: &Context<S>,
            cube: Cube,
            readings: &Readings,
            left: u32,
        ) -> Option<usize> {
            $(if on.has(Place::$rule as usize) && $rule::is_too_far(context, cube, readings, left) {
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
    perimeter::Perimeter,
    inverse::Inverse,
    coset::Coset,
    three_axes::ThreeAxes,
    misplaced::Misplaced,
    corners::Corners,
    edges::Edges,
}
