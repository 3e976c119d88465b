//! Sums up the changes between two runs for each rule set, and decides whether they are a
//! regression.

use anyhow::Result;

use super::changes::{self, Change, Pair};
use super::setting;
use crate::report::ratio::Ratio;
use crate::report::study::{Family, Study};
use crate::search::Guarantee;

/// By what fraction the nodes and the time may grow before that counts as a regression.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub nodes: f64,
    pub time: f64,
}

/// The changes in one set, or in all sets of a puzzle together.
pub struct SetChanges<'a> {
    pub family: &'a Family,
    /// `None` stands for all sets together.
    pub set: Option<&'a str>,
    pub pairs: Vec<Pair<'a>>,
    /// The pairs whose answer changed.
    pub answers: Vec<(Change, Pair<'a>)>,
    pub nodes: Option<Ratio>,
    pub time: Option<Ratio>,
    /// The ratio of times on the long solves alone.
    pub long_time: Option<Ratio>,
}

impl<'a> SetChanges<'a> {
    fn new(family: &'a Family, set: Option<&'a str>, pairs: Vec<Pair<'a>>, tests: usize) -> Self {
        Self {
            nodes: changes::ratio(&pairs, Pair::nodes, None),
            time: changes::ratio(&pairs, Pair::times, Some(tests)),
            long_time: changes::ratio(&pairs, Pair::long_times, Some(tests)),
            answers: Vec::new(),
            family,
            set,
            pairs,
        }
    }

    pub fn has_bad_answers(&self) -> bool {
        self.answers.iter().any(|(change, _)| change.is_regression())
    }

    /// Whether the mean or the total of a set's nodes grew beyond the threshold. Node counts have
    /// no noise, so this needs no interval.
    pub fn has_more_nodes(&self, thresholds: Thresholds) -> bool {
        let growth = self.nodes.map_or(1.0, |ratio| ratio.value.max(ratio.total.unwrap_or(1.0)));
        self.set.is_some() && growth > 1.0 + thresholds.nodes + 1e-12
    }

    /// The ratio of times whose whole interval lies beyond the threshold, if there is one.
    pub fn slowdown(&self, thresholds: Thresholds) -> Option<Ratio> {
        let is_beyond =
            |ratio: &Ratio| ratio.interval.is_some_and(|(low, _)| low > 1.0 + thresholds.time);
        self.time.filter(is_beyond).or(self.long_time.filter(is_beyond))
    }

    pub fn is_regression(&self, thresholds: Thresholds) -> bool {
        self.has_bad_answers()
            || self.has_more_nodes(thresholds)
            || self.slowdown(thresholds).is_some()
    }
}

/// Whether a set promises the same moves in every run, and not only the same length. That is
/// assumed of a set that `run.json` does not describe.
fn keeps_moves(family: &Family, set: &str) -> bool {
    if family.is_program(set) {
        return false;
    }
    let Some(entry) = family.entry(set) else { return true };
    let may_change_moves = family.planned_rules().iter().any(|rule| {
        rule.guarantee == Guarantee::SameLength.name() && entry.rules.contains(&rule.name)
    });
    !(entry.solver || entry.stores_positions || entry.any_length || may_change_moves)
}

pub fn outcomes<'a>([old, new]: [&'a Study; 2]) -> Result<Vec<SetChanges<'a>>> {
    // Times are tested on all solves and on the long ones, for each set and each whole puzzle.
    let tests = new.families.iter().map(|family| 2 * (family.sets.len() + 1)).sum();
    let mut outcomes = Vec::new();
    for family in &new.families {
        let Some(earlier) = old.families.iter().find(|other| other.name() == family.name()) else {
            continue;
        };
        setting::check_same_goal(earlier, family)?;
        let old_indices: Vec<_> =
            family.ids.iter().map(|id| Some(earlier.ids.get_index_of(id)? as u32)).collect();
        let first = outcomes.len();
        for set in family.set_names() {
            let pairs = changes::pairs(earlier, family, &old_indices, set);
            if pairs.is_empty() {
                continue;
            }
            let mut outcome = SetChanges::new(family, Some(set), pairs, tests);
            // Looking up the guarantee is slow among thousands of sets, and seldom needed.
            if outcome.pairs.iter().any(|pair| pair.change(true).is_some()) {
                let keeps_moves = keeps_moves(earlier, set) && keeps_moves(family, set);
                for pair in &outcome.pairs {
                    if let Some(change) = pair.change(keeps_moves) {
                        outcome.answers.push((change, *pair));
                    }
                }
            }
            outcomes.push(outcome);
        }
        // With few instances, a slowdown may be significant only for all sets together.
        if outcomes.len() > first + 1 {
            let pairs =
                outcomes[first..].iter().flat_map(|outcome: &SetChanges| &outcome.pairs).copied();
            outcomes.push(SetChanges::new(family, None, pairs.collect(), tests));
        }
    }
    Ok(outcomes)
}
