//! The `Pruner`, which makes a node's children and applies the enabled rules to them. The
//! one-node-at-a-time search and the batched search both use it, so they prune alike.

mod node;

use std::sync::LazyLock;

use crate::puzzles::cube::cubies::{Cubies, TURNS, Turns, UNDOING_TURNS};
use crate::puzzles::cube::hooks::{CubeRuleNeeds, Readings, RuleContext, Side};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{History, MOVES, TurnSet};
use crate::puzzles::cube::puzzle::Cube;
use crate::puzzles::cube::rules;
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::puzzles::cube::tables::{CosetBlock, CosetReader, CubeTables, PerimeterTable};
use crate::search::rule_list::RuleList;
use crate::search::user_rules::UserRules;
use crate::search::{self, Move, Query, RuleSet};
use crate::simd::Simd;
pub use node::CubeNode;
use node::path_shift;

/// A node's blocks and entries in the coset table, indexed by [`Side`] and axis.
pub type CosetEntries = [[(CosetBlock, usize); 3]; 2];

/// The corners of the positions one move from solved, padded to whole vectors.
static CORNERS_BEFORE_SOLVED: LazyLock<[u64; 20]> =
    LazyLock::new(|| std::array::from_fn(|index| TURNS[index % MOVES].corner_word()));

/// The enabled rules, with the tables that they read. Methods identify a rule by its index.
#[derive(Clone, Copy)]
pub struct Pruner<S, L: Copy> {
    pub context: RuleContext<S>,
    /// The rules that are enabled in the current iteration.
    pub on: RuleSet,
    user_rules: UserRules<Cube, L>,
    pub needs: CubeRuleNeeds,
    keeps_inverse: bool,
    turns: &'static Turns,
    undoing_turns: &'static Turns,
    corners_before_solved: &'static [u64; 20],
}

impl<S: Simd, L: RuleList<Cube>> Pruner<S, L> {
    #[inline(always)]
    pub fn new(s: S, metric: Metric, user_rules: L, query: &Query) -> Self {
        let tables = CubeTables::default();
        let radius = PerimeterTable::radius(metric, query);
        let context = RuleContext { s, metric, radius, tables, symmetries: &SYMMETRIES };
        let needs = CubeRuleNeeds::default();
        Self {
            context,
            on: query.rules,
            user_rules: UserRules::new(Cube::of(metric), user_rules, rules::RULES.len(), query),
            needs,
            keeps_inverse: false,
            turns: &TURNS,
            undoing_turns: &UNDOING_TURNS,
            corners_before_solved: &CORNERS_BEFORE_SOLVED,
        }
    }

    /// Sets the rules and tables for the iterations that follow.
    #[inline(always)]
    pub fn configure(&mut self, on: RuleSet, tables: CubeTables) {
        self.on = on;
        self.context.tables = tables;
        self.needs = rules::needs(on);
        if tables.coset.is_none() {
            // Without readings, switching ends cannot help: the end at which nothing has been
            // played never has fewer open moves.
            self.needs.reads = [false; 2];
            self.needs.switches_ends = false;
        }
        let looks_ahead = self.needs.orders_openings && tables.coset.is_some();
        self.keeps_inverse =
            looks_ahead || self.needs.switches_ends || self.needs.reads[Side::Inverse as usize];
    }

    /// The root node.
    #[inline(always)]
    pub fn start(&self, cube: Cubies) -> CubeNode {
        CubeNode {
            cubes: [if self.keeps_inverse { cube.inverse() } else { cube }, cube],
            blocks: [[CosetBlock::FIRST; 4]; 2],
            readings: Readings::NONE.0,
            histories: [History::EMPTY; 2],
            sides_swapped: false,
            reversed: false,
            played: [0; 2],
            opening: 0,
            packed_path: 0,
        }
    }

    #[inline(always)]
    pub fn turned(&self, cube: Cubies, played: Move) -> Cubies {
        cube.then(self.context.s, self.turns[usize::from(played & 31)])
    }

