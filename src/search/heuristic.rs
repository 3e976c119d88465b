//! A set of rules as a heuristic: what it says about a position, whatever path led there. A*, beam
//! search and users' solvers ask their rules through this.
//!
//! Each position is shown to the rules as if a search started there. Whatever is sound for IDA* is
//! therefore sound here.

use super::moves::{Move, Moves};
use super::node::{Node, NodeContext};
use super::puzzle::Puzzle;
use super::query::{MAX_LENGTH, Query};
use super::rule::Rule;
use super::rule_list::{MOST_IN_BATCH, ask_batch};
use super::tree::OnCuts;

/// The highest bound that any rule gives a position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bound {
    pub moves: f32,
    /// The index of the first rule that gives it, if it is above 0.
    pub rule: Option<u8>,
}

impl Bound {
    #[inline(always)]
    pub fn raise(&mut self, moves: f32, rule: usize) {
        if moves > self.moves {
            *self = Self { moves, rule: Some(rule as u8) };
        }
    }
}

/// The built-in rules of a puzzle that has a search of its own.
pub trait TunedRules<State>: Send + Sync {
    fn skips_length(&self, start: &State, length: u32) -> Option<usize>;
    /// `bounds` has an item for each position, and starts at 0.
    fn write_bounds(&self, states: &[State], bounds: &mut [Bound]);
    fn open_moves(&self, state: &State, last: Option<Move>, left: u32, on_cuts: OnCuts) -> Moves;
}

struct AskedRule<P: Puzzle> {
    rule: &'static dyn Rule<P>,
    index: usize,
    is_batched: bool,
    ignores_moves_left: bool,
    reads_last_move: bool,
}

/// A set of rules that you can ask about any position. An
/// [`InformedSolver`](crate::InformedSolver) is given one, and
/// [`Lab::heuristic`](crate::Lab::heuristic) makes one from any registered rules.
pub struct Heuristic<P: Puzzle> {
    pub(crate) context: NodeContext<P>,
    tuned: Option<Box<dyn TunedRules<P::State>>>,
    rules: Vec<AskedRule<P>>,
    /// Whether no bound can be too high.
    pub(crate) is_admissible: bool,
}

impl<P: Puzzle> Heuristic<P> {
    /// `rules` are all that the puzzle has apart from the `tuned` ones, each with its index.
    pub(crate) fn new(
        puzzle: &'static P,
        tuned: Option<Box<dyn TunedRules<P::State>>>,
        rules: &mut dyn Iterator<Item = (usize, &'static dyn Rule<P>)>,
        query: &Query,
    ) -> Self {
        let context = NodeContext::new(puzzle, query);
        let mut heuristic = Self { context, tuned, rules: Vec::new(), is_admissible: true };
        for (index, rule) in rules.filter(|&(index, _)| query.rules.has(index)) {
            let about = rule.about();
            heuristic.is_admissible &= about.shortest.is_sound();
            heuristic.rules.push(AskedRule {
                rule,
                index,
                is_batched: about.is_batched,
                ignores_moves_left: about.ignores_moves_left,
                reads_last_move: about.reads_last_move,
            });
        }
        heuristic
    }

    /// The highest lower bound that the rules give for the position.
    pub fn bound(&self, state: &P::State) -> f32 {
        let mut bounds = [Bound::default()];
        self.write_bounds(std::slice::from_ref(state), &mut bounds);
        bounds[0].moves
    }

    /// The [`bound`](Self::bound) of each position. A batched rule is asked about them together.
    pub fn bounds(&self, states: &[P::State]) -> Vec<f32> {
        let mut bounds = vec![Bound::default(); states.len()];
        self.write_bounds(states, &mut bounds);
        bounds.iter().map(|bound| bound.moves).collect()
    }

    /// The legal moves that no rule prunes, if a solution may have `left` more moves. `last` is the move
    /// that led to the position, which the rule `undo` needs.
    pub fn moves(&self, state: &P::State, last: Option<Move>, left: u32) -> Moves {
        match left {
            0 => Moves::NONE,
            _ => self.open_moves((state, None), last, left.min(MAX_LENGTH), &mut |_, _| {}),
        }
    }

    pub(crate) fn has_batched(&self) -> bool {
        self.rules.iter().any(|asked| asked.is_batched)
    }

    /// The rule that shows that no solution of `start` has exactly this length.
    pub(crate) fn skips_length(&self, start: &P::State, length: u32) -> Option<usize> {
        let node = self.context.node(start, &[], length);
        let skipping = || self.rules.iter().find(|asked| asked.rule.skips_iteration(&node));
        let tuned = self.tuned.as_ref().and_then(|tuned| tuned.skips_length(start, length));
        tuned.or_else(|| Some(skipping()?.index))
    }

    /// `bounds` has an item for each position, and starts at 0.
    #[inline]
    pub(crate) fn write_bounds(&self, states: &[P::State], bounds: &mut [Bound]) {
        if let Some(tuned) = &self.tuned {
            tuned.write_bounds(states, bounds);
        }
        for asked in &self.rules {
            if asked.is_batched {
                self.raise_in_batches(asked, states, bounds);
                continue;
            }
            let Some(first) = states.first() else { return };
            let mut node = self.context.node(first, &[], 1);
            for (state, bound) in states.iter().zip(&mut *bounds) {
                // A rule may only look far enough to tell whether it cuts. So it is asked again with as
                // many moves as it demanded, until it demands no more.
                node.state = state;
                node.left = (bound.moves as u32).clamp(1, MAX_LENGTH);
                loop {
                    let moves = asked.rule.bound_afresh(&node);
                    bound.raise(moves as f32, asked.index);
                    if asked.ignores_moves_left || moves <= node.left || moves > MAX_LENGTH {
                        break;
                    }
                    node.left = moves;
                }
            }
        }
    }

    fn raise_in_batches(&self, asked: &AskedRule<P>, states: &[P::State], bounds: &mut [Bound]) {
        let mut values = Vec::new();
        for (states, bounds) in states.chunks(MOST_IN_BATCH).zip(bounds.chunks_mut(MOST_IN_BATCH)) {
            let indices = Vec::from_iter(0..states.len() as u16);
            ask_batch(asked.rule, &self.context, (states, &indices), 1, &mut values);
            for (bound, &moves) in bounds.iter_mut().zip(&values) {
                bound.raise(moves, asked.index);
            }
        }
    }

    /// `parent` is the position before the `last` move. `on_cuts` is called with each rule and the moves
    /// that it pruned.
    #[inline]
    pub(crate) fn open_moves(
        &self,
        (state, parent): (&P::State, Option<&P::State>),
        last: Option<Move>,
        left: u32,
        on_cuts: &mut impl FnMut(usize, Moves),
    ) -> Moves {
        let mut open = match &self.tuned {
            Some(tuned) => tuned.open_moves(state, last, left, on_cuts),
            None => self.context.puzzle.moves(state),
        };
        let alone = self.context.node(state, &[], left);
        let after_last = Node { path: last.as_slice(), parent, ..alone };
        for asked in &self.rules {
            let node = if asked.reads_last_move { &after_last } else { &alone };
            let pruned = open & asked.rule.bars_afresh(node);
            on_cuts(asked.index, pruned);
            open = open - pruned;
        }
        open
    }
}
