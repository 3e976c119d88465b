//! Counts the nodes and cuts of a search, stops it at a node limit or time limit, and holds its
//! result.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock::{thread_cpu_time, waits};
use super::deferred;
use super::moves::Move;
use super::rule_set::RuleSet;

/// The number of nodes between two checks of the clock. They take a few milliseconds at most.
const NODES_BETWEEN_POLLS: u64 = 1 << 16;
/// The same for a search with a batched rule, which may take a thousand times as long for a node.
const SLOW_NODES_BETWEEN_POLLS: u64 = 1 << 8;

/// The conditions under which a search gives up.
#[derive(Clone, Copy, Default)]
pub struct Limits<'a> {
    pub nodes: Option<u64>,
    /// The limit on the CPU time of the searching thread.
    pub time: Option<Duration>,
    /// The length of the longest iteration to run. A search that finds nothing within it is stopped
    /// and has no answer. This differs from a query's `limit`, where the answer is then "no
    /// solution".
    pub length: Option<u32>,
    pub cancel: Option<&'a AtomicBool>,
    /// Whether to cancel a search that has waited for a table. A caller sets this if it would
    /// repeat such a search anyway, to get a valid time.
    pub cancel_after_set_up: bool,
}

/// The reason why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    NodeLimit,
    TimeLimit,
    /// No solution has this many moves or fewer, and the search does not look for longer ones.
    LengthLimit(u32),
    /// The positions that the search stores would not fit into its budget.
    MemoryLimit,
    /// A beam search has no node left to expand, but has dropped some.
    WidthLimit,
    Canceled,
}

impl Display for Stop {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::NodeLimit => formatter.write_str("the search reached the node limit"),
            Self::TimeLimit => formatter.write_str("the search reached the time limit"),
            Self::LengthLimit(moves) => {
                write!(formatter, "the search ends at {moves} moves, and found no solution so far")
            }
            Self::MemoryLimit => formatter
                .write_str("the positions that the search stores do not fit; raise --memory"),
            Self::WidthLimit => {
                formatter.write_str("the beam has lost every solution; raise the setting `width`")
            }
            Self::Canceled => formatter.write_str("the search was canceled"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub nodes: u64,
    /// The positions whose moves were tried, the start included.
    pub expanded: u64,
    /// The cuts of each rule, by its index in the puzzle's list.
    pub cuts: [u64; RuleSet::CAPACITY],
}

impl Tally {
    pub const ZERO: Self = Self { nodes: 0, expanded: 0, cuts: [0; RuleSet::CAPACITY] };
}

/// Counts a search's nodes, and stops it at a limit. See [`Solver`](crate::Solver).
pub struct Meter<'a> {
    pub(crate) tally: Tally,
    /// The limits need not be checked until the node count exceeds this.
    next_poll: u64,
    nodes_between_polls: u64,
    node_limit: u64,
    stored: u64,
    deadline: Option<Duration>,
    cancel: Option<&'a AtomicBool>,
    stop: Option<Stop>,
    /// The node count at the start of the current iteration.
    nodes_before_last: u64,
    time_limit: Option<Duration>,
    /// The thread's count of waits for tables, as of the last check.
    waits: u64,
    set_up_tables: bool,
    cancel_after_set_up: bool,
}

impl<'a> Meter<'a> {
    #[inline]
    pub(crate) fn new(limits: Limits<'a>) -> Self {
        let node_limit = limits.nodes.unwrap_or(u64::MAX);
        let mut meter = Self {
            tally: Tally::ZERO,
            next_poll: node_limit.min(NODES_BETWEEN_POLLS),
            nodes_between_polls: NODES_BETWEEN_POLLS,
            node_limit,
            stored: 0,
            deadline: None,
            cancel: limits.cancel,
            stop: None,
            nodes_before_last: 0,
            time_limit: limits.time,
            waits: waits(),
            set_up_tables: false,
            cancel_after_set_up: limits.cancel_after_set_up,
        };
        meter.start_clock();
        meter
    }

    /// Prepares for a search whose nodes take long, so that it still stops soon after a limit.
    pub(crate) fn poll_often(&mut self) {
        self.nodes_between_polls = SLOW_NODES_BETWEEN_POLLS;
        self.next_poll = 0;
    }

    fn start_clock(&mut self) {
        self.deadline = self.time_limit.map(|limit| thread_cpu_time().saturating_add(limit));
    }