    /// The node after a move at the parent's current end. It has no readings yet.
    #[inline(always)]
    pub fn child(&self, parent: &CubeNode, played: Move) -> CubeNode {
        let s = self.context.s;
        let turn = usize::from(played & 31);
        let inverse = parent.side(Side::Inverse);
        let index = parent.side_index(Side::Position);
        let inverse =
            if self.keeps_inverse { self.undoing_turns[turn].then(s, inverse) } else { inverse };
        let mut child = CubeNode {
            cubes: [inverse, self.turned(parent.cube(), played)],
            blocks: [[CosetBlock::FIRST; 4]; 2],
            readings: Readings::NONE.0,
            histories: [parent.histories[index ^ 1], parent.histories[index].then(played)],
            sides_swapped: false,
            ..*parent
        };
        if self.user_rules.are_on() {
            let before = &mut child.played[usize::from(parent.reversed)];
            child.packed_path |=
                u128::from(played) << path_shift(parent.reversed, usize::from(*before));
            *before += 1;
        }
        child
    }

    #[inline(always)]
    pub fn skips_length(&self, start: &Cubies, length: u32) -> Option<usize> {
        rules::skips_length(self.on, self.context.metric, start, length)
            .or_else(|| self.user_rules.skips_length(start, length))
    }

    /// The moves that no rule prunes. `on_cuts` is called with each rule and the moves that it
    /// pruned.
    #[inline(always)]
    pub fn open_moves(
        &self,
        node: &CubeNode,
        moves_left: u32,
        mut on_cuts: impl FnMut(usize, TurnSet),
    ) -> TurnSet {
        #[expect(clippy::redundant_closure, reason = "a call through `&mut` is not always inlined")]
        let open = rules::open_moves(
            self.on,
            self.context.metric,
            &node.end(moves_left),
            #[inline(always)]
            |rule, pruned| on_cuts(rule, pruned),
        );
        if !self.user_rules.are_on() {
            return open;
        }
        let (path, length) = node.path();
        let from_public = |moves: search::Moves| TurnSet(moves.low_bits() as u32);
        let node = (&node.cube(), &path[..length], moves_left);
        let open = search::Moves::from_bits(open.0.into());
        from_public(
            self.user_rules
                .open_moves(node, open, |rule, pruned| on_cuts(rule, from_public(pruned))),
        )
    }

    /// Whether one move can solve the corners. If not, no last move needs to be played.
    #[inline(always)]
    pub fn may_finish(&self, cube: Cubies) -> bool {
        self.corners_before_solved
            .iter()
            .fold(false, |found, &corners| found | (corners == cube.corner_word()))
    }

    /// Switches the node to its other end if a rule prefers that, and credits the rule with the
    /// moves saved.
    #[inline(always)]
    pub fn choose_end(&self, node: &mut CubeNode, moves_left: u32, cuts: &mut [u64]) {
        let on = self.on;
        let metric = self.context.metric;
        if self.needs.switches_ends {
            let this_end = node.end(moves_left);
            let other_end = node.end_of(node.side_index(Side::Inverse), moves_left);
            let this_moves = rules::open_moves(on, metric, &this_end, |_, _| {});
            let other_moves = rules::open_moves(on, metric, &other_end, |_, _| {});
            let switches = rules::prefers_other_end(
                on,
                &this_end,
                this_moves,
                &other_end,
                other_moves,
                #[inline(always)]
                |rule, switches| {
                    cuts[rule] += u64::from(
                        this_moves.len().wrapping_sub(other_moves.len()) * u32::from(switches),
                    );
                },
            );
            node.sides_swapped ^= switches;
            node.reversed ^= switches;
        }
    }

    /// Chooses the end, and returns the open moves there.
    #[inline(always)]
    pub fn branch(&self, node: &mut CubeNode, moves_left: u32, cuts: &mut [u64]) -> TurnSet {
        self.choose_end(node, moves_left, cuts);
        self.open_moves(
            node,
            moves_left,
            #[inline(always)]
            |rule, pruned| cuts[rule] += u64::from(pruned.len()),
        )
    }

    /// If a rule knows the exact distance with this many moves left, a set of that rule alone.
    #[inline(always)]
    pub fn exact_rule(&self, moves_left: u32) -> Option<RuleSet> {
        rules::exact_rule(self.on, self.context.radius, moves_left)
    }

    /// Whether nodes with this many moves left are looked up in the coset table.
    #[inline(always)]
    pub fn reads_at(&self, moves_left: u32) -> bool {
        self.context.tables.coset.is_some() && self.exact_rule(moves_left).is_none()
    }

    #[inline(always)]
    fn locate(&self, table: CosetReader, cube: Cubies, axis: usize) -> (CosetBlock, usize) {
        let RuleContext { s, symmetries, .. } = self.context;
        table.index.locate(s, symmetries.axis_upright[axis].rotate(s, cube))
    }

