//! Plans the tables that fit into a budget, and chooses among them for each iteration.
//!
//! Costs are in nodes: a table costs as many as a search visits in the time of its build. Only the
//! four basic operations and square roots are used, so that all platforms make the same plan.

use super::super::layout::Layout;
use super::growth::Growth;
use super::pattern::Pattern;
use super::pattern_choice::PatternChoice;

/// A measured search takes a table that would pay for itself in this many such searches.
const DEFAULT_SEARCHES: u64 = 500;
/// The kind of table that gains less for its cost is built as if it cost this many times more.
const HANDICAP: f64 = 16.0;
/// The size of the first pattern database, and the factor by which each exceeds the last.
const FIRST_PATTERN: u64 = 1 << 13;
const PATTERN_GROWTH: u64 = 8;
/// The bits of a filter for each class. With fewer than the least, most lookups would pass.
const LEAST_BITS: f64 = 2.5;
const USUAL_BITS: f64 = 8.0;
const MOST_BITS: f64 = 16.0;

#[derive(Clone, Copy)]
pub struct Tier {
    /// It reads the first `filters` filters, of the radii from 1 on, and the last of the first
    /// `patterns` pattern databases.
    pub filters: usize,
    pub patterns: usize,
    /// The cost of its newest table, with any handicap.
    pub cost: f64,
    /// About the factor by which its tables shrink a deep search.
    gain: f64,
}

pub struct Plan {
    pub filter_bytes: Vec<usize>,
    pub patterns: Vec<Pattern>,
    /// The first has no table.
    pub tiers: Vec<Tier>,
    sequences: Vec<f64>,
}

/// A table that could be added next.
#[derive(Clone, Copy, Default)]
struct Step {
    bytes: u64,
    cost: f64,
    gain: f64,
}

impl Plan {
    /// Adds tables, the cheapest first.
    pub fn new(layout: &Layout, growth: &Growth, choice: &PatternChoice, memory: u64) -> Self {
        let mut plan = Self {
            filter_bytes: Vec::new(),
            patterns: Vec::new(),
            tiers: vec![Tier { filters: 0, patterns: 0, cost: 0.0, gain: 1.0 }],
            sequences: growth.sequences.clone(),
        };
        let positions =
            Pattern::complete(layout, u64::MAX - 1).map_or(f64::MAX, |all| all.size as f64);
        let pattern_step = |pattern: &Pattern| Step {
            bytes: pattern.size,
            cost: pattern.size as f64 * (2.0 + layout.moves.len() as f64 / 3.0),
            gain: pattern.size as f64 * choice.gain_per_entry,
        };
        let mut room = memory;
        while !plan.patterns.last().is_some_and(|pattern| pattern.is_complete) {
            let radius = plan.filter_bytes.len() + 1;
            let filter = next_filter(growth, radius, positions, room, memory)
                .filter(|_| layout.allowed.is_none());
            let pattern = next_pattern(layout, choice, plan.patterns.last(), room);
            // Judge both kinds by the next filter, or by the last where there is no next.
            let filter_cost = (0..=radius.min(growth.sequences.len() - 1))
                .map(|d| growth.classes_at(d))
                .sum::<f64>();
            let filter_yield =
                growth.sequences[radius.min(growth.sequences.len() - 1)] / filter_cost;
            let is_pattern_better = pattern.as_ref().is_some_and(|pattern| {
                let Step { cost, gain, .. } = pattern_step(pattern);
                pattern.is_complete || layout.allowed.is_some() || gain / cost > filter_yield
            });
            let handicapped = |step: Step, is_worse: bool| Step {
                cost: step.cost * if is_worse { HANDICAP } else { 1.0 },
                ..step
            };
            let filter = filter.map(|step| handicapped(step, is_pattern_better));
            let pattern = pattern.map(|p| (handicapped(pattern_step(&p), !is_pattern_better), p));

            let mut tier = plan.tiers[plan.tiers.len() - 1];
            let step = match (filter, pattern) {
                (filter, Some((step, pattern)))
                    if filter.is_none_or(|filter| step.cost < filter.cost) =>
                {
                    plan.patterns.push(pattern);
                    tier.patterns += 1;
                    step
                }
                (Some(step), _) => {
                    plan.filter_bytes.push(step.bytes as usize);
                    tier.filters += 1;
                    step
                }
                (None, _) => break,
            };
            room -= step.bytes;
            plan.tiers.push(Tier { cost: step.cost, gain: tier.gain.max(step.gain), ..tier });
        }
        plan
    }

    /// About the nodes of an iteration with a tier's tables.
    pub fn nodes(&self, length: u32, tier: usize) -> f64 {
        self.sequences[length as usize] / self.tiers[tier].gain
    }

    /// The tier of a measured iteration. It depends on nothing but the plan and its arguments, as node
    /// counts must. It has both kinds of table, so that every rule has one to read.
    pub fn measured_tier(&self, length: u32, searches: Option<u64>) -> usize {
        let searches = searches.unwrap_or(DEFAULT_SEARCHES) as f64;
        let last = self.tiers.len() - 1;
        let is_enough = |&index: &usize| {
            let Tier { filters, patterns, .. } = self.tiers[index];
            filters >= self.filter_bytes.len().min(1)
                && patterns >= self.patterns.len().min(1)
                && searches * self.nodes(length, index) < self.tiers[index + 1].cost
        };
        (0..last).find(is_enough).unwrap_or(last)
    }
}

fn next_filter(
    growth: &Growth,
    radius: usize,
    positions: f64,
    room: u64,
    memory: u64,
) -> Option<Step> {
    if radius + 1 >= growth.sequences.len() || growth.classes_at(radius + 1) == 0.0 {
        return None;
    }
    let classes: f64 = (0..=radius).map(|distance| growth.classes_at(distance)).sum();
    // A filter that holds about all positions cuts none.
    if classes > positions || classes * LEAST_BITS > 8.0 * room as f64 {
        return None;
    }
    let usual = (memory as f64 / 4.0 / classes).clamp(USUAL_BITS, MOST_BITS) * classes / 8.0;
    let next_classes = classes + growth.classes_at(radius + 1);
    let is_last = usual + next_classes * LEAST_BITS / 8.0 > room as f64;
    let bytes = if is_last { MOST_BITS * classes / 8.0 } else { usual };
    let bytes = (bytes as u64).next_multiple_of(64).min(room / 64 * 64);
    (bytes > 0).then_some(Step { bytes, cost: classes, gain: growth.sequences[radius] })
}

fn next_pattern(
    layout: &Layout,
    choice: &PatternChoice,
    last: Option<&Pattern>,
    room: u64,
) -> Option<Pattern> {
    let last_size = last.map_or(1, |pattern| pattern.size);
    let mut most = FIRST_PATTERN.max(last_size * PATTERN_GROWTH);
    loop {
        let pattern = Pattern::within(layout, &choice.order, most.min(room));
        if pattern.size >= 2 * last_size {
            return Some(pattern);
        }
        if most >= room {
            return None;
        }
        most *= 2;
    }
}
