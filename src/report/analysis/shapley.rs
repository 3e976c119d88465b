//! Divides the gain of all rules together among the single rules, by their Shapley values.
//!
//! A rule's Shapley value is its gain when it is switched on, averaged over the orders in which the
//! rules can be switched on. It is computed exactly if the run has every subset of the rules, which
//! also shows which pairs of rules overlap. Otherwise it is estimated from random orders.
//!
//! The value of a set is the logarithm of its gain over `none`. The rules' factors therefore
//! multiply to the gain of all of them together.

use std::collections::BTreeMap;

use super::sets::SetCatalog;
use crate::records::manifest::Orders;
use crate::report::ratio::{Gain, Measure, Pairs, Ratio, SolvePair};
use crate::report::study::{Family, Solve, solve_of};
use crate::search::RuleSet;
use crate::sorting;
use crate::statistics::{bootstrap_interval, mean};

pub struct Shapley<'a> {
    /// The rules that are switched on and off.
    pub rules: Vec<&'a str>,
    /// Rules that gave wrong answers. Sets that contain one are left out.
    pub wrong_rules: Vec<&'a str>,
    /// The set that has none of `rules`, only the rules that are always on.
    pub baseline: &'a str,
    /// One solve of each instance that every set finished. If it is empty, so is `factors`.
    pub counted: Vec<&'a Solve>,
    /// The Shapley factor of each of `rules`.
    pub factors: Vec<Gain>,
    /// For each of `rules`, the logarithm of its factor in nodes on each independent unit.
    pub node_logs: Vec<Vec<f64>>,
    /// For each two of `rules`, their joint gain in nodes divided by the product of their separate
    /// gains. It is empty for a run of random orders.
    pub overlaps: Vec<Vec<f64>>,
}

/// Two rules and their entry in [`Shapley::overlaps`].
#[derive(Clone, Copy)]
pub struct Overlap<'a> {
    pub first: &'a str,
    pub second: &'a str,
    pub factor: f64,
}

/// The logarithms of a cost or a gain, in nodes and in time.
#[derive(Clone, Copy, Default)]
struct Logs {
    nodes: f64,
    time: f64,
}

/// Each rule's mean gain over one block of random orders, on one instance.
type BlockGains = Vec<Logs>;

/// For each size of subset, the probability that exactly one given subset of that size comes before
/// a player in a random order of `players`.
fn weights(players: usize) -> Vec<f64> {
    let factorial = |count: usize| (1..=count).map(|factor| factor as f64).product::<f64>();
    let weight = |size| factorial(size) * factorial(players - 1 - size) / factorial(players);
    (0..players).map(weight).collect()
}

impl<'a> Shapley<'a> {
    /// Returns `None` unless the run has random orders, or every subset of at least two rules.
    pub fn new(family: &'a Family, sets: &SetCatalog<'a>) -> Option<Self> {
        match family.plan.as_ref().and_then(|plan| plan.orders.as_ref()) {
            Some(orders) => Self::of_orders(family, sets, orders),
            None => Self::of_subsets(family, sets),
        }
    }

