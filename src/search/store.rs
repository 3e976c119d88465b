//! What stateful rules remember during one solve.

use std::any::Any;

use anyhow::anyhow;

use super::deferred;
use super::puzzle::Puzzle;
use super::rule_set::RuleSet;
use super::visits::Visits;

/// The memory that a rule keeps during one solve, over all its iterations. See
/// [`Rule::has_seen`](crate::Rule::has_seen).
pub struct Store<P: Puzzle> {
    /// The table of the rule `transposition`, whose memory the next solve reuses.
    pub(crate) visits: Visits<P::State>,
    /// The index of the rule that is being asked.
    pub(crate) rule: usize,
    stateful: RuleSet,
    /// The value of each rule that has one, by its index.
    values: Vec<Option<Box<dyn Any + Send>>>,
}

impl<P: Puzzle> Store<P> {
    pub(crate) fn new(stateful: RuleSet) -> Self {
        Self { visits: Visits::new(), rule: 0, stateful, values: Vec::new() }
    }

    /// The rule's own value, which starts as `T::default()` and is dropped when the solve ends. A rule
    /// has one value, so it must always name the same type.
    pub fn get<T: Default + Send + 'static>(&mut self) -> &mut T {
        if self.values.len() <= self.rule {
            self.values.resize_with(self.rule + 1, || None);
        }
        let slot = &mut self.values[self.rule];
        if !slot.as_ref().is_some_and(|value| value.is::<T>()) {
            if slot.is_some() || !self.stateful.has(self.rule) {
                deferred::report(anyhow!(
                    "a rule that uses a `Store` must declare `About::stateful`, and keep one type in it"
                ));
            }
            *slot = Some(Box::new(T::default()));
        }
        slot.as_mut().and_then(|value| value.downcast_mut()).expect("a value of this type")
    }

    #[inline(always)]
    pub(crate) fn is_stateful(&self) -> bool {
        self.stateful.has(self.rule)
    }

    pub(crate) fn drop_values(&mut self) {
        self.values.clear();
    }
}
