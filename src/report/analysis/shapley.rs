//! A factorial plan: each rule's Shapley share of the whole gain, and the pairs that overlap.
//!
//! The value of a set is the logarithm of its gain over `none`. The rules' factors therefore
//! multiply to the gain of all of them together.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::report::ratio::{Cost, Gain, Ratio};
use crate::report::statistics::{bootstrap_interval, mean};
use crate::report::study::{Family, Solve};

const MOST_RULES: usize = 16;

pub struct Factorial<'a> {
    pub rules: Vec<&'a str>,
    /// Rules that gave wrong answers. Sets that hold one are left out.
    pub wrong_rules: Vec<&'a str>,
    /// For each rule of `all`, the set of the others, which the plan spells out.
    pub removals: HashMap<&'a str, &'a str>,
    /// Those that every set finished. With none, there are no factors or overlaps.
    pub instances: usize,
    /// By rule.
    pub factors: Vec<Gain>,
    /// By rule and rule, in nodes: the gain of both over the product of their separate gains.
    pub overlaps: Vec<Vec<f64>>,
}

/// The chance that exactly a given `size` of the others come before one player, of `players`.
fn weights(players: usize) -> Vec<f64> {
    let factorial = |count: usize| (1..=count).map(|factor| factor as f64).product::<f64>();
    let weight = |size| factorial(size) * factorial(players - 1 - size) / factorial(players);
    (0..players).map(weight).collect()
}

/// The set of each subset of the rules, by its bits; `None` unless all were run.
fn subsets<'a>(family: &'a Family, rules: &IndexSet<&str>) -> Option<Vec<&'a str>> {
    let mut subsets = vec![None; 1 << rules.len()];
    for name in family.set_names() {
        let bit = |rule| Some(1 << rules.get_index_of(rule)?);
        let bits = match name {
            "none" => Some(0),
            _ => name.split('+').try_fold(0, |bits, rule| Some(bits | bit(rule)?)),
        };
        if let Some(bits) = bits {
            subsets[bits] = Some(name);
        }
    }
    // The plan calls one subset `all`.
    if let Some(unnamed) = subsets.iter_mut().find(|subset| subset.is_none()) {
        *unnamed = Some("all").filter(|&all| rules.len() > 3 && family.sets.contains_key(all));
    }
    subsets.into_iter().collect()
}

impl<'a> Factorial<'a> {
    pub fn new(family: &'a Family) -> Option<Self> {
        let sums = family.set_names().filter(|set| set.contains('+') && !family.is_program(set));
        let varied: IndexSet<&str> = sums.flat_map(|set| set.split('+')).collect();
        if !(2..=MOST_RULES).contains(&varied.len()) {
            return None;
        }
        let is_wrong = |rule: &&str| family.solves(rule).iter().any(|solve| solve.wrong);
        let (wrong_rules, rules): (Vec<&str>, Vec<&str>) =
            varied.iter().copied().partition(is_wrong);
        let wrong_bits: usize =
            wrong_rules.iter().filter_map(|rule| Some(1 << varied.get_index_of(rule)?)).sum();
        let names = subsets(family, &varied)?;
        let all = names.iter().position(|&name| name == "all").unwrap_or(0);
        let in_all = varied.iter().enumerate().filter(|(bit, _)| all >> bit & 1 == 1);
        let removals = in_all.map(|(bit, &rule)| (rule, names[all ^ 1 << bit])).collect();
        let right = names.iter().enumerate().filter(|(bits, _)| bits & wrong_bits == 0);
        let sets: Vec<&[Solve]> = right.map(|(_, name)| family.solves(name)).collect();

        let mut finishes = vec![0; family.instances.len()];
        for solve in sets.iter().copied().flatten() {
            finishes[solve.instance as usize] +=
                usize::from(!solve.is_unfinished() && solve.nodes.is_some());
        }
        let is_kept = |solve: &&Solve| finishes[solve.instance as usize] == sets.len();
        let instances = sets[0].iter().filter(is_kept).count();
        // By subset and instance.
        let logs = |cost: Cost| -> Vec<Vec<f64>> {
            let log = |solve| Some(cost.of(solve)?.ln());
            sets.iter().map(|set| set.iter().filter(is_kept).filter_map(log).collect()).collect()
        };
        let (nodes, time) = (logs(Cost::Nodes), logs(Cost::Time));
        let measured = if instances > 0 { rules.len() } else { 0 };
        let factors = (0..measured)
            .map(|rule| Gain { nodes: Some(factor(&nodes, rule)), time: Some(factor(&time, rule)) })
            .collect();
        let means: Vec<f64> = nodes.iter().map(|logs| mean(logs)).collect();
        let overlaps = (0..measured)
            .map(|one| (0..measured).map(|other| overlap(&means, one, other)).collect())
            .collect();
        (rules.len() >= 2).then_some(Self {
            rules,
            wrong_rules,
            removals,
            instances,
            factors,
            overlaps,
        })
    }

