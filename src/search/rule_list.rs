//! Asking a list of rules, in order. The list is a type, so the calls are static, and a rule that
//! is off costs the test of one bit.
//!
//! `first` is the place of the list's first rule among all of its puzzle's.

use super::moves::Moves;
use super::node::Node;
use super::puzzle::Puzzle;
use super::rule::Rule;
use super::rule_set::RuleSet;

/// What a search wants of each rule. A closure would do, if it could be generic over the rule.
pub trait Question<P: Puzzle> {
    fn ask(&mut self, place: usize, rule: &(impl Rule<P> + ?Sized));
}

pub trait RuleList<P: Puzzle>: Copy + Send + Sync + 'static {
    /// Lets a tuned search drop all work for outside rules when it has none.
    const IS_EMPTY: bool = false;

    fn count(&self) -> usize;

    fn get(&self, index: usize) -> &'static dyn Rule<P>;

    /// Puts the question to each rule that is on.
    fn ask(&self, first: usize, on: RuleSet, question: &mut impl Question<P>);

    fn all(&self) -> impl Iterator<Item = &'static dyn Rule<P>> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// The rule that skips the iteration.
    fn skips(&self, first: usize, on: RuleSet, start: &Node<P>) -> Option<usize> {
        (first..first + self.count())
            .find(|&place| on.has(place) && self.get(place - first).skips_iteration(start))
    }

    /// The rule whose bound cuts the node.
    #[inline(always)]
    fn finds_too_far(&self, first: usize, on: RuleSet, node: &Node<P>) -> Option<usize> {
        let mut question = IsTooFar { node, cut_by: None };
        self.ask(first, on, &mut question);
        question.cut_by
    }

    /// The `open` moves that no rule bars. `on_cuts` hears which rule barred which.
    #[inline(always)]
    fn open_moves(
        &self,
        first: usize,
        on: RuleSet,
        node: &Node<P>,
        open: Moves,
        on_cuts: impl FnMut(usize, Moves),
    ) -> Moves {
        let mut question = OpenMoves { node, open, on_cuts };
        self.ask(first, on, &mut question);
        question.open
    }
}

struct IsTooFar<'a, P: Puzzle> {
    node: &'a Node<'a, P>,
    cut_by: Option<usize>,
}

impl<P: Puzzle> Question<P> for IsTooFar<'_, P> {
    #[inline(always)]
    fn ask(&mut self, place: usize, rule: &(impl Rule<P> + ?Sized)) {
        let node = self.node;
        if self.cut_by.is_none() && rule.bound(&node.with_memo(rule.memo(node))) > node.left {
            self.cut_by = Some(place);
        }
    }
}

struct OpenMoves<'a, P: Puzzle, F> {
    node: &'a Node<'a, P>,
    open: Moves,
    on_cuts: F,
}

impl<P: Puzzle, F: FnMut(usize, Moves)> Question<P> for OpenMoves<'_, P, F> {
    #[inline(always)]
    fn ask(&mut self, place: usize, rule: &(impl Rule<P> + ?Sized)) {
        let barred = rule.bars(&self.node.with_memo(rule.memo(self.node))) & self.open;
        (self.on_cuts)(place, barred);
        self.open = self.open - barred;
    }
}

impl<P: Puzzle> RuleList<P> for () {
    const IS_EMPTY: bool = true;

    #[inline(always)]
    fn count(&self) -> usize {
        0
    }

    fn get(&self, _: usize) -> &'static dyn Rule<P> {
        unreachable!("an empty list")
    }

    #[inline(always)]
    fn ask(&self, _: usize, _: RuleSet, _: &mut impl Question<P>) {}
}

/// One rule.
impl<P: Puzzle, R: Rule<P>> RuleList<P> for &'static R {
    #[inline(always)]
    fn count(&self) -> usize {
        1
    }

    fn get(&self, _: usize) -> &'static dyn Rule<P> {
        *self
    }

    #[inline(always)]
    fn ask(&self, place: usize, on: RuleSet, question: &mut impl Question<P>) {
        if on.has(place) {
            question.ask(place, *self);
        }
    }
}

/// One list and then another.
impl<P: Puzzle, A: RuleList<P>, B: RuleList<P>> RuleList<P> for (A, B) {
    const IS_EMPTY: bool = A::IS_EMPTY && B::IS_EMPTY;

    #[inline(always)]
    fn count(&self) -> usize {
        self.0.count() + self.1.count()
    }

    fn get(&self, index: usize) -> &'static dyn Rule<P> {
        index.checked_sub(self.0.count()).map_or_else(|| self.0.get(index), |rest| self.1.get(rest))
    }

    #[inline(always)]
    fn ask(&self, first: usize, on: RuleSet, question: &mut impl Question<P>) {
        self.0.ask(first, on, question);
        self.1.ask(first + self.0.count(), on, question);
    }
}

/// Rules whose number or types are known only at run time. They are called through pointers.
pub type Dynamic<P> = &'static [&'static dyn Rule<P>];

impl<P: Puzzle> RuleList<P> for Dynamic<P> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }

    fn get(&self, index: usize) -> &'static dyn Rule<P> {
        self[index]
    }

    #[inline(always)]
    fn ask(&self, first: usize, on: RuleSet, question: &mut impl Question<P>) {
        for (place, &rule) in (first..).zip(*self).filter(|(place, _)| on.has(*place)) {
            question.ask(place, rule);
        }
    }
}
