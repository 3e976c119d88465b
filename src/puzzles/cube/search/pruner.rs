//! Applying the rules to one node. Both the walk and the sweep go through here.

use std::sync::LazyLock;

use crate::puzzles::cube::cubies::{Cubies, TURNS, Turns, UNDOING_TURNS};
use crate::puzzles::cube::hooks::{Context, End, Needs, Readings, Side};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{History, MOVES, Moves};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::puzzles::cube::tables::{CosetReader, PerimeterTable, Tables};
use crate::search::outside::Outside;
use crate::search::rule_list::RuleList;
use crate::search::{self, Move, Query, RuleSet, Tally};
use crate::simd::Simd;

/// What remains to be solved, seen from one end of the solution.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Node {
    pub cube: Cubies,
    /// Kept up only while some rule needs it.
    pub inverse: Cubies,
    pub readings: Readings,
    pub history: History,
    pub other_history: History,
    /// Whether this end is the solution's last move.
    pub reversed: bool,
    /// The moves in `trail` at the solution's first and last end.
    played: [u8; 2],
    /// The opening that it follows from, as the iteration's activity numbers them.
    pub opening: u32,
    /// Only for outside rules: the first end's moves from the low bits up, and the last end's from
    /// the high bits down. A node that is examined has at most 25 in all, of five bits each.
    trail: u128,
}

/// By [`Side`] and axis: where a node lies in the coset table.
pub type Entries = [[usize; 3]; 2];

const TRAIL_MOVES: usize = 25;

#[inline(always)]
fn trail_shift(reversed: bool, index: usize) -> usize {
    5 * if reversed { TRAIL_MOVES - 1 - index % TRAIL_MOVES } else { index % TRAIL_MOVES }
}

impl Node {
    #[inline(always)]
    pub fn side(&self, side: Side) -> Cubies {
        if side == Side::Position { self.cube } else { self.inverse }
    }

    #[inline(always)]
    pub fn end(&self, left: u32) -> End {
        End { history: self.history, readings: self.readings, left }
    }

    /// The moves at this end, and their number.
    #[inline(always)]
    fn path(&self) -> ([Move; TRAIL_MOVES], usize) {
        let path = std::array::from_fn(|index| {
            (self.trail >> trail_shift(self.reversed, index)) as u8 & 31
        });
        (path, usize::from(self.played[usize::from(self.reversed)]).min(TRAIL_MOVES))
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
            ..*self
        }
    }
}

/// The corners of the positions one move from solved, padded to whole vectors.
static CORNERS_BEFORE_SOLVED: LazyLock<[u64; 20]> =
    LazyLock::new(|| std::array::from_fn(|place| TURNS[place % MOVES].corner_word()));

#[derive(Clone, Copy)]
pub struct Pruner<S, L: Copy> {
    pub context: Context<S>,
    pub on: RuleSet,
    outside: Outside<Cube, L>,
    pub needs: Needs,
    keeps_inverse: bool,
    turns: &'static Turns,
    undoing_turns: &'static Turns,
    corners_before_solved: &'static [u64; 20],
}

impl<S: Simd, L: RuleList<Cube>> Pruner<S, L> {
    #[inline(always)]
    pub fn new(s: S, metric: Metric, outside: L, query: &Query) -> Self {
        let (tables, radius) = (Tables::default(), PerimeterTable::radius(metric, query));
        let context = Context { s, metric, radius, tables, symmetries: &SYMMETRIES };
        let needs = Needs::default();
        Self {
            context,
            on: query.rules,
            outside: Outside::new(Cube::of(metric), outside, rules::RULES.len(), query),
            needs,
            keeps_inverse: false,
            turns: &TURNS,
            undoing_turns: &UNDOING_TURNS,
            corners_before_solved: &CORNERS_BEFORE_SOLVED,
        }
    }

    #[inline(always)]
    pub fn equip(&mut self, on: RuleSet, tables: Tables) {
        (self.on, self.context.tables, self.needs) = (on, tables, rules::needs(on));
        if tables.coset.is_none() {
            // Without readings, the end at which nothing has been played never has fewer moves.
            (self.needs.reads, self.needs.turns_around) = ([false; 2], false);
        }
        self.keeps_inverse = self.needs.turns_around || self.needs.reads[Side::Inverse as usize];
    }

    #[inline(always)]
    pub fn start(&self, cube: Cubies) -> Node {
        Node {
            cube,
            inverse: if self.keeps_inverse { cube.inverse() } else { cube },
            readings: Readings::default(),
            history: History::EMPTY,
            other_history: History::EMPTY,
            reversed: false,
            played: [0; 2],
            opening: 0,
            trail: 0,
        }
    }

    #[inline(always)]
    pub fn child(&self, parent: &Node, played: Move) -> Node {
        let (s, turn) = (self.context.s, usize::from(played & 31));
        let mut child = Node {
            cube: parent.cube.then(s, self.turns[turn]),
            inverse: if self.keeps_inverse {
                self.undoing_turns[turn].then(s, parent.inverse)
            } else {
                parent.inverse
            },
            readings: Readings::default(),
            history: parent.history.then(played),
            ..*parent
        };
        if self.outside.are_on() {
            let before = &mut child.played[usize::from(parent.reversed)];
            child.trail |= u128::from(played) << trail_shift(parent.reversed, usize::from(*before));
            *before += 1;
        }
        child
    }

