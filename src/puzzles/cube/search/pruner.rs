//! Applying the rules to one node. Both the walk and the sweep go through here.

use std::sync::LazyLock;

use super::openings::Opening;
use crate::puzzles::cube::Metric;
use crate::puzzles::cube::cubies::{Cube, TURNS, Turns, UNDOING_TURNS};
use crate::puzzles::cube::moves::{History, MOVES, Moves};
use crate::puzzles::cube::rules::{self, Context, End, Needs, Readings, Side};
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::puzzles::cube::tables::Tables;
use crate::search::{Move, RuleSet, Tally};
use crate::simd::Simd;

/// What remains to be solved, seen from one end of the solution.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Node {
    pub cube: Cube,
    /// Kept up only while some rule needs it.
    pub inverse: Cube,
    pub readings: Readings,
    pub history: History,
    pub other_history: History,
    /// Whether this end is the solution's last move.
    pub reversed: bool,
    /// The opening that it follows from, or as much of it as has been played.
    pub opening: Opening,
}

impl Node {
    #[inline(always)]
    pub fn side(&self, side: Side) -> Cube {
        if side == Side::Position { self.cube } else { self.inverse }
    }

    #[inline(always)]
    pub fn end(&self, left: u32) -> End {
        End { history: self.history, readings: self.readings, left }
    }

    #[inline(always)]
    fn turned_around(&self) -> Self {
        let [inverse, position] = self.readings.0;
        Self {
            cube: self.inverse,
            inverse: self.cube,
            readings: Readings([position, inverse]),
            history: self.other_history,
            other_history: self.history,
            reversed: !self.reversed,
            opening: self.opening,
        }
    }
}

/// The corners of the positions one move from solved, padded to whole vectors.
static CORNERS_BEFORE_SOLVED: LazyLock<[u64; 20]> =
    LazyLock::new(|| std::array::from_fn(|place| TURNS[place % MOVES].corner_word()));

#[derive(Clone, Copy)]
pub struct Pruner<S> {
    pub context: Context<S>,
    pub on: RuleSet,
    /// Nothing in a shallow iteration.
    pub needs: Needs,
    keeps_inverse: bool,
    /// Nodes with more moves left than this are still within their opening.
    pub after_opening: u32,
    turns: &'static Turns,
    undoing_turns: &'static Turns,
    corners_before_solved: &'static [u64; 20],
}

impl<S: Simd> Pruner<S> {
    #[inline(always)]
    pub fn new(s: S, metric: Metric, on: RuleSet) -> Self {
        let context = Context { s, metric, tables: Tables::default(), symmetries: &SYMMETRIES };
        let needs = Needs::default();
        Self {
            context,
            on,
            needs,
            keeps_inverse: false,
            after_opening: u32::MAX,
            turns: &TURNS,
            undoing_turns: &UNDOING_TURNS,
            corners_before_solved: &CORNERS_BEFORE_SOLVED,
        }
    }

    #[inline(always)]
    pub fn equip(&mut self, tables: Tables, is_deep: bool) {
        self.context.tables = tables;
        if is_deep {
            self.needs = rules::needs(self.on);
            self.keeps_inverse =
                self.needs.turns_around || self.needs.reads[Side::Inverse as usize];
        }
    }

    #[inline(always)]
    pub fn start(&self, cube: Cube) -> Node {
        Node {
            cube,
            inverse: if self.keeps_inverse { cube.inverse() } else { cube },
            readings: Readings::default(),
            history: History::EMPTY,
            other_history: History::EMPTY,
            reversed: false,
            opening: Opening::EMPTY,
        }
    }