    /// The rule's part of the logarithm of the whole gain; `None` where there is next to none.
    pub fn share(&self, rule: usize, ratio: fn(&Gain) -> Option<Ratio>) -> Option<f64> {
        let log = |gain: &Gain| Some(ratio(gain)?.value.ln());
        let whole = self.factors.iter().map(log).sum::<Option<f64>>().filter(|&whole| whole > 0.05);
        Some(log(&self.factors[rule])? / whole?)
    }

    /// Every pair of rules, from the one that overlaps most.
    pub fn pairs(&self) -> Vec<(&'a str, &'a str, f64)> {
        let places = (0..self.overlaps.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let mut pairs: Vec<_> =
            places.map(|(a, b)| (self.rules[a], self.rules[b], self.overlaps[a][b])).collect();
        pairs.sort_by(|a, b| a.2.total_cmp(&b.2));
        pairs
    }
}

fn factor(logs: &[Vec<f64>], rule: usize) -> Ratio {
    let weights = weights(logs.len().ilog2() as usize);
    let mut values = vec![0.0; logs[0].len()];
    for others in (0..logs.len()).filter(|bits| bits >> rule & 1 == 0) {
        let pairs = logs[others].iter().zip(&logs[others | 1 << rule]);
        for (value, (without, with)) in values.iter_mut().zip(pairs) {
            *value += weights[others.count_ones() as usize] * (without - with);
        }
    }
    Ratio::of_logs(&values, bootstrap_interval(&values))
}

/// The Shapley interaction index, as a factor.
fn overlap(logs: &[f64], one: usize, other: usize) -> f64 {
    if one == other {
        return 1.0;
    }
    let (weights, a, b) = (weights(logs.len().ilog2() as usize - 1), 1 << one, 1 << other);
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

    #[test]
    fn twins_split_their_gain_and_overlap() {
        let rows = GAINS.iter().flat_map(|&(set, gain)| {
            let cut_off = (set, 9, 1, 5, 5, if set == "none" { NodeLimit } else { Solved });
            let solved = (1..4).map(move |i| (set, i, 1, u64::from(i) * 320 / gain - 1, 9, Solved));
            solved.chain([cut_off])
        });
        let study = Study::made_up(rows);
        let factorial = Factorial::new(&study.families[0]).unwrap();
        let is_near = |value: f64, truth: f64| (value / truth - 1.0).abs() < 1e-9;
        assert_eq!((factorial.instances, &factorial.rules[..]), (3, &["a", "b", "c"][..]));
        for (rule, (factor, share)) in [(4.0, 0.4), (4.0, 0.4), (2.0, 0.2)].into_iter().enumerate()
        {
            assert!(is_near(factorial.factors[rule].nodes.unwrap().value, factor));
            assert!(is_near(factorial.share(rule, |gain| gain.nodes).unwrap(), share));
            assert_eq!(factorial.share(rule, |gain| gain.time), None);
        }
        let pairs = factorial.pairs();
        assert_eq!((pairs[0].0, pairs[0].1), ("a", "b"));
        assert!(is_near(pairs[0].2, 1.0 / 16.0) && is_near(pairs[1].2, 1.0));
    }

    #[test]
    fn a_plan_that_lacks_a_subset_is_not_factorial() {
        let rows = GAINS[..7].iter().map(|&(set, _)| (set, 0, 1, 5, 5, Solved));
        assert!(Factorial::new(&Study::made_up(rows).families[0]).is_none());
    }
}
