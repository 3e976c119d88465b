//! Chooses the rule sets and instances of one puzzle that the probes measure.

use std::cmp::Reverse;

use anyhow::Result;
use indexmap::IndexMap;

use crate::domain::{Domain, Instance, State};
use crate::random;
use crate::records::dataset::Claim;
use crate::run::experiment::{Config, Experiment, Job};
use crate::run::request::Settings;
use crate::run::schedule::evenly_spaced;
use crate::search::estimator::Estimator;
use crate::search::{Query, RuleBook, RuleSet};
use crate::sorting;

/// If a plan has more sets than this, only the single rules and the largest set are probed.
const MOST_SETS: usize = 48;
/// If the greatest depth has this many instances, shallower ones are not used.
const ENOUGH_OF_A_DEPTH: usize = 10;

pub struct ProbeSubject<'a> {
    pub puzzle: &'static Domain,
    pub book: RuleBook,
    pub settings: Settings,
    pub jobs: Vec<&'a Job<'a>>,
    pub sets: Vec<&'a Config>,
    /// The sound set with the most rules, or the largest unsound one if no set is sound.
    pub largest_set: &'a Config,
}

impl<'a> ProbeSubject<'a> {
    /// Returns `None` if `is_set` accepts no config.
    pub fn new(
        jobs: &'a [Job<'a>],
        experiments: &[&'a Experiment],
        settings: Settings,
        is_set: &dyn Fn(&Config) -> bool,
    ) -> Option<Self> {
        let &Experiment { puzzle, book, .. } = experiments[0];
        let searched = experiments.iter().map(|experiment| &experiment.configs);
        let estimated = experiments.iter().map(|experiment| &experiment.estimated);
        let distinct = |configs: &mut dyn Iterator<Item = &'a Config>| {
            IndexMap::<_, _>::from_iter(
                configs.filter(|it| is_set(it)).map(|config| (&config.name, config)),
            )
        };
        let mut sides = [distinct(&mut searched.flatten()), distinct(&mut estimated.flatten())];
        let rank = |config: &&Config| (config.guarantee.is_sound(), config.rules.len());
        let largest_set = sides.iter().flat_map(IndexMap::values).copied().max_by_key(rank)?;
        for sets in sides.iter_mut().filter(|sets| sets.len() > MOST_SETS) {
            sets.retain(|_, config| config.rules.len() <= 1 || config.rules == largest_set.rules);
            sets.truncate(MOST_SETS);
        }
        let sets = distinct(&mut sides.into_iter().flat_map(IndexMap::into_values))
            .into_values()
            .collect();
        let jobs = jobs.iter().filter(|job| job.instance.puzzle == puzzle).collect();
        Some(Self { puzzle, book, settings, jobs, sets, largest_set })
    }

    /// The rules whose cuts depend on the nodes visited before. Sampling a tree cannot measure
    /// them.
    pub fn stateful_rules(&self) -> RuleSet {
        self.book.select(|rule| rule.is_stateful)
    }

    /// A query for one rule, with the settings under which it ran, so that it reads the same tables.
    pub fn query_of_rule(&self, rule: usize) -> Option<Query<'static>> {
        let mut sets = [self.largest_set].into_iter().chain(self.sets.iter().copied());
        Some(self.query(sets.find(|set| set.rules.has(rule))?, RuleSet::NONE.with(rule)))
    }

    /// The rules of all sets, without the solvers and the stateful rules.
    pub fn stateless_rules(&self) -> RuleSet {
        let rules = self.sets.iter().fold(RuleSet::NONE, |rules, set| rules.union(set.rules));
        rules.minus(self.stateful_rules()).minus(self.book.solvers())
    }

    /// A query for `rules`, with the settings of `set`.
    pub fn query(&self, set: &Config, rules: RuleSet) -> Query<'static> {
        set.tuning.apply(Query {
            memory: self.settings.memory,
            ..Query::new(self.book.goal, None, rules)
        })
    }

    /// Whether the run has set up the tables that this set reads in an iteration of this length.
    pub fn is_prepared(&self, set: &Config, length: u32) -> bool {
        self.puzzle.engine.is_prepared(&self.query(set, set.rules), length)
    }

    /// An estimator for the set without its stateful rules. `number` seeds it.
    pub fn estimator(
        &self,
        along: &[State],
        set: &Config,
        number: usize,
    ) -> Result<Estimator<'static>> {
        let query = self.query(set, set.rules.minus(self.stateful_rules()));
        self.puzzle.estimator(along, &query, random::stream("probe", 0, 0, number as u64))
    }

    /// Up to `most` of the deepest instances whose depth is proven, each with that depth.
    pub fn proven(&self, most: usize) -> Vec<(&'a Instance, u32)> {
        let proven = self.jobs.iter().filter_map(|job| match job.instance.claim {
            Claim::Exact(depth @ 1..) | Claim::Unlabeled(Some(depth @ 1..)) => {
                Some((job.instance, depth))
            }
            _ => None,
        });
        let mut proven = Vec::from_iter(proven);
        sorting::by_key(&mut proven, |&(_, depth)| Reverse(depth));
        let deepest = proven.partition_point(|&(_, depth)| depth == proven[0].1);
        proven.truncate(if deepest >= ENOUGH_OF_A_DEPTH { deepest } else { most });
        evenly_spaced(proven, most)
    }

    /// The positions along an instance's solution, each with its distance.
    pub fn along(instance: &Instance, depth: u32) -> impl Iterator<Item = (State, u32)> + use<> {
        instance.positions().into_iter().zip((1..=depth).rev())
    }
}
