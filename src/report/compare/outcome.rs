//! What became of each set, and whether that is a regression.

use anyhow::Result;

use super::changes::{self, Change, Pair};
use super::setting;
use crate::report::ratio::Ratio;
use crate::report::study::{Family, Study};

/// The growth, as a fraction, beyond which a cost has regressed.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub nodes: f64,
    pub time: f64,
}

/// What became of one set, or of all the sets of a puzzle together.
pub struct Outcome<'a> {
    pub family: &'a Family,
    pub set: Option<&'a str>,
    pub pairs: Vec<Pair<'a>>,
    pub answers: Vec<(Change, Pair<'a>)>,
    pub nodes: Option<Ratio>,
    pub time: Option<Ratio>,
    pub long_time: Option<Ratio>,
}

impl<'a> Outcome<'a> {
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

    /// Counts are exact, so they need no interval. The mean or the total may show the growth.
    pub fn has_more_nodes(&self, thresholds: Thresholds) -> bool {
        let growth = self.nodes.map_or(1.0, |ratio| ratio.value.max(ratio.total.unwrap_or(1.0)));
        self.set.is_some() && growth > 1.0 + thresholds.nodes + 1e-12
    }

    /// The ratio whose whole interval lies beyond the threshold, if there is one.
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

/// Whether a set promises the same moves. One that `run.json` does not describe is held to that.
fn keeps_moves(family: &Family, set: &str) -> bool {
    let may_differ = family.plan.as_ref().is_some_and(|plan| {
        let mut loose = plan.rules.iter().filter(|rule| rule.guarantee == "same length");
        let entry = plan.sets.iter().find(|entry| entry.name == set);
        entry
            .is_some_and(|entry| entry.solver || loose.any(|rule| entry.rules.contains(&rule.name)))
    });
    !may_differ && !family.is_program(set)
}

pub fn outcomes<'a>([old, new]: [&'a Study; 2]) -> Result<Vec<Outcome<'a>>> {
    // Two tests of time for each set, and two for each puzzle as a whole.
    let tests = new.families.iter().map(|family| 2 * (family.sets.len() + 1)).sum();
    let mut outcomes = Vec::new();
    for family in &new.families {
        let Some(earlier) = old.families.iter().find(|other| other.name() == family.name()) else {
            continue;
        };
        setting::check_same_goal(earlier, family)?;
        let places: Vec<_> =
            family.ids.iter().map(|id| Some(earlier.ids.get_index_of(id)? as u32)).collect();
        let first = outcomes.len();
        for set in family.set_names() {
            let mut outcome = Outcome::new(
                family,
                Some(set),
                changes::pairs(earlier, family, &places, set),
                tests,
            );
            if outcome.pairs.iter().any(|pair| pair.change(true).is_some()) {
                let keeps_moves = keeps_moves(earlier, set) && keeps_moves(family, set);
                let changed = outcome
                    .pairs
                    .iter()
                    .filter_map(|pair| Some((pair.change(keeps_moves)?, *pair)));
                outcome.answers = changed.collect();
            }
            outcomes.extend((!outcome.pairs.is_empty()).then_some(outcome));
        }
        // With few instances no single set is sure to have slowed, but all together may be.
        if outcomes.len() > first + 1 {
            let pairs =
                outcomes[first..].iter().flat_map(|outcome: &Outcome| &outcome.pairs).copied();
            outcomes.push(Outcome::new(family, None, pairs.collect(), tests));
        }
    }
    Ok(outcomes)
}