    /// `left` moves remain after `played`.
    #[inline(always)]
    pub fn child(&self, parent: &Node, played: Move, left: u32) -> Node {
        let (s, turn) = (self.context.s, usize::from(played & 31));
        Node {
            cube: parent.cube.then(s, self.turns[turn]),
            inverse: if self.keeps_inverse {
                self.undoing_turns[turn].then(s, parent.inverse)
            } else {
                parent.inverse
            },
            readings: Readings::default(),
            history: parent.history.then(played),
            opening: if left >= self.after_opening {
                parent.opening.then(played)
            } else {
                parent.opening
            },
            ..*parent
        }
    }

    /// Whether some move puts the corners right: the quick part of trying every last move.
    #[inline(always)]
    pub fn may_finish(&self, cube: Cube) -> bool {
        self.corners_before_solved
            .iter()
            .fold(false, |found, &corners| found | (corners == cube.corner_word()))
    }

    /// Turns the node to the end at which to go on, and returns the open moves there.
    #[inline(always)]
    pub fn branch(&self, node: &mut Node, left: u32, tally: &mut Tally) -> Moves {
        let (on, metric) = (self.on, self.context.metric);
        if self.needs.turns_around && left <= self.after_opening {
            let other = node.turned_around();
            let (this_end, other_end) = (node.end(left), other.end(left));
            let these = rules::open_moves(on, metric, &this_end, |_, _| {});
            let those = rules::open_moves(on, metric, &other_end, |_, _| {});
            if let Some(rule) =
                rules::prefers_other_end(on, (&this_end, these), (&other_end, those))
            {
                tally.cuts[rule] += u64::from(these.len() - those.len());
                *node = other;
            }
        }
        rules::open_moves(
            on,
            metric,
            &node.end(left),
            #[inline(always)]
            |rule, barred| tally.cuts[rule] += u64::from(barred.len()),
        )
    }

    /// Whether nodes with so many moves left are looked up in the coset table.
    #[inline(always)]
    pub fn reads_at(&self, left: u32) -> bool {
        self.context.tables.coset.is_some()
            && rules::exact_rule(self.on, self.context.metric, left).is_none()
    }

    /// Starts the lookups that `examine` will make.
    #[inline(always)]
    pub fn prefetch(&self, node: &Node) {
        let Context { s, tables, symmetries, .. } = self.context;
        let Some(table) = tables.coset else { return };
        for side in [Side::Inverse, Side::Position] {
            for rotation in
                &symmetries.axis_upright[..3 * usize::from(self.needs.reads[side as usize])]
            {
                table.bands().prefetch(s, table.index.entry(s, rotation.apply(s, node.side(side))));
            }
        }
    }

    /// The rule that cuts a node with `left` moves left, at least one.
    #[inline(always)]
    pub fn examine(&self, node: &mut Node, left: u32) -> Option<usize> {
        let Context { s, metric, tables, symmetries } = self.context;
        if let Some(exact) = rules::exact_rule(self.on, metric, left) {
            return rules::finds_too_far(exact, &self.context, node.cube, &node.readings, left);
        }
        if let Some(table) = tables.coset {
            for side in [Side::Inverse, Side::Position] {
                if !self.needs.reads[side as usize] {
                    continue;
                }
                let mut readings = [0; 3];
                for (reading, rotation) in readings.iter_mut().zip(&symmetries.axis_upright) {
                    *reading = table
                        .bands()
                        .bound(table.index.entry(s, rotation.apply(s, node.side(side))));
                }
                node.readings.0[side as usize] = readings;
                if let Some(rule) = self.needs.cutters[side as usize]
                    && readings.iter().any(|&reading| u32::from(reading) > left)
                {
                    return Some(rule.into());
                }
                if side == Side::Inverse
                    && let Some(rule) = rules::finds_dead_end(self.on, readings, left)
                {
                    return Some(rule);
                }
            }
        }
        self.examine_after_reading(node, left)
    }

    #[inline(always)]
    pub fn examine_after_reading(&self, node: &Node, left: u32) -> Option<usize> {
        rules::finds_too_far(self.on, &self.context, node.cube, &node.readings, left)
    }
}
