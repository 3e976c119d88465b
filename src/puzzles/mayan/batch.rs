//! Nodes of one depth, in move order, and the loops that play and examine them together.
//!
//! Whether a move clears, and whether a board has open moves, is too hard for a processor to
//! predict. So each loop does one thing to every node of a list, and lists without a branch those
//! that the next loop needs.

use std::num::NonZero;
use std::ops::{Index, IndexMut};

use super::board::Cells;
use super::frame::Frame;
use super::hooks::Context;
use super::moves::{Moves, SlotMove};
use super::rules::{self, Pass, Stores};
use crate::search::RuleSet;
use crate::simd::Simd;

/// The most nodes in a batch. It is more than one board has moves.
pub const CAPACITY: usize = 64;

#[derive(Clone, Copy)]
pub struct Node {
    pub frame: Frame,
    /// By rule: the moves that it barred here, or 1 if it cut the node.
    pub cuts: [u8; RuleSet::CAPACITY],
    pub open: Moves,
    /// The cells about to vanish, while a clear is under way.
    runs: Cells,
    /// Its place in the batch before.
    pub parent: u8,
    pub played: SlotMove,
}

/// A set of places in a batch. Iterates upward.
#[derive(Clone, Copy)]
struct Places(u64);

impl Places {
    #[inline(always)]
    fn below(len: u8) -> Self {
        Self(u64::MAX >> (CAPACITY as u8 - len))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn retain(&mut self, mut passes: impl FnMut(u8) -> bool) {
        let mut kept = 0;
        for place in *self {
            kept |= u64::from(passes(place)) << place;
        }
        self.0 = kept;
    }
}

impl Iterator for Places {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let first = NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(first as u8)
    }
}

pub struct Nodes([Node; CAPACITY]);

impl Index<u8> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, place: u8) -> &Node {
        &self.0[usize::from(place) % CAPACITY]
    }
}

impl IndexMut<u8> for Nodes {
    #[inline(always)]
    fn index_mut(&mut self, place: u8) -> &mut Node {
        &mut self.0[usize::from(place) % CAPACITY]
    }
}

pub struct Batch {
    pub nodes: Nodes,
    pub len: u8,
    /// How many nodes, from the first on, the meter has counted.
    pub counted: u8,
    /// The nodes that the next loop works on, and in the end those to expand.
    pending: Places,
}

impl Batch {
    pub fn new() -> Self {
        let node = Node {
            frame: Frame::default(),
            cuts: [0; RuleSet::CAPACITY],
            open: Moves::NONE,
            runs: 0,
            parent: 0,
            played: SlotMove(0),
        };
        Self { nodes: Nodes([node; CAPACITY]), len: 0, counted: 0, pending: Places(0) }
    }

    /// Holds the start alone, which is no node and so counts as counted.
    #[inline(always)]
    pub fn start_from(&mut self, frame: &Frame) {
        let start = &mut self.nodes[0];
        (start.frame, start.cuts) = (*frame, [0; RuleSet::CAPACITY]);
        (self.len, self.counted, self.pending) = (1, 1, Places::below(1));
    }

    #[inline(always)]
    pub fn is_expanded(&self) -> bool {
        self.pending.is_empty()
    }

    /// Lists the moves of the next `parents`: of one, and of more while they fit in `size`.
    #[inline(always)]
    pub fn take_moves(&mut self, parents: &mut Self, size: u32) {
        let mut len = 0;
        for parent in parents.pending {
            let open = parents.nodes[parent].open;
            if len > 0 && u32::from(len) + open.len() > size {
                break;
            }
            for played in open {
                (self.nodes[len].parent, self.nodes[len].played) = (parent, played);
                len += 1;
            }
            parents.pending.next();
        }
        (self.len, self.counted) = (len, 0);
    }

