//! A factorial plan: each rule's Shapley share of the whole gain, and the pairs that overlap.
//!
//! The value of a set is the logarithm of its gain over `none`. The rules' factors therefore
//! multiply to the gain of all of them together.

use super::sets::Sets;
use crate::report::ratio::{Cost, Gain, Ratio};
use crate::report::statistics::{bootstrap_interval, mean};
use crate::report::study::{Family, Solve};
use crate::search::RuleSet;

pub struct Factorial<'a> {
    pub rules: Vec<&'a str>,
    /// Rules that gave wrong answers. Sets that hold one are left out.
    pub wrong_rules: Vec<&'a str>,
    /// The set of all the rules that vary.
    pub whole: &'a str,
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

impl<'a> Factorial<'a> {
    /// `None` unless every subset of some rules was run.
    pub fn new(family: &'a Family, sets: &Sets<'a>) -> Option<Self> {
        let is_sum = |&(name, rules): &(&str, RuleSet)| {
            !RuleSet::NAMED.contains(&name) && rules.iter().count() > 1
        };
        let sums = sets.iter().filter(is_sum).map(|(_, rules)| rules);
        let varied = sums.reduce(RuleSet::union).or(sets.rules_of("all"))?;
        if varied.iter().count() > RuleSet::MOST_VARIED
            || varied.subsets().any(|subset| sets.name_of(subset).is_none())
        {
            return None;
        }
        let solves = |rules| family.solves(sets.name_of(rules).unwrap_or_default());
        let is_wrong =
            |&rule: &usize| solves(RuleSet::NONE.with(rule)).iter().any(|solve| solve.wrong);
        let wrong = RuleSet::from_iter(varied.iter().filter(is_wrong));
        let [rules, wrong_rules] = [varied.minus(wrong), wrong]
            .map(|set| Vec::from_iter(set.iter().map(|rule| sets.rules[rule])));
        let whole = sets.name_of(varied)?;
        let sets = Vec::from_iter(varied.minus(wrong).subsets().map(solves));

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
            whole,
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

    fn of(study: &Study) -> Option<Factorial<'_>> {
        Factorial::new(&study.families[0], &Sets::new(&study.families[0], None))
    }

    #[test]
    fn twins_split_their_gain_and_overlap() {
        let rows = GAINS.iter().flat_map(|&(set, gain)| {
            let cut_off = (set, 9, 1, 5, 5, if set == "none" { NodeLimit } else { Solved });
            let solved = (1..4).map(move |i| (set, i, 1, u64::from(i) * 320 / gain - 1, 9, Solved));
            solved.chain([cut_off])
        });
        let study = Study::made_up(rows);
        let factorial = of(&study).unwrap();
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
        assert!(of(&Study::made_up(rows)).is_none());
    }
}
