//! Counting nodes and cuts, and stopping at a limit.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock::thread_cpu_time;
use super::rule_set::RuleSet;
use super::{Answer, Outcome};

/// Nodes between two looks at the clock: a few milliseconds at most.
const NODES_BETWEEN_POLLS: u64 = 1 << 16;

#[derive(Clone, Copy, Default)]
pub struct Limits<'a> {
    pub nodes: Option<u64>,
    /// CPU time of the searching thread.
    pub time: Option<Duration>,
    pub cancel: Option<&'a AtomicBool>,
    /// Cancels a search that has had to wait for a table, for a caller that would time it again.
    pub cancel_after_set_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    NodeLimit,
    TimeLimit,
    Canceled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub nodes: u64,
    /// By the rule's place in its puzzle's list.
    pub cuts: [u64; RuleSet::CAPACITY],
}

pub struct Meter<'a> {
    pub tally: Tally,
    /// Up to this many nodes, no limit needs a look.
    checkpoint: u64,
    node_limit: u64,
    deadline: Option<Duration>,
    cancel: Option<&'a AtomicBool>,
    stop: Option<Stop>,
    nodes_before_last: u64,
    time_limit: Option<Duration>,
    set_up_tables: bool,
    cancel_after_set_up: bool,
}

impl<'a> Meter<'a> {
    pub fn new(limits: Limits<'a>) -> Self {
        let node_limit = limits.nodes.unwrap_or(u64::MAX);
        let mut meter = Self {
            tally: Tally::default(),
            checkpoint: node_limit.min(NODES_BETWEEN_POLLS),
            node_limit,
            deadline: None,
            cancel: limits.cancel,
            stop: None,
            nodes_before_last: 0,
            time_limit: limits.time,
            set_up_tables: false,
            cancel_after_set_up: limits.cancel_after_set_up,
        };
        meter.start_clock();
        meter
    }

    fn start_clock(&mut self) {
        self.deadline = self.time_limit.map(|limit| thread_cpu_time().saturating_add(limit));
    }

    /// Records a wait for a table, which the time limit does not count.
    pub fn note_table_set_up(&mut self) {
        self.set_up_tables = true;
        if self.cancel_after_set_up {
            (self.stop, self.checkpoint) = (Some(Stop::Canceled), 0);
        }
        self.start_clock();
    }

    pub fn begin_iteration(&mut self) {
        self.nodes_before_last = self.tally.nodes;
    }

    /// Counts the next node, or stops the search and returns false.
    #[inline(always)]
    pub fn count_node(&mut self) -> bool {
        self.try_count_nodes(1) || {
            self.stop.get_or_insert(Stop::NodeLimit);
            false
        }
    }

    /// Counts all of these nodes or none. After a refusal, counting them one at a time finds
    /// the node at which the search must stop.
    #[inline(always)]
    pub fn try_count_nodes(&mut self, count: u64) -> bool {
        let nodes = self.tally.nodes + count;
        let allowed = nodes <= self.checkpoint || self.poll(nodes);
        if allowed {
            self.tally.nodes = nodes;
        }
        allowed
    }

    #[cold]
    fn poll(&mut self, nodes: u64) -> bool {
        if self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            self.stop = Some(Stop::Canceled);
        } else if self.deadline.is_some_and(|deadline| thread_cpu_time() >= deadline) {
            self.stop = Some(Stop::TimeLimit);
        }
        if self.stop.is_some() {
            self.checkpoint = 0;
            return false;
        }
        self.checkpoint = self.node_limit.min(nodes.saturating_add(NODES_BETWEEN_POLLS));
        nodes <= self.node_limit
    }

    #[inline(always)]
    pub fn count_cuts(&mut self, rule: usize, count: u32) {
        self.tally.cuts[rule] += u64::from(count);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    pub fn finish(self, outcome: Outcome) -> Answer {
        let Self { tally, nodes_before_last, set_up_tables, .. } = self;
        Answer { outcome, tally, nodes_before_last, set_up_tables }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_will_be_timed_again_ends_with_its_table_set_up() {
        for cancel_after_set_up in [false, true] {
            let mut meter = Meter::new(Limits { cancel_after_set_up, ..Limits::default() });
            meter.note_table_set_up();
            assert_eq!(meter.count_node(), !cancel_after_set_up);
        }
    }
}
