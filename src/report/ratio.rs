//! Ratios of the nodes or times of two rule sets, on the instances that both of them ran.

use super::study::{Solve, solve_of};
use crate::statistics::{Interval, bootstrap_interval, mean, ratio_of_totals};

/// A solve quicker than this is too short to time, because reading the clock takes about a
/// microsecond.
pub const CLOCK_FLOOR_NS: f64 = 5000.0;

/// A way to measure what a solve cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Nodes,
    /// The nodes of all iterations but the last. Unlike the total, they do not depend on how early
    /// in the last iteration the solution is found.
    NodesBeforeLast,
    Time,
}

impl Measure {
    /// The solve's cost as nodes + 1 or in nanoseconds. It is at least 1, so that it has a
    /// logarithm.
    pub fn of(self, solve: &Solve) -> Option<f64> {
        match self {
            Self::Nodes => Some(solve.nodes? + 1.0),
            Self::NodesBeforeLast => Some(solve.nodes_before_last? as f64 + 1.0),
            // Estimates, and answers that were judged from a file, have no time.
            Self::Time
                if solve.margin.is_some() || solve.nodes.is_none() && solve.cpu_ns == 0.0 =>
            {
                None
            }
            Self::Time => Some(solve.cpu_ns.max(1.0)),
        }
    }

    /// Returns `None` if there are no solves, or if one of them lacks this measure.
    pub fn geometric_mean(self, solves: &[Solve]) -> Option<f64> {
        if solves.is_empty() {
            return None;
        }
        let mut log_sum = 0.0;
        for solve in solves {
            log_sum += self.of(solve)?.ln();
        }
        Some((log_sum / solves.len() as f64).exp())
    }
}

/// How a ratio relates to the true one. Solves that were cut off make it only a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RatioBound {
    Exact,
    AtLeast,
    AtMost,
    /// The ratio comes from estimated tree sizes, not from searches.
    Estimate,
}

impl RatioBound {
    /// The sign that is printed before the ratio.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "≥",
            Self::AtMost => "≤",
            Self::Estimate => "≈",
        }
    }

    /// The word that CSV files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "at-least",
            Self::AtMost => "at-most",
            Self::Estimate => "estimate",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// The geometric mean of the instances' ratios.
    pub value: f64,
    pub interval: Option<Interval>,
    /// The ratio of the two sets' total costs.
    pub total: Option<f64>,
    pub bound: RatioBound,
    /// Whether this is a ratio of times in which over a fifth of the instances were too short to
    /// time. Such a ratio is written to CSV files but not shown.
    pub is_too_quick: bool,
}

impl Ratio {
    /// Makes a ratio from the logarithms of the instances' ratios and the interval of their mean.
    pub fn of_logs(logs: &[f64], interval: Option<Interval>) -> Self {
        let interval = interval.map(|(low, high)| (low.exp(), high.exp()));
        Self {
            value: mean(logs).exp(),
            interval,
            total: None,
            bound: RatioBound::Exact,
            is_too_quick: false,
        }
    }

    /// A sound rule cannot enlarge a whole tree. So an estimated gain that falls short of 1 by less
    /// than its `error`, a logarithm, is sampling noise, and is given as 1.
    pub fn without_sampling_noise(self, error: f64) -> Self {
        if self.bound != RatioBound::Estimate || !(-error..0.0).contains(&self.value.ln()) {
            return self;
        }
        let interval = self.interval.map(|(low, high)| (low, high.max(1.0)));
        Self { value: 1.0, interval, ..self }
    }

    /// The confidence interval, or just the value at both ends if there is none.
    pub fn interval_or_value(&self) -> Interval {
        self.interval.unwrap_or((self.value, self.value))
    }

    /// Whether the whole interval is above `level`, and cut-off solves cannot change that.
    pub fn is_surely_above(&self, level: f64) -> bool {
        self.bound != RatioBound::AtMost && self.interval.is_some_and(|(low, _)| low > level)
    }

    /// Whether the interval includes 1, up to the errors of rounding.
    pub fn may_be_one(&self) -> bool {
        !self.is_surely_above(1.0 + 1e-9) && !self.is_surely_below(1.0 - 1e-9)
    }

