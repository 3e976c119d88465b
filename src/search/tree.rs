//! A search tree that its caller expands a level at a time, under the same rules as the search.
//! Estimates, drawings and the audit use it. Stateful rules, whose cuts depend on the nodes visited
//! before, are not applied.
//!
//! A table that cannot be set up leaves a [`deferred`](super::deferred) error, so the caller must
//! check for one before it uses what it has read.

use super::moves::{Move, Moves};

/// Is called with a rule's index and the moves that the rule pruned.
pub type OnCuts<'a> = &'a mut dyn FnMut(usize, Moves);

/// What a search does with one node. An `Err` holds the index of the rule that cuts the node.
/// `moves_left` is at least 1. Only `cuts_in_batch` asks the batched rules for their bounds.
pub trait Expand {
    type Node;

    fn skips(&mut self, length: u32) -> Option<usize>;
    fn root(&mut self, length: u32) -> Result<Self::Node, usize>;
    fn branch(&mut self, node: &mut Self::Node, moves_left: u32, on_cuts: OnCuts) -> Moves;
    fn child(
        &mut self,
        parent: &Self::Node,
        played: Move,
        moves_left: u32,
    ) -> Result<Self::Node, usize>;
    /// For each node, the batched rule that cuts it. The list is empty if no such rule is on.
    fn cuts_in_batch(&mut self, nodes: &[Self::Node], moves_left: u32) -> Vec<Option<usize>>;
}

/// A node is named by its index in the current level. Where a method returns `Some`, it is the index
/// of the rule that cuts.
pub trait Tree {
    /// Whether the iteration of this length is skipped.
    fn skips(&mut self, length: u32) -> Option<usize>;
    /// Begins an iteration, whose first level holds only the start. `length` is at least 1.
    fn start(&mut self, length: u32) -> Option<usize>;
    /// The moves that no rule prunes at a node. Call it once, before playing any of them.
    fn branch(&mut self, node: usize, on_cuts: OnCuts) -> Moves;
    /// Adds a child to the next level. The child must have at least one move left.
    fn play(&mut self, node: usize, played: Move) -> Option<usize>;
    /// Like [`play`](Self::play) for each node and move, with one call of each batched rule.
    fn play_all(&mut self, moves: &[(usize, Move)]);
    /// Goes on to the next level, and returns its size.
    fn descend(&mut self) -> usize;

    /// The first moves that an iteration would try, were it not skipped.
    fn first_moves(&mut self, length: u32) -> Moves {
        self.start(length).map_or_else(|| self.branch(0, &mut |_, _| {}), |_| Moves::NONE)
    }
}

struct LevelByLevel<E: Expand> {
    expander: E,
    level: Vec<E::Node>,
    next: Vec<E::Node>,
    moves_left: u32,
}

pub fn of<'a>(expander: impl Expand + 'a) -> Box<dyn Tree + 'a> {
    Box::new(LevelByLevel { expander, level: Vec::new(), next: Vec::new(), moves_left: 0 })
}

impl<E: Expand> LevelByLevel<E> {
    fn passed_alone(&mut self, node: E::Node, moves_left: u32) -> Result<E::Node, usize> {
        match self.expander.cuts_in_batch(std::slice::from_ref(&node), moves_left)[..] {
            [Some(rule)] => Err(rule),
            _ => Ok(node),
        }
    }
}

impl<E: Expand> Tree for LevelByLevel<E> {
    fn skips(&mut self, length: u32) -> Option<usize> {
        self.expander.skips(length)
    }

    fn start(&mut self, length: u32) -> Option<usize> {
        self.level.clear();
        self.next.clear();
        self.moves_left = length;
        let root = self.expander.root(length).and_then(|root| self.passed_alone(root, length));
        root.map(|root| self.level.push(root)).err()
    }

    fn branch(&mut self, node: usize, on_cuts: OnCuts) -> Moves {
        self.expander.branch(&mut self.level[node], self.moves_left, on_cuts)
    }

    fn play(&mut self, node: usize, played: Move) -> Option<usize> {
        let child = self.expander.child(&self.level[node], played, self.moves_left - 1);
        let child = child.and_then(|child| self.passed_alone(child, self.moves_left - 1));
        child.map(|child| self.next.push(child)).err()
    }

    fn play_all(&mut self, moves: &[(usize, Move)]) {
        let moves_left = self.moves_left - 1;
        let first = self.next.len();
        for &(node, played) in moves {
            self.next.extend(self.expander.child(&self.level[node], played, moves_left));
        }
        let cuts = self.expander.cuts_in_batch(&self.next[first..], moves_left);
        if !cuts.is_empty() {
            let mut cuts = std::iter::repeat_n(None, first).chain(cuts);
            self.next.retain(|_| cuts.next() == Some(None));
        }
    }

    fn descend(&mut self) -> usize {
        std::mem::swap(&mut self.level, &mut self.next);
        self.next.clear();
        self.moves_left -= 1;
        self.level.len()
    }
}