    fn of_orders(family: &'a Family, sets: &SetCatalog<'a>, orders: &Orders) -> Option<Self> {
        let kept = sets.set_of(orders.kept.iter().map(String::as_str))?;
        let varied = sets.set_of(orders.blocks.first()?.first()?.split(' '))?;
        let baseline = sets.name_of(kept)?;
        let full_set = sets.name_of(kept.union(varied))?;

        // Group the instances by the blocks of orders that they ran in full.
        let mut groups = BTreeMap::<Vec<usize>, Vec<Vec<BlockGains>>>::new();
        let mut counted = Vec::new();
        for solve in family.solves(full_set) {
            let mut block_numbers = Vec::new();
            let mut instance_gains = Vec::new();
            for (number, block) in orders.blocks.iter().enumerate() {
                if let Some(gains) = block_gains(family, sets, kept, block, solve.instance) {
                    block_numbers.push(number);
                    instance_gains.push(gains);
                }
            }
            if !instance_gains.is_empty() {
                groups.entry(block_numbers).or_default().push(instance_gains);
                counted.push(solve);
            }
        }
        // Instances that use the same random orders are correlated, so the bootstrap resamples
        // whole groups. With only one group it resamples instances, and with one instance, blocks.
        let units: Vec<Vec<BlockGains>> = match (groups.len(), counted.len()) {
            (1, 1) => groups.into_values().flatten().flatten().map(|block| vec![block]).collect(),
            (1, _) => groups.into_values().flatten().collect(),
            _ => groups.into_values().map(|instances| instances.concat()).collect(),
        };
        let mut factors = Vec::new();
        let mut node_logs = Vec::new();
        if !counted.is_empty() {
            for rule in varied.iter() {
                let nodes = logs_from_orders(&units, rule, |logs| logs.nodes);
                let times = logs_from_orders(&units, rule, |logs| logs.time);
                factors.push(gain_of_logs(&counted, &nodes, &times));
                node_logs.push(nodes);
            }
        }
        let rules = varied.iter().map(|rule| sets.rules[rule]).collect();
        Some(Self {
            rules,
            wrong_rules: Vec::new(),
            baseline,
            counted,
            factors,
            node_logs,
            overlaps: Vec::new(),
        })
    }

    fn of_subsets(family: &'a Family, sets: &SetCatalog<'a>) -> Option<Self> {
        let kept = sets.iter().map(|(_, rules)| rules).reduce(RuleSet::common)?;
        let varied = varied_rules(family, sets, kept)?;
        let name = |rules: RuleSet| sets.name_of(rules.union(kept));
        if varied.len() > RuleSet::MOST_VARIED
            || varied.subsets().any(|subset| name(subset).is_none())
        {
            return None;
        }
        let solves = |rules| family.solves(name(rules).unwrap_or_default());

        let mut correct = RuleSet::NONE;
        let mut rules = Vec::new();
        let mut wrong_rules = Vec::new();
        for rule in varied.iter() {
            if solves(RuleSet::NONE.with(rule)).iter().any(|solve| solve.wrong) {
                wrong_rules.push(sets.rules[rule]);
            } else {
                correct = correct.with(rule);
                rules.push(sets.rules[rule]);
            }
        }
        if rules.len() < 2 {
            return None;
        }
        // Bit `i` of an index into this list tells whether the subset has `rules[i]`.
        let subsets: Vec<&[Solve]> = correct.subsets().map(solves).collect();

        let mut finishes = vec![0; family.instances.len()];
        for solve in subsets.iter().copied().flatten() {
            if !solve.is_unfinished() && solve.nodes.is_some() {
                finishes[solve.instance as usize] += 1;
            }
        }
        let is_counted = |solve: &&Solve| finishes[solve.instance as usize] == subsets.len();
        let counted = Vec::from_iter(subsets[subsets.len() - 1].iter().filter(is_counted));
        let log_costs = |cost: Measure| -> Vec<Vec<f64>> {
            let log = |solve| log_cost(cost, solve);
            subsets.iter().map(|set| set.iter().filter(is_counted).map(log).collect()).collect()
        };
        let mut factors = Vec::new();
        let mut node_logs = Vec::new();
        let mut overlaps = Vec::new();
        if !counted.is_empty() {
            let log_nodes = log_costs(Measure::Nodes);
            let log_times = log_costs(Measure::Time);
            let means: Vec<f64> = log_nodes.iter().map(|logs| mean(logs)).collect();
            for rule in 0..rules.len() {
                let nodes = logs_from_subsets(&log_nodes, rule);
                let times = logs_from_subsets(&log_times, rule);
                factors.push(gain_of_logs(&counted, &nodes, &times));
                node_logs.push(nodes);
                overlaps.push((0..rules.len()).map(|other| overlap(&means, rule, other)).collect());
            }
        }
        let baseline = name(RuleSet::NONE)?;
        Some(Self { rules, wrong_rules, baseline, counted, factors, node_logs, overlaps })
    }