    pub fn is_surely_below(&self, level: f64) -> bool {
        self.bound != RatioBound::AtLeast && self.interval.is_some_and(|(_, high)| high < level)
    }
}

/// The logarithm of a ratio on one independent unit: an instance, or a group of instances.
#[derive(Clone, Copy)]
pub struct Observation {
    pub unit: u32,
    pub log: f64,
}

/// Two sets' solves of one instance. Ratios divide the cost of the first by that of the second.
#[derive(Clone, Copy)]
pub struct SolvePair<'a> {
    pub numerator: &'a Solve,
    pub denominator: &'a Solve,
}

/// The solves of two sets, paired by instance.
pub struct Pairs<'a> {
    pub list: Vec<SolvePair<'a>>,
}

impl<'a> Pairs<'a> {
    /// `numerators` must be sorted by instance. It is searched for each of `denominators`, so the
    /// work depends mostly on the number of those.
    pub fn new(numerators: &'a [Solve], denominators: &'a [Solve]) -> Self {
        let mut list = Vec::new();
        for denominator in denominators {
            if let Some(numerator) = solve_of(numerators, denominator.instance) {
                list.push(SolvePair { numerator, denominator });
            }
        }
        Self { list }
    }

    /// Returns `None` if there are no pairs, or if both sets have unfinished solves.
    fn bound(&self) -> Option<RatioBound> {
        if self.list.first()?.numerator.margin.is_some() {
            return Some(RatioBound::Estimate);
        }
        let numerator_is_low = self.list.iter().any(|pair| pair.numerator.is_unfinished());
        let denominator_is_low = self.list.iter().any(|pair| pair.denominator.is_unfinished());
        match (numerator_is_low, denominator_is_low) {
            (false, false) => Some(RatioBound::Exact),
            (true, false) => Some(RatioBound::AtLeast),
            (false, true) => Some(RatioBound::AtMost),
            (true, true) => None,
        }
    }

    fn measure(&self, cost: Measure, interval: fn(&[f64]) -> Option<Interval>) -> Option<Ratio> {
        let bound = self.bound()?;
        let mut logs = Vec::with_capacity(self.list.len());
        let mut numerator_sum = 0.0;
        let mut denominator_sum = 0.0;
        // Node counts have 1 added for the sake of their logarithms. The sums leave it out.
        let added = if cost == Measure::Time { 0.0 } else { 1.0 };
        let mut too_quick = 0;
        let mut squared_margins = 0.0;
        for pair in &self.list {
            let numerator = cost.of(pair.numerator)?;
            let denominator = cost.of(pair.denominator)?;
            logs.push((numerator / denominator).ln());
            numerator_sum = numerator_sum + numerator - added;
            denominator_sum = denominator_sum + denominator - added;
            if cost == Measure::Time && numerator.min(denominator) < CLOCK_FLOOR_NS {
                too_quick += 1;
            }
            for solve in [pair.numerator, pair.denominator] {
                squared_margins += f64::from(solve.margin.unwrap_or(0.0)).powi(2);
            }
        }
        let ratio = Ratio {
            total: (denominator_sum > 0.0).then(|| numerator_sum / denominator_sum),
            bound,
            is_too_quick: 5 * too_quick > logs.len(),
            ..Ratio::of_logs(&logs, interval(&logs))
        };
        Some(ratio.without_sampling_noise(squared_margins.sqrt() / logs.len() as f64))
    }

    /// The logarithm of each instance's ratio in nodes.
    pub fn node_logs(&self) -> Vec<Observation> {
        let observe = |pair: &SolvePair| {
            let ratio = Measure::Nodes.of(pair.numerator)? / Measure::Nodes.of(pair.denominator)?;
            Some(Observation { unit: pair.numerator.instance, log: ratio.ln() })
        };
        self.list.iter().filter_map(observe).collect()
    }