    /// Restarts the time limit if the search has waited for a table since the last check.
    fn check_for_table_waits(&mut self) {
        let waits = waits();
        if waits == self.waits {
            return;
        }
        self.waits = waits;
        self.set_up_tables = true;
        if self.cancel_after_set_up {
            self.stop = Some(Stop::Canceled);
            self.next_poll = 0;
        }
        self.start_clock();
    }

    /// Marks the start of an iteration. The result column `nodes_before_last` is the node count at
    /// the last such call.
    pub fn begin_iteration(&mut self) {
        self.nodes_before_last = self.tally.nodes;
    }

    /// Counts a position whose moves are tried, for the result column `expanded`.
    #[inline(always)]
    pub fn count_expanded(&mut self) {
        self.tally.expanded += 1;
    }

    /// Notes how many positions the search holds now. The result column `stored` is the most.
    #[inline(always)]
    pub fn note_stored(&mut self, positions: usize) {
        self.stored = self.stored.max(positions as u64);
    }

    /// Counts one node. Returns false if the search must stop, because it has reached a limit or
    /// was canceled.
    #[inline(always)]
    pub fn count_node(&mut self) -> bool {
        self.count_nodes(1)
    }

    /// Counts several nodes, and returns false if the search must stop. If the node limit stops it,
    /// the count is set to exactly that limit.
    #[inline(always)]
    pub(crate) fn count_nodes(&mut self, count: u64) -> bool {
        self.try_count_nodes(count) || {
            if *self.stop.get_or_insert(Stop::NodeLimit) == Stop::NodeLimit {
                self.tally.nodes = self.node_limit;
            }
            false
        }
    }

    /// Counts all of these nodes, or counts none and returns false. The caller can then count them
    /// one at a time to find the node at which the search must stop.
    #[inline(always)]
    pub(crate) fn try_count_nodes(&mut self, count: u64) -> bool {
        let nodes = self.tally.nodes + count;
        let allowed = nodes <= self.next_poll || self.poll(nodes);
        if allowed {
            self.tally.nodes = nodes;
        }
        allowed
    }

    /// Checks every limit, and returns whether the count may rise to `nodes`.
    #[cold]
    fn poll(&mut self, nodes: u64) -> bool {
        self.check_for_table_waits();
        if deferred::has_error() || self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
        {
            self.stop = Some(Stop::Canceled);
        } else if self.deadline.is_some_and(|deadline| thread_cpu_time() >= deadline) {
            self.stop = Some(Stop::TimeLimit);
        }
        if self.stop.is_some() {
            self.next_poll = 0;
            return false;
        }
        self.next_poll = self.node_limit.min(nodes.saturating_add(self.nodes_between_polls));
        nodes <= self.node_limit
    }

    #[inline(always)]
    pub(crate) fn count_cuts(&mut self, rule: usize, count: u32) {
        self.tally.cuts[rule] += u64::from(count);
    }

    pub(crate) fn stop(&self) -> Option<Stop> {
        self.stop
    }

    #[inline]
    pub(crate) fn finish(self, outcome: Outcome) -> Answer {
        let set_up_tables = self.set_up_tables || self.waits != waits();
        Answer {
            outcome,
            tally: self.tally,
            nodes_before_last: self.nodes_before_last,
            stored: self.stored,
            set_up_tables,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Solved(Vec<Move>),
    NoSolution,
    Stopped(Stop),
}

impl Outcome {
    pub fn solution(&self) -> Option<&[Move]> {
        match self {
            Self::Solved(moves) => Some(moves),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub outcome: Outcome,
    pub tally: Tally,
    /// The nodes of all iterations but the last. Unlike the total, this does not depend on where
    /// in the last iteration the solution happens to lie.
    pub nodes_before_last: u64,
    /// The most positions held at once, or 0 if a solver does not say. IDA* holds its path.
    pub stored: u64,
    /// Whether the search waited for a table, which makes its measured time meaningless.
    pub set_up_tables: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_will_be_timed_again_ends_with_its_table_set_up() {
        for cancel_after_set_up in [false, true] {
            let mut meter = Meter::new(Limits { cancel_after_set_up, ..Limits::default() });
            crate::search::clock::note_wait();
            assert_eq!(meter.try_count_nodes(NODES_BETWEEN_POLLS + 1), !cancel_after_set_up);
            assert!(meter.finish(Outcome::NoSolution).set_up_tables);
        }
    }
}
