//! Expands the nodes of the general search one at a time, for code that inspects a search tree,
//! such as estimates and the audit. The search itself works in batches, in `batch_rules.rs`.

use smallvec::SmallVec;

use super::moves::{Move, Moves};
use super::node::{Node, NodeContext};
use super::puzzle::Puzzle;
use super::query::Query;
use super::rule::Rule;
use super::rule_list::{RuleList, RuleVisitor};
use super::rule_set::RuleSet;
use super::tree::{Expand, OnCuts};

pub struct Expander<'a, P: Puzzle, L> {
    context: NodeContext<P>,
    rules: L,
    batched: RuleSet,
    query: Query<'a>,
    start: P::State,
}

/// A node's memo for each enabled rule, in the order of the rules.
type Memos = SmallVec<[u64; 8]>;

pub struct ReachedNode<State> {
    state: State,
    parent: State,
    path: SmallVec<[Move; 64]>,
    memos: Memos,
}

/// Computes each rule's memo and bound for a node, and stops at the first rule that cuts it.
struct CheckBounds<'a, P: Puzzle> {
    parent: Option<(Node<'a, P>, &'a Memos)>,
    node: Node<'a, P>,
    /// The rules whose bounds are asked later, for many nodes at once.
    batched: RuleSet,
    /// The memos so far, or the index of the rule that cut the node.
    memos: Result<Memos, usize>,
}

impl<P: Puzzle> RuleVisitor<P> for CheckBounds<'_, P> {
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized)) {
        let (Ok(memos), node) = (&mut self.memos, &self.node) else { return };
        let memo = match &self.parent {
            Some((parent, parent_memos)) => {
                rule.memo_after(&parent.with_memo(parent_memos[memos.len()]), node)
            }
            None => rule.memo(node),
        };
        memos.push(memo);
        if !self.batched.has(rule_index) && rule.bound(&node.with_memo(memo)) > node.left {
            self.memos = Err(rule_index);
        }
    }
}

/// Removes the moves that each rule prunes from one node's `open` moves.
struct PruneNodeMoves<'a, P: Puzzle> {
    node: Node<'a, P>,
    memos: std::slice::Iter<'a, u64>,
    open: Moves,
    on_cuts: OnCuts<'a>,
}

impl<P: Puzzle> RuleVisitor<P> for PruneNodeMoves<'_, P> {
    fn visit(&mut self, rule_index: usize, rule: &(impl Rule<P> + ?Sized)) {
        let memo = *self.memos.next().expect("each rule's memo");
        let pruned = self.open & rule.bars(&self.node.with_memo(memo));
        (self.on_cuts)(rule_index, pruned);
        self.open = self.open - pruned;
    }
}

impl<'q, P: Puzzle, L: RuleList<P>> Expander<'q, P, L> {
    pub fn new(context: NodeContext<P>, rules: L, &query: &Query<'q>, start: P::State) -> Self {
        Self { context, rules, batched: rules.batched(0, query.rules), query, start }
    }

    /// Returns the node's memos, or the index of the rule that cuts it.
    fn check_bounds<'a>(
        &self,
        parent: Option<(Node<'a, P>, &'a Memos)>,
        node: Node<'a, P>,
    ) -> Result<Memos, usize> {
        let mut visitor =
            CheckBounds { parent, node, batched: self.batched, memos: Ok(Memos::new()) };
        self.rules.visit(0, self.query.rules, &mut visitor);
        visitor.memos
    }
}

impl<P: Puzzle, L: RuleList<P>> Expand for Expander<'_, P, L> {
    type Node = ReachedNode<P::State>;

    fn skips(&mut self, length: u32) -> Option<usize> {
        self.rules.skips(0, self.query.rules, &self.context.node(&self.start, &[], length))
    }

    fn root(&mut self, length: u32) -> Result<Self::Node, usize> {
        self.context.begin_iteration(length, &self.query);
        let memos = self.check_bounds(None, self.context.node(&self.start, &[], length))?;
        Ok(ReachedNode { state: self.start, parent: self.start, path: SmallVec::new(), memos })
    }

    fn branch(&mut self, reached: &mut Self::Node, left: u32, on_cuts: OnCuts) -> Moves {
        let ReachedNode { state, parent, path, memos } = &*reached;
        let node = Node { parent: Some(parent), ..self.context.node(state, path, left) };
        let mut visitor = PruneNodeMoves {
            node,
            memos: memos.iter(),
            open: self.context.puzzle.moves(state),
            on_cuts,
        };
        self.rules.visit(0, self.query.rules, &mut visitor);
        visitor.open
    }

    fn child(&mut self, parent: &Self::Node, played: Move, left: u32) -> Result<Self::Node, usize> {
        let state = self.context.puzzle.play(&parent.state, played);
        let mut path = SmallVec::from_slice(&parent.path);
        path.push(played);
        let parent_node = self.context.node(&parent.state, &parent.path, left + 1);
        let node = self.context.node(&state, &path, left);
        let memos = self.check_bounds(Some((parent_node, &parent.memos)), node)?;
        Ok(ReachedNode { state, parent: parent.state, path, memos })
    }

    fn cuts_in_batch(&mut self, nodes: &[Self::Node], left: u32) -> Vec<Option<usize>> {
        if self.batched == RuleSet::NONE {
            return Vec::new();
        }
        let states = Vec::from_iter(nodes.iter().map(|node| node.state));
        self.rules.cuts_in_batch(0, self.batched, &self.context, (&states, left))
    }
}