    /// Plays the listed moves as last moves. Returns the first that empties the board.
    #[inline(always)]
    pub fn play_last<S: Simd>(&mut self, s: S, parents: &Self) -> Option<u8> {
        let Self { nodes, pending, len, .. } = self;
        *pending = Places::below(*len);
        pending.retain(
            #[inline(always)]
            |place| {
                let node = &mut nodes[place];
                let board = parents.nodes[node.parent].frame.board.moved(s, node.played);
                (node.frame.board, node.runs) = (board, board.runs(s));
                node.runs != 0
            },
        );
        let mut first = u8::MAX;
        while !pending.is_empty() {
            pending.retain(
                #[inline(always)]
                |place| {
                    let node = &mut nodes[place];
                    let board = node.frame.board.without(s, node.runs);
                    (node.frame.board, node.runs) = (board, board.runs(s));
                    if board.filled == 0 {
                        first = first.min(place);
                    }
                    node.runs != 0
                },
            );
        }
        (first != u8::MAX).then_some(first)
    }

    /// Plays the listed moves, and their clears round by round. `rules` are the places in use.
    #[inline(always)]
    pub fn play<S: Simd>(&mut self, context: &Context<S>, parents: &Self, rules: usize) {
        let (mut clearing, mut cut) = (Places(0), Places(0));
        for node in self.nodes.0[..usize::from(self.len)].iter_mut().rev() {
            node.cuts[..rules].fill(0);
            node.runs = node.frame.follow(context, &parents.nodes[node.parent].frame, node.played);
            clearing.0 = 2 * clearing.0 + u64::from(node.runs != 0);
        }
        while !clearing.is_empty() {
            clearing.retain(
                #[inline(always)]
                |place| {
                    let (node, cutter);
                    node = &mut self.nodes[place];
                    (node.runs, cutter) = node.frame.clear(context, node.runs);
                    node.cut_by(cutter);
                    cut.0 |= u64::from(cutter.is_some()) << place;
                    node.runs != 0
                },
            );
            clearing.0 &= !cut.0;
        }
        self.pending = Places(Places::below(self.len).0 & !cut.0);
    }

    /// Asks the built-in rules which moves are open, and keeps the nodes that have any.
    #[inline(always)]
    pub fn bar_moves<S: Simd>(&mut self, context: &Context<S>, left: u32) {
        let Self { nodes, pending, .. } = self;
        pending.retain(
            #[inline(always)]
            |place| {
                let node = &mut nodes[place];
                node.open = node.frame.board.legal_moves();
                node.narrow((context, Pass::Quick, left))
            },
        );
        rules::slow_passes(
            context.on,
            left,
            #[inline(always)]
            |pass| {
                pending.retain(
                    #[inline(always)]
                    |place| nodes[place].narrow((context, pass, left)),
                )
            },
        );
    }

    /// Keeps for expanding only the nodes that pass the test.
    #[inline(always)]
    pub fn retain(&mut self, mut passes: impl FnMut(&mut Node) -> bool) {
        self.pending.retain(
            #[inline(always)]
            |place| passes(&mut self.nodes[place]),
        );
    }

    /// Drops the boards that came before. All reads of memory start before the first is needed.
    #[inline(always)]
    pub fn drop_seen<S: Simd>(&mut self, context: &Context<S>, stores: &mut Stores, left: u32) {
        for place in self.pending {
            stores.will_look(context, self.nodes[place].frame.view(left));
        }
        self.retain(
            #[inline(always)]
            |node| {
                let cutter = stores.has_seen(context, node.frame.view(left));
                node.cut_by(cutter);
                cutter.is_none()
            },
        );
    }

    #[inline(always)]
    pub fn before_expanding<S: Simd>(&mut self, context: &Context<S>) {
        for place in self.pending {
            self.nodes[place].frame.before_expanding(context);
        }
    }
}

impl Node {
    /// Returns whether any move stays open.
    #[inline(always)]
    fn narrow<S: Simd>(&mut self, question: (&Context<S>, Pass, u32)) -> bool {
        self.open = self.frame.narrow(
            question,
            self.open,
            #[inline(always)]
            |rule, barred| self.cuts[rule] += barred.len() as u8,
        );
        !self.open.is_empty()
    }

    #[inline(always)]
    fn cut_by(&mut self, cutter: Option<usize>) {
        for rule in 0..rules::RULES.len() {
            self.cuts[rule] += u8::from(cutter == Some(rule));
        }
    }
}
