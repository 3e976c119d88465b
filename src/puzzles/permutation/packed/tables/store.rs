//! Holds a puzzle's tables, and builds or loads each when it is first read.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::super::derived::Derived;
use super::super::state::Colors;
use super::super::symmetries::word_of;
use super::filter::{self, RunTasks};
use super::growth::Growth;
use super::pattern::Pattern;
use super::pattern_build;
use super::pattern_choice::{self, PatternChoice};
use super::tiers::{Plan, Tier};
use crate::parallel;
use crate::progress::ProgressTracker;
use crate::search::tables::cache::{self, Stored};
use crate::search::tables::set_up::{self, LazyTable, PerPuzzle};
use crate::search::{Move, Query, Setting, deferred};
use crate::simd::dispatch;

/// A smaller table is built each time, which is about as quick as reading a file.
const LEAST_CACHED_BYTES: usize = 1 << 14;
/// The bytes that are loaded from the cache in the time of one node.
const BYTES_PER_NODE: f64 = 32.0;
/// A quick search runs an iteration of at most this many nodes before any table is planned.
const NODES_WITHOUT_TABLES: u64 = 1 << 17;
/// A quick search may reach its node limit unless that is this many times the estimate.
const LIMIT_MARGIN: f64 = 64.0;

/// A table of a plan.
struct Slot {
    name: String,
    bytes: usize,
    stored: LazyTable<Stored>,
}

type Build<'a> = &'a (dyn Fn(RunTasks) -> Result<Stored> + Sync);

impl Slot {
    #[inline(always)]
    fn get(&self, build: Build) -> Option<&Stored> {
        self.stored.get(|| self.set_up(build)).map_err(deferred::report).ok()
    }

    fn set_up(&self, build: Build) -> Result<Stored> {
        if self.bytes < LEAST_CACHED_BYTES {
            let built = || Ok((build(&filter::on_this_thread)?, self.bytes));
            return set_up::in_memory(self.name.clone(), built);
        }
        set_up::cached(&self.name, Instant::now(), &|| {
            let tracker = ProgressTracker::new(format_args!("building {}", self.name), 0);
            build(&|tasks, work| {
                tracker.set(0, tasks as u64);
                let done = parallel::try_for_each_index(tasks, &|task| {
                    work(task);
                    tracker.advance(1);
                    Ok(())
                });
                done.expect("the tasks cannot fail");
            })
        })
    }

    fn is_at_hand(&self) -> bool {
        self.stored.is_ready()
            || cache::folder()
                .is_some_and(|folder| cache::holds(&folder, &self.name, self.bytes as u64))
    }
}

/// The tables of one budget.
struct Budget {
    plan: Plan,
    filters: Vec<Slot>,
    /// Each with the symmetries under which it is read.
    patterns: Vec<(Slot, Vec<usize>)>,
    quick: Mutex<QuickTier>,
}

/// The tier of the searches whose nodes nobody counts.
#[derive(Default)]
struct QuickTier {
    tier: usize,
    /// About the nodes that they have searched with it.
    nodes: f64,
    next_cost: Option<f64>,
}

impl Budget {
    /// Moves up when the searches with a tier have cost as much as the next table does. They thus
    /// take at most about twice as long as with the best tier, however many there are.
    fn quick_tier(&self, length: u32, node_limit: f64) -> usize {
        let mut quick = self.quick.lock().expect("no panic under this lock");
        loop {
            let tier = quick.tier;
            let Some(next) = self.plan.tiers.get(tier + 1) else { return tier };
            let cost = *quick.next_cost.get_or_insert_with(|| {
                let is_filter = next.filters > self.plan.tiers[tier].filters;
                let slot = if is_filter {
                    &self.filters[next.filters - 1]
                } else {
                    &self.patterns[next.patterns - 1].0
                };
                if slot.is_at_hand() { slot.bytes as f64 / BYTES_PER_NODE } else { next.cost }
            });
            quick.nodes += self.plan.nodes(length, tier).min(node_limit);
            if quick.nodes < cost {
                return tier;
            }
            *quick = QuickTier { tier: tier + 1, ..QuickTier::default() };
        }
    }
}

pub struct PatternTable<'a> {
    pub pattern: &'a Pattern,
    pub distances: &'a [u8],
    /// The symmetries under which to read it, without the identity.
    pub images: &'a [usize],
}

pub struct Tables<C> {
    pub derived: Derived<C>,
    survey: LazyTable<(Growth, PatternChoice)>,
    budgets: PerPuzzle<Budget>,
}

impl<C: Colors> Tables<C> {
    pub fn new(derived: Derived<C>) -> Self {
        Self { derived, survey: LazyTable::new(), budgets: PerPuzzle::new() }
    }

    /// The tier for an iteration of this length.
    pub fn tier(&self, length: u32, query: &Query) -> u32 {
        let limit = query.limits.nodes.unwrap_or(u64::MAX) as f64;
        let nodes = (self.derived.model.moves.len() as u64).saturating_pow(length);
        let is_small = nodes <= NODES_WITHOUT_TABLES && LIMIT_MARGIN * nodes as f64 <= limit;
        if query.is_quick && is_small && !self.survey.is_ready() {
            return 0;
        }
        let Some(budget) = self.budget(query.memory) else { return 0 };
        let measured =
            budget.plan.measured_tier(length, query.settings.given_whole(&Setting::SEARCHES));
        // Whether a search reaches its limit must not depend on the searches before it, unless it
        // is only a trial of the search's speed.
        let is_trial = query.limits.cancel_after_set_up;
        let is_safe =
            |&tier: &usize| is_trial || LIMIT_MARGIN * budget.plan.nodes(length, tier) <= limit;
        match (0..=measured).find(is_safe) {
            Some(safe) if query.is_quick => budget.quick_tier(length, limit).max(safe) as u32,
            _ => measured as u32,
        }
    }