    /// The rule's fraction of the logarithm of the whole gain. Returns `None` if the whole gain is
    /// too small to divide.
    pub fn share(&self, rule: usize, ratio: fn(&Gain) -> Option<Ratio>) -> Option<f64> {
        let log = |gain: &Gain| Some(ratio(gain)?.value.ln());
        let whole = self.factors.iter().map(log).sum::<Option<f64>>().filter(|&whole| whole > 0.05);
        Some(log(&self.factors[rule])? / whole?)
    }

    /// Every pair of rules, starting with the one that overlaps most.
    pub fn pairs(&self) -> Vec<Overlap<'a>> {
        let mut pairs = Vec::new();
        for b in 0..self.overlaps.len() {
            for a in 0..b {
                pairs.push(Overlap {
                    first: self.rules[a],
                    second: self.rules[b],
                    factor: self.overlaps[a][b],
                });
            }
        }
        sorting::descending(&mut pairs, &|pair| -pair.factor);
        pairs
    }
}

/// The rules of which the run may have every subset, apart from those that are always on.
fn varied_rules(family: &Family, sets: &SetCatalog, kept: RuleSet) -> Option<RuleSet> {
    // If no rule is always on, only sets that combine rules count: `all`, `classic` or a single
    // rule may have been run beside the subsets, for comparison.
    let is_subset = |&(name, rules): &(&str, RuleSet)| {
        kept != RuleSet::NONE || (rules.len() > 1 && !family.parsed_name(name).is_predefined())
    };
    let combined = sets.iter().filter(is_subset).map(|(_, rules)| rules).reduce(RuleSet::union);
    Some(combined.or(sets.rules_of(sets.all))?.minus(kept))
}

fn log_cost(cost: Measure, solve: &Solve) -> f64 {
    cost.of(solve).map_or(0.0, f64::ln)
}

/// Switches the rules on in each order of a block, and averages what each one gains. Returns `None`
/// if a solve along the way is missing, unfinished or wrong.
fn block_gains(
    family: &Family,
    sets: &SetCatalog,
    kept: RuleSet,
    block: &[String],
    instance: u32,
) -> Option<BlockGains> {
    let costs = |rules| {
        let solve = solve_of(family.solves(sets.name_of(rules)?), instance)?;
        if solve.is_unfinished() || solve.wrong {
            return None;
        }
        Some(Logs { nodes: log_cost(Measure::Nodes, solve), time: log_cost(Measure::Time, solve) })
    };
    let mut gains = vec![Logs::default(); sets.rules.len()];
    for order in block {
        let mut switched_on = kept;
        let mut before = costs(kept)?;
        for rule in order.split(' ') {
            let rule = sets.rules.get_index_of(rule)?;
            switched_on = switched_on.with(rule);
            let after = costs(switched_on)?;
            gains[rule].nodes += (before.nodes - after.nodes) / block.len() as f64;
            gains[rule].time += (before.time - after.time) / block.len() as f64;
            before = after;
        }
    }
    Some(gains)
}

/// The logarithm of a rule's factor on each of the `units`.
fn logs_from_orders(units: &[Vec<BlockGains>], rule: usize, pick: fn(Logs) -> f64) -> Vec<f64> {
    let mut logs = Vec::new();
    for unit in units {
        let gains: Vec<f64> = unit.iter().map(|gains| pick(gains[rule])).collect();
        logs.push(mean(&gains));
    }
    logs
}

/// Makes a rule's two factors from their logarithms on each unit. They are marked as estimated or as
/// too short to time if the `solves` of the set with all rules are.
fn gain_of_logs(solves: &[&Solve], nodes: &[f64], times: &[f64]) -> Gain {
    // Pairing each solve with itself gives a ratio of 1 that carries just those marks.
    let list = solves.iter().map(|&solve| SolvePair { numerator: solve, denominator: solve });
    let pairs = Pairs { list: list.collect() };
    let factor = |cost, logs| {
        let Ratio { bound, is_too_quick, .. } = pairs.ratio(cost)?;
        let factor =
            Ratio { bound, is_too_quick, ..Ratio::of_logs(logs, bootstrap_interval(logs)) };
        let (_, high) = factor.interval_or_value();
        Some(factor.without_sampling_noise((high / factor.value).ln()))
    };
    Gain { nodes: factor(Measure::Nodes, nodes), time: factor(Measure::Time, times) }
}

