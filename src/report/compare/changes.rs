//! Compares the old and the new solve of each instance under one rule set: how the answer changed,
//! and by what ratio the nodes and the time changed.

use std::collections::BTreeMap;

use crate::records::results::Verdict;
use crate::report::ratio::{Ratio, RatioBound};
use crate::report::study::{Family, Solve, solve_of};
use crate::statistics::student_interval;

/// Fixed costs hide a slowdown in quick solves, so solves at least this long are also tested on
/// their own.
const LONG_NS: f64 = 1e5;

/// The solves of one instance and set in both runs.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub id: &'a str,
    pub set: &'a str,
    pub old: &'a Solve,
    pub new: &'a Solve,
    pub old_solution: &'a str,
    pub new_solution: &'a str,
}

/// The nodes or the time of a solve in both runs.
#[derive(Clone, Copy)]
pub struct Costs {
    pub old: f64,
    pub new: f64,
}

/// How an answer changed. The variants are ordered from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The solve now gives a wrong answer or crashes.
    Broken,
    /// The solve had an answer, and is now cut off at a limit that it used to stay within.
    Lost,
    /// Both answers passed the checks, but they differ more than the set's guarantee allows.
    Different,
    Harmless,
    /// The solve gave a wrong answer or crashed, and now gives a correct answer.
    Fixed,
}

impl Change {
    pub fn is_regression(self) -> bool {
        self <= Self::Different
    }
}

/// Pairs the solves of one set that both runs have. `old_indices` maps the index of each instance
/// in the new run to its index in the old one.
pub fn pairs<'a>(
    old: &'a Family,
    new: &'a Family,
    old_indices: &[Option<u32>],
    set: &'a str,
) -> Vec<Pair<'a>> {
    let old_solves = old.solves(set);
    let mut pairs = Vec::new();
    for new_solve in new.solves(set) {
        if let Some(instance) = old_indices[new_solve.instance as usize]
            && let Some(old_solve) = solve_of(old_solves, instance)
        {
            pairs.push(Pair {
                id: &new.ids[new_solve.instance as usize],
                set,
                old: old_solve,
                new: new_solve,
                old_solution: old.solution(old_solve),
                new_solution: new.solution(new_solve),
            });
        }
    }
    pairs
}

impl Pair<'_> {
    /// Returns `None` if the answer is unchanged. `keeps_moves` tells whether the set promises the
    /// same moves, and not only a solution of the same length.
    pub fn change(&self, keeps_moves: bool) -> Option<Change> {
        let Self { old, new, old_solution, new_solution, .. } = *self;
        let was_bad = old.wrong || old.verdict.is_crash();
        let is_bad = new.wrong || new.verdict.is_crash();
        if old.verdict == new.verdict && old_solution == new_solution && was_bad == is_bad {
            return None;
        }
        if was_bad {
            let is_fixed = !is_bad && new.verdict.is_answer();
            return Some(if is_fixed { Change::Fixed } else { Change::Harmless });
        }
        if is_bad {
            return Some(Change::Broken);
        }
        if old.verdict.is_cut_off() {
            return Some(Change::Harmless);
        }
        let length = |moves: &str| moves.split_whitespace().count();
        Some(match new.verdict {
            Verdict::NodeLimit if new.nodes >= old.nodes => Change::Lost,
            Verdict::LengthLimit | Verdict::MemoryLimit | Verdict::WidthLimit
                if old.verdict == Verdict::Solved =>
            {
                Change::Lost
            }
            // Noise can push a solve over a time limit, so that is left to the test of times.
            verdict if verdict.is_cut_off() => Change::Harmless,
            verdict if verdict != old.verdict => Change::Different,
            _ if keeps_moves || length(old_solution) != length(new_solution) => Change::Different,
            _ => Change::Harmless,
        })
    }

    /// Returns the costs, unless an unfinished solve hides which of them is really higher.
    fn if_comparable(&self, costs: Costs) -> Option<Costs> {
        let is_comparable = match (self.old.is_unfinished(), self.new.is_unfinished()) {
            (false, false) => true,
            (true, false) => costs.old >= costs.new,
            (false, true) => costs.new >= costs.old,
            // Two solves that stopped at the same node limit did the same amount of work.
            (true, true) => {
                self.old.verdict == Verdict::NodeLimit
                    && self.new.verdict == Verdict::NodeLimit
                    && self.old.nodes == self.new.nodes
            }
        };
        is_comparable.then_some(costs)
    }

    /// The nodes + 1, so that they have a logarithm.
    pub fn nodes(&self) -> Option<Costs> {
        self.if_comparable(Costs { old: self.old.nodes? + 1.0, new: self.new.nodes? + 1.0 })
    }

    /// The times of the quickest repeats, because noise only ever adds time.
    pub fn times(&self) -> Option<Costs> {
        let time = |solve: &Solve| f64::from(solve.quickest_ns).max(1.0);
        self.if_comparable(Costs { old: time(self.old), new: time(self.new) })
    }

    /// The times, if their geometric mean is long. Going by one run's time would bias the ratio.
    pub fn long_times(&self) -> Option<Costs> {
        self.times().filter(|times| times.old * times.new >= LONG_NS * LONG_NS)
    }
}

/// The new cost divided by the old. If `tests` is given, the ratio gets an interval that is wide
/// enough for that many tests together.
pub fn ratio<'a>(
    pairs: &[Pair<'a>],
    costs: fn(&Pair<'a>) -> Option<Costs>,
    tests: Option<usize>,
) -> Option<Ratio> {
    let mut by_instance = BTreeMap::new();
    let mut totals = Costs { old: 0.0, new: 0.0 };
    let mut old_is_too_low = false;
    let mut new_is_too_low = false;
    for pair in pairs {
        let Some(Costs { old, new }) = costs(pair) else { continue };
        let (log_sum, count) = by_instance.entry(pair.new.instance).or_insert((0.0, 0.0));
        *log_sum += (new / old).ln();
        *count += 1.0;
        totals.old += old;
        totals.new += new;
        old_is_too_low |= pair.old.is_unfinished() && !pair.new.is_unfinished();
        new_is_too_low |= pair.new.is_unfinished() && !pair.old.is_unfinished();
    }
    if by_instance.is_empty() {
        return None;
    }
    let bound = match (old_is_too_low, new_is_too_low) {
        (true, false) => RatioBound::AtMost,
        (false, true) => RatioBound::AtLeast,
        _ => RatioBound::Exact,
    };
    // The solves of one instance run together, so their noise is correlated. Their mean counts as
    // one observation.
    let logs: Vec<f64> =
        by_instance.into_values().map(|(log_sum, count)| log_sum / count).collect();
    let interval = tests.and_then(|tests| student_interval(&logs, tests));
    Some(Ratio { total: Some(totals.new / totals.old), bound, ..Ratio::of_logs(&logs, interval) })
}
