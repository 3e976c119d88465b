//! The hooks through which the cube's search asks its built-in rules.
//!
//! A rule either bars moves that no first solution holds, or gives a true lower bound on the
//! distance. Neither depends on other rules, so every subset is safe.

use super::cubies::Cubies;
use super::metric::Metric;
use super::moves::{History, Moves};
use super::symmetry::Symmetries;
use super::tables::{Kind, Tables};
use crate::search::About;
use crate::simd::Simd;

/// What stays the same during one iteration.
#[derive(Clone, Copy)]
pub struct Context<S> {
    pub s: S,
    pub metric: Metric,
    /// Of the perimeter.
    pub radius: u32,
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
#[derive(Clone, Copy, Debug)]
pub struct Readings(pub [[u8; 3]; 2]);

impl Readings {
    pub const NONE: Self = Self([[0; 3]; 2]);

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

/// The first moves of a solution, as far as they bear on when to try them.
pub struct Opening {
    /// The nodes expanded below it in the last iteration.
    pub expanded: u32,
    pub next_moves: Moves,
    /// By [`Side`] and axis: how far above its base the coset table puts the position.
    pub bands: [[u8; 3]; 2],
}

/// A rule fills in the hooks that it needs, each marked `#[inline(always)]`.
pub trait CubeRule {
    const ABOUT: About;
    const TABLE: Option<Kind> = None;
    /// The sides on which it needs the coset table read.
    const READS: &[Side] = &[];
    /// Whether it implements `prefers_other_end`.
    const TURNS_AROUND: bool = false;
    /// Whether iterations try their openings in the order of `promise`.
    const ORDERS_OPENINGS: bool = false;
    /// Whether `promise` reads the expanded nodes.
    const NEEDS_ACTIVITY: bool = false;

    /// Whether to skip the iteration of this length.
    #[inline(always)]
    fn skips_length(_metric: Metric, _start: &Cubies, _length: u32) -> bool {
        false
    }

    /// The moves to cut unplayed.
    #[inline(always)]
    fn bars(_metric: Metric, _end: &End) -> Moves {
        Moves::NONE
    }

    /// The highest reading on this side that it lets pass with so many moves left. A limit, and
    /// not a verdict, so that the search can drop a position at its first high reading.
    #[inline(always)]
    fn highest_reading(_side: Side, _left: u32) -> u8 {
        u8::MAX
    }

    /// Whether one side's three readings together cut a position, in whatever order they come.
    #[inline(always)]
    fn is_dead_end(_side: Side, _readings: [u8; 3], _left: u32) -> bool {
        false
    }

    /// How long the openings of an iteration must be for `promise` to read their bands.
    #[inline(always)]
    fn opening_moves(_metric: Metric, _base: u32, _length: u32) -> Option<u32> {
        None
    }

    /// How early to try an opening. The promises of all rules add up, and 16 more stand for
    /// odds about twice as good.
    #[inline(always)]
    fn promise(_opening: &Opening) -> i32 {
        0
    }

    /// Whether to add the next move at the other end, given the open moves of each.
    #[inline(always)]
    fn prefers_other_end(_this: (&End, Moves), _other: (&End, Moves)) -> bool {
        false
    }

    /// Whether `is_too_far` is exact with so many moves left, so that no other rule need be asked.
    #[inline(always)]
    fn is_exact(_radius: u32, _left: u32) -> bool {
        false
    }

    /// False only where `is_too_far` is. A batch asks this some time before, so that a wait for
    /// memory can start early or be spared.
    #[inline(always)]
    fn suspects<S: Simd>(context: &Context<S>, cube: Cubies, left: u32) -> bool {
        Self::is_too_far(context, cube, left)
    }

    /// Whether the position provably needs more than `left` moves, which is at least 1.
    #[inline(always)]
    fn is_too_far<S: Simd>(_context: &Context<S>, _cube: Cubies, _left: u32) -> bool {
        false
    }
}

/// What the rules that are on need from the search.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// By [`Side`].
    pub reads: [bool; 2],
    pub turns_around: bool,
    pub orders_openings: bool,
    /// The rule that orders them by the last iteration.
    pub activity: Option<u8>,
}