    /// The ratio of the two sets' total times, with its interval.
    pub fn total_time_ratio(&self) -> Option<Ratio> {
        let bound = self.bound()?;
        let mut numerators = Vec::new();
        let mut denominators = Vec::new();
        let mut too_quick_ns = 0.0;
        for pair in &self.list {
            let numerator = Measure::Time.of(pair.numerator)?;
            let denominator = Measure::Time.of(pair.denominator)?;
            numerators.push(numerator);
            denominators.push(denominator);
            if numerator.min(denominator) < CLOCK_FLOOR_NS {
                too_quick_ns += denominator;
            }
        }
        let (value, interval) = ratio_of_totals(&numerators, &denominators);
        let is_too_quick = 5.0 * too_quick_ns > denominators.iter().sum();
        Some(Ratio { value, interval, total: Some(value), bound, is_too_quick })
    }

    /// The ratio without a confidence interval, which is the costly part to compute.
    pub fn ratio(&self, cost: Measure) -> Option<Ratio> {
        self.measure(cost, |_| None)
    }

    pub fn ratio_with_interval(&self, cost: Measure) -> Option<Ratio> {
        self.measure(cost, bootstrap_interval)
    }

    pub fn gain(&self) -> Gain {
        Gain {
            nodes: self.ratio_with_interval(Measure::Nodes),
            time: self.ratio_with_interval(Measure::Time),
        }
    }
}

/// By what factors one set beats another, in nodes and in time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gain {
    pub nodes: Option<Ratio>,
    pub time: Option<Ratio>,
}

impl Gain {
    /// The factor in nodes, or 0 if there is none, so that such a gain sorts below all others.
    pub fn node_factor(&self) -> f64 {
        self.nodes.map_or(0.0, |ratio| ratio.value)
    }

    /// The ratio in time, unless the solves are too short to time.
    pub fn timed(&self) -> Option<Ratio> {
        self.time.filter(|time| !time.is_too_quick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::results::Verdict::{self, Crashed, NodeLimit, Solved};
    use crate::report::study::Study;

    fn node_ratio(over: &[(u32, u64, Verdict)], under: &[(u32, u64, Verdict)]) -> Option<Ratio> {
        let rows = [("over", over), ("under", under)].into_iter().flat_map(|(set, rows)| {
            rows.iter()
                .map(move |&(instance, nodes, verdict)| (set, instance, 1, nodes, 1, verdict))
        });
        let family = &Study::made_up(rows).families[0];
        Pairs::new(family.solves("over"), family.solves("under"))
            .ratio_with_interval(Measure::Nodes)
    }

    #[test]
    fn only_instances_that_both_ran_count() {
        let over = [(0, 19, Solved), (1, 1000, NodeLimit), (2, 79, Solved)];
        let ratio = node_ratio(&over, &[(0, 9, Solved), (2, 9, Solved)]).unwrap();
        assert!((ratio.value - 4.0).abs() < 1e-9 && ratio.bound == RatioBound::Exact);
        assert_eq!(ratio.total, Some(98.0 / 18.0));
    }

    #[test]
    fn an_estimate_below_one_is_noise_only_within_its_margin() {
        let ratio = |nodes: f64, margin: f32| {
            let [over, under] = [nodes, 999.0].map(|nodes| [Solve::estimated(0, nodes, margin)]);
            Pairs::new(&over, &under).ratio(Measure::Nodes).unwrap().value
        };
        assert_eq!(ratio(969.0, 0.05), 1.0);
        assert!((ratio(969.0, 0.01) - 0.97).abs() < 1e-9);
        assert!((ratio(1029.0, 0.05) - 1.03).abs() < 1e-9);
    }

    #[test]
    fn unfinished_solves_make_a_bound_or_no_ratio() {
        let done = [(0, 9, Solved)];
        let cut = [(0, 99, NodeLimit)];
        let crash = [(0, 1, Crashed)];
        let bounds = [(cut, done), (done, cut), (done, crash), (cut, cut)]
            .map(|(over, under)| node_ratio(&over, &under).map(|ratio| ratio.bound.mark()));
        assert_eq!(bounds, [Some("≥"), Some("≤"), Some("≤"), None]);
    }
}