/// The logarithm of a rule's exact factor on each instance. `logs[subset][instance]` is the
/// logarithm of a cost.
fn logs_from_subsets(logs: &[Vec<f64>], rule: usize) -> Vec<f64> {
    let weights = weights(logs.len().ilog2() as usize);
    let mut values = vec![0.0; logs[0].len()];
    for others in (0..logs.len()).filter(|bits| bits >> rule & 1 == 0) {
        let pairs = logs[others].iter().zip(&logs[others | 1 << rule]);
        for (value, (without, with)) in values.iter_mut().zip(pairs) {
            *value += weights[others.count_ones() as usize] * (without - with);
        }
    }
    values
}

/// The Shapley interaction index of two rules, as a factor. `logs[subset]` is the mean logarithm of
/// the subset's nodes.
fn overlap(logs: &[f64], one: usize, other: usize) -> f64 {
    if one == other {
        return 1.0;
    }
    let weights = weights(logs.len().ilog2() as usize - 1);
    let a = 1 << one;
    let b = 1 << other;
    let term = |rest: usize| {
        let together = logs[rest | a] + logs[rest | b] - logs[rest] - logs[rest | a | b];
        weights[rest.count_ones() as usize] * together
    };
    (0..logs.len()).filter(|bits| bits & (a | b) == 0).map(term).sum::<f64>().exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::results::Verdict::{NodeLimit, Solved};
    use crate::report::study::Study;

    /// `a` and `b` each save the same factor of 16; `c` saves 2 whatever else is on.
    const GAINS: [(&str, u64); 8] = [
        ("none", 1),
        ("a", 16),
        ("b", 16),
        ("a+b", 16),
        ("c", 2),
        ("a+c", 32),
        ("b+c", 32),
        ("a+b+c", 32),
    ];

    fn of(study: &Study) -> Option<Shapley<'_>> {
        Shapley::new(&study.families[0], &SetCatalog::new(&study.families[0]))
    }

    #[test]
    fn rules_that_cut_the_same_nodes_split_their_gain_and_overlap() {
        let rows = GAINS.iter().flat_map(|&(set, gain)| {
            let cut_off = (set, 9, 1, 5, 5, if set == "none" { NodeLimit } else { Solved });
            let solved = (1..4).map(move |i| (set, i, 1, u64::from(i) * 320 / gain - 1, 9, Solved));
            solved.chain([cut_off])
        });
        let study = Study::made_up(rows);
        let factorial = of(&study).unwrap();
        let is_near = |value: f64, truth: f64| (value / truth - 1.0).abs() < 1e-9;
        assert_eq!((factorial.counted.len(), &factorial.rules[..]), (3, &["a", "b", "c"][..]));
        for (rule, (factor, share)) in [(4.0, 0.4), (4.0, 0.4), (2.0, 0.2)].into_iter().enumerate()
        {
            assert!(is_near(factorial.factors[rule].nodes.unwrap().value, factor));
            assert!(is_near(factorial.share(rule, |gain| gain.nodes).unwrap(), share));
            assert_eq!(factorial.share(rule, |gain| gain.time), None);
        }
        let pairs = factorial.pairs();
        assert_eq!((pairs[0].first, pairs[0].second), ("a", "b"));
        assert!(is_near(pairs[0].factor, 1.0 / 16.0) && is_near(pairs[1].factor, 1.0));
    }

    #[test]
    fn a_plan_that_lacks_a_subset_is_not_factorial() {
        let rows = GAINS[..7].iter().map(|&(set, _)| (set, 0, 1, 5, 5, Solved));
        assert!(of(&Study::made_up(rows)).is_none());
    }
}
