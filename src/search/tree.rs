//! A search tree that its reader grows, a level at a time, by the real rules. Estimates, drawings
//! and the audit read it. Rules with memory are not asked.

use super::moves::{Move, Moves};

/// Hears which rule barred which moves.
pub type OnCuts<'a> = &'a mut dyn FnMut(usize, Moves);

/// What a search does with one node. An error is the rule that cuts, and `left` is at least 1.
pub trait Expand {
    type Node;

    fn skips(&mut self, length: u32) -> Option<usize>;
    fn root(&mut self, length: u32) -> Result<Self::Node, usize>;
    fn branch(&mut self, node: &mut Self::Node, left: u32, on_cuts: OnCuts) -> Moves;
    fn child(&mut self, parent: &Self::Node, played: Move, left: u32) -> Result<Self::Node, usize>;
}

/// Nodes go by their places in the current level. A returned number is the rule that cuts.
pub trait Tree {
    /// Whether the iteration of this length is skipped.
    fn skips(&mut self, length: u32) -> Option<usize>;
    /// Makes the start the one node of the level, with at least one move left.
    fn start(&mut self, length: u32) -> Option<usize>;
    /// A node's open moves. It comes once, before any of them is played.
    fn branch(&mut self, node: usize, on_cuts: OnCuts) -> Moves;
    /// Adds a child to the next level, in which a move must be left.
    fn play(&mut self, node: usize, played: Move) -> Option<usize>;
    /// Goes on to the next level, and returns its size.
    fn descend(&mut self) -> usize;

    /// The first moves that an iteration would try, were it not skipped.
    fn first_moves(&mut self, length: u32) -> Moves {
        self.start(length).map_or_else(|| self.branch(0, &mut |_, _| {}), |_| Moves::NONE)
    }
}

struct Levels<E: Expand> {
    expander: E,
    level: Vec<E::Node>,
    next: Vec<E::Node>,
    left: u32,
}

pub fn of<'a>(expander: impl Expand + 'a) -> Box<dyn Tree + 'a> {
    Box::new(Levels { expander, level: Vec::new(), next: Vec::new(), left: 0 })
}

impl<E: Expand> Tree for Levels<E> {
    fn skips(&mut self, length: u32) -> Option<usize> {
        self.expander.skips(length)
    }

    fn start(&mut self, length: u32) -> Option<usize> {
        self.level.clear();
        self.next.clear();
        self.left = length;
        self.expander.root(length).map(|root| self.level.push(root)).err()
    }

    fn branch(&mut self, node: usize, on_cuts: OnCuts) -> Moves {
        self.expander.branch(&mut self.level[node], self.left, on_cuts)
    }

    fn play(&mut self, node: usize, played: Move) -> Option<usize> {
        let child = self.expander.child(&self.level[node], played, self.left - 1);
        child.map(|child| self.next.push(child)).err()
    }

    fn descend(&mut self) -> usize {
        std::mem::swap(&mut self.level, &mut self.next);
        self.next.clear();
        self.left -= 1;
        self.level.len()
    }
}