    /// The tables that measured iterations of up to this length read, and whether all are ready.
    /// With `sets_up`, it makes them ready.
    pub fn are_ready(&self, query: &Query, length: u32, kinds: [bool; 2], sets_up: bool) -> bool {
        let [reads_filters, reads_patterns] = kinds;
        if query.is_quick {
            return true;
        }
        let Some(budget) = self.budget(query.memory) else { return false };
        (1..=length).all(|length| {
            let tier =
                budget.plan.measured_tier(length, query.settings.given_whole(&Setting::SEARCHES));
            let Tier { filters, patterns, .. } = budget.plan.tiers[tier];
            let radii = 1..=if reads_filters { filters.min(length as usize) } else { 0 };
            let pattern = patterns.checked_sub(1).filter(|_| reads_patterns);
            if sets_up {
                radii
                    .clone()
                    .for_each(|radius| _ = self.filter(query.memory, tier as u32, radius as u32));
                pattern.inspect(|_| _ = self.pattern(query.memory, tier as u32, 0));
            }
            radii.into_iter().all(|radius| budget.filters[radius - 1].stored.is_ready())
                && pattern.is_none_or(|index| budget.patterns[index].0.stored.is_ready())
        })
    }

    /// The filter of this radius, if the tier has one.
    pub fn filter(&self, memory: u64, tier: u32, radius: u32) -> Option<&[u64]> {
        let (budget, tier) = self.budget_and_tier(memory, tier)?;
        let slot = budget.filters[..tier.filters].get(radius as usize - 1)?;
        let stored = slot.get(&|run_tasks| {
            filter::build(&self.derived, &self.survey()?.0, radius as usize, slot.bytes, run_tasks)
        })?;
        Some(bytemuck::cast_slice(&stored.entries))
    }

    /// The tier's pattern database, if it is worth reading with so many moves left.
    pub fn pattern(&self, memory: u64, tier: u32, left: u32) -> Option<PatternTable<'_>> {
        let (budget, tier) = self.budget_and_tier(memory, tier)?;
        let index = tier.patterns.checked_sub(1)?;
        let pattern = &budget.plan.patterns[index];
        let (slot, images) = &budget.patterns[index];
        let stored = slot.get(&|run_tasks| {
            Ok(pattern_build::build(&self.derived.model, pattern, run_tasks)?.0)
        })?;
        (u64::from(left) < stored.facts.base).then_some(PatternTable {
            pattern,
            distances: &stored.entries,
            images,
        })
    }

    fn budget_and_tier(&self, memory: u64, tier: u32) -> Option<(&Budget, Tier)> {
        let budget = (tier > 0).then(|| self.budget(memory))??;
        Some((budget, budget.plan.tiers[tier as usize]))
    }

    fn survey(&self) -> Result<&(Growth, PatternChoice)> {
        self.survey.get(|| {
            let growth = Growth::new(&self.derived);
            let choice = PatternChoice::by_trial(&self.derived, &growth)?;
            Ok((growth, choice))
        })
    }

    fn budget(&self, memory: u64) -> Option<&Budget> {
        self.budgets.by_key(self, memory, |tables| tables.plan(memory))
    }

    fn plan(&self, memory: u64) -> Result<Budget> {
        let (growth, choice) = self.survey()?;
        let Derived { model, .. } = &self.derived;
        let plan = Plan::new(model.layout, growth, choice, memory);
        let slot = |table: String, bytes: usize, contents: String| {
            let layout = model.layout;
            let contents =
                format!("{:?}{:?}{:?}{bytes}{contents}", layout.moves, layout.goal, layout.allowed);
            let table = format!("{table}-{:016x}", xxh3_64(contents.as_bytes()));
            Slot { name: set_up::name_for(model, &table), bytes, stored: LazyTable::new() }
        };
        let (keys, samples) = self.samples();
        let filter = |(&bytes, radius): (&usize, usize)| {
            let entries = keys.iter().map(|&key| (word_of(key, bytes / 8), filter::bits_of(key)));
            slot(format!("hashed-{radius}"), bytes, format!("{:?}", Vec::from_iter(entries)))
        };
        let pattern = |pattern: &Pattern| {
            let indices = samples.iter().map(|state| dispatch!(|s| pattern.index(s, state)));
            let contents =
                format!("{:?}{:?}", Vec::from_iter(pattern.kinds()), Vec::from_iter(indices));
            let slot = slot("patterns".to_owned(), pattern.size as usize, contents);
            (slot, pattern_choice::images(&self.derived, pattern))
        };
        Ok(Budget {
            filters: plan.filter_bytes.iter().zip(1..).map(filter).collect(),
            patterns: plan.patterns.iter().map(pattern).collect(),
            plan,
            quick: Mutex::default(),
        })
    }

    /// Some fixed positions and their keys. A table's name has a hash of where it keeps them, so a
    /// program that hashes or numbers positions differently never reads the file.
    fn samples(&self) -> (Vec<u64>, Vec<C>) {
        const COUNT: u16 = 64;
        let model = &self.derived.model;
        let walk =
            (0..usize::from(COUNT)).map(|step| (step * step / 3 % model.moves.len()) as Move);
        let walk = Vec::from_iter(walk);
        let samples = Vec::from_iter((0..walk.len()).map(|length| model.after(&walk[..length])));
        let mut keys = vec![0; samples.len()];
        self.derived.symmetries().class_keys(
            &samples,
            &Vec::from_iter(0..COUNT),
            &[0_u64; 0],
            &mut keys,
        );
        (keys, samples)
    }
}
