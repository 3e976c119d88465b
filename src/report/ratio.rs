//! Comparing two sets on the instances that both ran.

use super::statistics::{mean, mean_interval};
use super::study::Solve;

/// What cut-off solves make of a ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

/// A paired geometric mean.
pub struct Ratio {
    logs: Vec<f64>,
    pub bound: Bound,
}

impl Ratio {
    pub fn value(&self) -> f64 {
        mean(&self.logs).exp()
    }

    /// The 95% bootstrap interval over instances.
    pub fn interval(&self) -> Option<(f64, f64)> {
        mean_interval(&self.logs).map(|(low, high)| (low.exp(), high.exp()))
    }
}

/// One set's cost over another's. There is no ratio if both had solves cut off.
#[derive(Default)]
pub struct Comparison {
    /// Of nodes + 1.
    pub nodes: Option<Ratio>,
    pub time: Option<Ratio>,
}

impl Comparison {
    /// Both must be sorted by instance.
    pub fn new(over: &[Solve], under: &[Solve]) -> Self {
        let partner = |solve: &Solve| {
            under.binary_search_by_key(&solve.instance, |other| other.instance).ok()
        };
        let pairs: Vec<(&Solve, &Solve)> =
            over.iter().filter_map(|solve| Some((solve, &under[partner(solve)?]))).collect();
        let over_cut_off = pairs.iter().any(|pair| pair.0.verdict.is_cut_off());
        let under_cut_off = pairs.iter().any(|pair| pair.1.verdict.is_cut_off());
        let bound = match (over_cut_off, under_cut_off) {
            (false, false) => Bound::Exact,
            (true, false) => Bound::AtLeast,
            (false, true) => Bound::AtMost,
            (true, true) => return Self::default(),
        };
        let ratio = |cost: fn(&Solve) -> Option<f64>| {
            let logs = pairs.iter().map(|&(over, under)| Some((cost(over)? / cost(under)?).ln()));
            logs.collect::<Option<Vec<f64>>>()
                .filter(|logs| !logs.is_empty())
                .map(|logs| Ratio { logs, bound })
        };
        Self {
            nodes: ratio(|solve| Some(solve.nodes? as f64 + 1.0)),
            time: ratio(|solve| Some(solve.cpu_ns.max(1.0))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::results::Verdict::{self, NodeLimit, Solved};

    fn solves(rows: &[(u32, u64, Verdict)]) -> Vec<Solve> {
        let solve = |&(instance, nodes, verdict): &(u32, u64, Verdict)| Solve {
            instance,
            verdict,
            wrong: false,
            spread: 1.0,
            nodes: Some(nodes),
            cpu_ns: 1.0,
        };
        rows.iter().map(solve).collect()
    }

    #[test]
    fn only_instances_that_both_ran_count() {
        let over = solves(&[(0, 19, Solved), (1, 1000, NodeLimit), (2, 79, Solved)]);
        let ratio =
            Comparison::new(&over, &solves(&[(0, 9, Solved), (2, 9, Solved)])).nodes.unwrap();
        assert!((ratio.value() - 4.0).abs() < 1e-9 && ratio.bound == Bound::Exact);
    }

    #[test]
    fn cut_off_solves_make_a_bound_or_no_ratio() {
        let (done, cut) = (solves(&[(0, 9, Solved)]), solves(&[(0, 99, NodeLimit)]));
        let bound = |over, under| Comparison::new(over, under).nodes.map(|ratio| ratio.bound);
        assert_eq!(
            [bound(&cut, &done), bound(&done, &cut), bound(&cut, &cut)],
            [Some(Bound::AtLeast), Some(Bound::AtMost), None]
        );
    }
}