    /// Locates and prefetches the node's coset table entries, for each side that is marked in
    /// `read`.
    #[inline(always)]
    pub fn prefetch(&self, node: &CubeNode, read: [bool; 2]) -> CosetEntries {
        let mut entries = [[(CosetBlock::FIRST, 0); 3]; 2];
        let Some(table) = self.context.tables.coset.map(|table| table.reader()) else {
            return entries;
        };
        for side in [Side::Inverse, Side::Position] {
            if read[side as usize] {
                for (axis, location) in entries[side as usize].iter_mut().enumerate() {
                    let (block, entry) = self.locate(table, node.side(side), axis);
                    *location = (block, entry);
                    table.prefetch(self.context.s, entry);
                }
            }
        }
        entries
    }

    /// Returns the rule that cuts the node, if any, and stores the node's readings. `moves_left` is
    /// at least 1.
    #[inline(always)]
    pub fn examine(&self, node: &mut CubeNode, moves_left: u32) -> Option<usize> {
        self.examine_at(node, None, moves_left)
    }

    /// Like [`examine`](Self::examine), but uses the `entries` from [`prefetch`](Self::prefetch) if
    /// they are given.
    #[inline(always)]
    pub fn examine_at(
        &self,
        node: &mut CubeNode,
        entries: Option<&CosetEntries>,
        moves_left: u32,
    ) -> Option<usize> {
        if let Some(exact) = self.exact_rule(moves_left) {
            return rules::finds_too_far(exact, &self.context, node.cube(), moves_left);
        }
        if let Some(table) = self.context.tables.coset.map(|table| table.reader()) {
            for side in [Side::Inverse, Side::Position] {
                if !self.needs.reads[side as usize] {
                    continue;
                }
                let (highest, limiting_rule) = rules::highest_reading(self.on, side, moves_left);
                let mut blocks = [CosetBlock::FIRST; 4];
                let mut readings = [0; 3];
                let mut axis = node.end(moves_left).history.axis();
                // The last move's own axis is the least likely to cut, so it comes last.
                for _ in 0..3 {
                    axis = if axis >= 2 { 0 } else { axis + 1 };
                    let (block, entry) = match entries {
                        Some(entries) => entries[side as usize][axis],
                        None => self.locate(table, node.side(side), axis),
                    };
                    blocks[axis] = block;
                    readings[axis] = table.bound(entry);
                    if readings[axis] > highest {
                        return Some(limiting_rule);
                    }
                }
                node.set_readings(side, blocks, readings);
                if let Some(rule) = rules::cuts_by_readings(self.on, side, readings, moves_left) {
                    return Some(rule);
                }
            }
        }
        self.examine_after_reading(node, moves_left)
    }

    /// A quick filter that is true whenever `examine_after_reading` would cut the cube. It
    /// prefetches what that function reads.
    #[inline(always)]
    pub fn may_be_too_far(&self, cube: Cubies, moves_left: u32) -> bool {
        rules::may_be_too_far(self.on, &self.context, cube, moves_left) | self.user_rules.are_on()
    }

    #[inline(always)]
    pub fn has_batched_rules(&self) -> bool {
        self.user_rules.has_batched()
    }

    /// For nodes that have passed [`examine`](Self::examine), the batched user-defined rule that cuts
    /// each. The list is empty if no such rule is asked.
    #[inline(always)]
    pub fn cuts_in_batch<'a>(
        &self,
        nodes: impl IntoIterator<Item = &'a CubeNode>,
        moves_left: u32,
    ) -> Vec<Option<usize>> {
        if !self.has_batched_rules() || self.exact_rule(moves_left).is_some() {
            return Vec::new();
        }
        self.user_rules.cuts_in_batch(nodes.into_iter().map(CubeNode::cube), moves_left)
    }

    /// Applies the lower bounds that do not use the coset table: the built-in ones, then the
    /// user-defined ones that are not batched.
    #[inline(always)]
    pub fn examine_after_reading(&self, node: &CubeNode, moves_left: u32) -> Option<usize> {
        let cut = rules::finds_too_far(self.on, &self.context, node.cube(), moves_left);
        if cut.is_some() || !self.user_rules.are_on() {
            return cut;
        }
        let (path, length) = node.path();
        self.user_rules.finds_too_far(&node.cube(), &path[..length], moves_left)
    }
}