    #[inline(always)]
    pub fn skips_length(&self, start: &Cubies, length: u32) -> Option<usize> {
        rules::skips_length(self.on, self.context.metric, start, length)
            .or_else(|| self.outside.skips_length(start, length))
    }

    /// The moves that no rule bars. `on_cuts` hears which rule barred which.
    #[inline(always)]
    pub fn open_moves(
        &self,
        node: &Node,
        left: u32,
        mut on_cuts: impl FnMut(usize, Moves),
    ) -> Moves {
        let open = rules::open_moves(self.on, self.context.metric, &node.end(left), &mut on_cuts);
        if !self.outside.are_on() {
            return open;
        }
        let ((path, length), own) =
            (node.path(), |moves: search::Moves| Moves(moves.low_bits() as u32));
        let (node, open) =
            ((&node.cube, &path[..length], left), search::Moves::from_bits(open.0.into()));
        own(self.outside.open_moves(node, open, |rule, barred| on_cuts(rule, own(barred))))
    }

    /// Whether some move puts the corners right: the quick part of trying every last move.
    #[inline(always)]
    pub fn may_finish(&self, cube: Cubies) -> bool {
        self.corners_before_solved
            .iter()
            .fold(false, |found, &corners| found | (corners == cube.corner_word()))
    }

    /// Turns the node to the end at which to go on.
    #[inline(always)]
    pub fn choose_end(&self, node: &mut Node, left: u32, tally: &mut Tally) {
        let (on, metric) = (self.on, self.context.metric);
        if self.needs.turns_around {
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
    }

    /// Chooses the end, and returns the open moves there.
    #[inline(always)]
    pub fn branch(&self, node: &mut Node, left: u32, tally: &mut Tally) -> Moves {
        self.choose_end(node, left, tally);
        self.open_moves(
            node,
            left,
            #[inline(always)]
            |rule, barred| tally.cuts[rule] += u64::from(barred.len()),
        )
    }

    /// The one rule to ask, if one is exact with so many moves left.
    #[inline(always)]
    pub fn exact_rule(&self, left: u32) -> Option<RuleSet> {
        rules::exact_rule(self.on, self.context.radius, left)
    }

    /// Whether nodes with so many moves left are looked up in the coset table.
    #[inline(always)]
    pub fn reads_at(&self, left: u32) -> bool {
        self.context.tables.coset.is_some() && self.exact_rule(left).is_none()
    }

    #[inline(always)]
    pub fn entries(&self, table: CosetReader, node: &Node, side: Side) -> [usize; 3] {
        let Context { s, symmetries, .. } = self.context;
        let [a, b, c] = symmetries.upright_views(s, node.side(side));
        [table.index.entry(s, a), table.index.entry(s, b), table.index.entry(s, c)]
    }

    /// Starts the lookups that `examine_at` will make.
    #[inline(always)]
    pub fn prefetch(&self, node: &Node) -> Entries {
        let mut entries = Entries::default();
        let Some(table) = self.context.tables.coset.map(|table| table.reader()) else {
            return entries;
        };
        for side in [Side::Inverse, Side::Position] {
            if self.needs.reads[side as usize] {
                entries[side as usize] = self.entries(table, node, side);
                for entry in entries[side as usize] {
                    table.prefetch(self.context.s, entry);
                }
            }
        }
        entries
    }

    /// The rule that cuts a node with `left` moves left, at least one.
    #[inline(always)]
    pub fn examine(&self, node: &mut Node, left: u32) -> Option<usize> {
        self.examine_at(node, None, left)
    }

    #[inline(always)]
    pub fn examine_at(
        &self,
        node: &mut Node,
        entries: Option<&Entries>,
        left: u32,
    ) -> Option<usize> {
        if let Some(exact) = self.exact_rule(left) {
            return rules::finds_too_far(exact, &self.context, node.cube, left);
        }
        if let Some(table) = self.context.tables.coset.map(|table| table.reader()) {
            for side in [Side::Inverse, Side::Position] {
                if !self.needs.reads[side as usize] {
                    continue;
                }
                let [a, b, c] = match entries {
                    Some(entries) => entries[side as usize],
                    None => self.entries(table, node, side),
                };
                let (highest, rule) = rules::highest_reading(self.on, side, left);
                let readings = [table.bound(a), table.bound(b), table.bound(c)];
                node.readings.0[side as usize] = readings;
                if readings.iter().any(|&reading| reading > highest) {
                    return Some(rule);
                }
                if let Some(rule) = rules::finds_dead_end(self.on, side, readings, left) {
                    return Some(rule);
                }
            }
        }
        self.examine_after_reading(node, left)
    }

    /// Starts the lookups that `examine_after_reading` will make.
    #[inline(always)]
    pub fn will_examine(&self, node: &Node, left: u32) {
        let asked = self.exact_rule(left).unwrap_or(self.on);
        rules::will_ask(asked, &self.context, node.cube, left);
    }

    #[inline(always)]
    pub fn examine_after_reading(&self, node: &Node, left: u32) -> Option<usize> {
        let cut = rules::finds_too_far(self.on, &self.context, node.cube, left);
        if cut.is_some() || !self.outside.are_on() {
            return cut;
        }
        let (path, length) = node.path();
        self.outside.finds_too_far(&node.cube, &path[..length], left)
    }
}
