//! Measures what each rule is worth in two ways: what it gains alone over `none`, and what is lost
//! when it is removed from `all`. The two differ where rules cut the same nodes.

use indexmap::IndexMap;

use super::cuts::Cuts;
use super::sets::SetCatalog;
use super::strata::{Strata, Stratum, Tier};
use crate::report::ratio::{Gain, Observation, Pairs, Ratio, RatioBound};
use crate::report::study::Family;
use crate::report::totals::Totals;
use crate::search::RuleSet;
use crate::sorting;
use crate::statistics::median;

/// A ratio of nodes below this counts as no change.
const NODE_MARGIN: f64 = 1.02;
/// The same for times. It is wider because times also shift with the layout of the code.
const TIME_MARGIN: f64 = 1.03;
/// In a solve quicker than this, the cost of reading the clock and the state in which the previous
/// solve left the caches can outweigh a rule's effect.
const SHORTEST_JUDGED_NS: f64 = 50_000.0;

pub struct Worth<'a> {
    pub rule: &'a str,
    /// Compares `none` with the rule alone.
    pub alone: Option<RuleEffect<'a>>,
    /// Compares `all` without the rule with `all`, on the deepest tier. For a rule that is not in
    /// `all`, it compares `all` with `all` plus the rule.
    pub removed: Option<RuleEffect<'a>>,
    /// Whether the rule only changes the order of the search. No other rule can replace it then.
    only_orders: bool,
}

/// Selects one of the two measurements in a [`Worth`].
#[derive(Clone, Copy)]
pub enum EffectKind {
    Alone,
    Removed,
}

/// Compares a set that lacks a rule with the same set plus that rule. A gain above 1 means that
/// the rule helps.
pub struct RuleEffect<'a> {
    /// The rule's name. It is empty if several rules were removed together.
    pub rule: &'a str,
    /// The one of the two sets that is not `none` or `all`.
    pub set: &'a str,
    /// The one of the two sets that has the rule.
    pub with: &'a str,
    /// The totals of `set`.
    pub totals: Totals,
    /// The cuts that the rule made in `with`.
    pub cuts: Option<u64>,
    pub gain: Gain,
    /// The gain in nodes on each instance.
    pub observations: Vec<Observation>,
    /// The deepest stratum that both sets ran, and the gain on it alone.
    pub deepest: Stratum,
    pub deepest_gain: Gain,
    /// Whether the rule made no cut and changed no node count.
    is_idle: bool,
    /// Whether even the deepest solves are too short to judge the rule by their time.
    is_too_quick: bool,
}

/// The report's verdict on a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The rule gave wrong answers.
    Wrong,
    /// The rule gave solutions that are longer than the shortest.
    Inexact,
    /// Nodes were only estimated, so there are no times to judge by.
    Estimated,
    /// The rule saves time.
    Pays,
    /// The rule costs more time than it saves.
    CostsTime,
    /// The rule cuts, but the other rules make up for its removal.
    Covered,
    /// The rule changed no node count.
    Idle,
    /// The solves are too short to time.
    TooQuick,
    /// The times show neither a sure gain nor a sure loss.
    Unclear,
    /// There is no ratio, because solves were cut off both with and without the rule.
    CutOff,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong answers",
            Self::Inexact => "longer solutions",
            Self::Estimated => "",
            Self::Pays => "pays",
            Self::CostsTime => "does not pay",
            Self::Covered => "covered",
            Self::Idle => "idle here",
            Self::TooQuick => "too quick to time",
            Self::Unclear => "time unclear",
            Self::CutOff => "cut off",
        }
    }
}

impl RuleEffect<'_> {
    /// Whether `set` adds the rule to `none` or `all`, as opposed to removing it from `all`.
    pub fn adds_rule(&self) -> bool {
        self.set == self.with
    }

    /// A mean over easy instances can hide what a rule does on hard ones, so a rule is held to
    /// cost time only if the totals and the deepest instances agree.
    pub fn standing(&self) -> Standing {
        if self.gain.nodes.is_some_and(|nodes| nodes.bound == RatioBound::Estimate) {
            return Standing::Estimated;
        }
        if self.is_idle {
            return Standing::Idle;
        }
        let Some(time) = self.gain.time else { return Standing::CutOff };
        let deepest = self.deepest_gain.time.unwrap_or(time);
        // If many solves are too short to time, only the deepest ones are used.
        let time = if time.is_too_quick { deepest } else { time };
        let costs_time = time.is_surely_below(1.0 / TIME_MARGIN)
            && time.total < Some(1.0)
            && deepest.value < 1.0;
        // A second test of the times makes a false positive likelier, so the nodes must agree.
        let pays_when_deep = deepest.is_surely_above(TIME_MARGIN)
            && self.deepest_gain.nodes.is_some_and(|nodes| nodes.value > NODE_MARGIN);
        if self.is_too_quick || time.is_too_quick {
            Standing::TooQuick
        } else if time.is_surely_above(TIME_MARGIN) || pays_when_deep {
            Standing::Pays
        } else if costs_time {
            Standing::CostsTime
        } else {
            Standing::Unclear
        }
    }

    /// Whether the rule saves nodes, overall or on the deepest instances. If cut-off solves leave
    /// that open, it is assumed to.
    pub fn saves_nodes(&self) -> bool {
        let saves = |ratio: Ratio| {
            matches!(ratio.bound, RatioBound::AtLeast | RatioBound::AtMost)
                || ratio.value.max(ratio.total.unwrap_or(0.0)) > NODE_MARGIN
        };
        !self.is_idle
            && (self.gain.nodes.is_none_or(saves) || self.deepest_gain.nodes.is_some_and(saves))
    }
}

impl<'a> Worth<'a> {
    pub fn effect(&self, kind: EffectKind) -> Option<&RuleEffect<'a>> {
        match kind {
            EffectKind::Alone => self.alone.as_ref(),
            EffectKind::Removed => self.removed.as_ref(),
        }
    }

    /// Whether the rule gave a wrong answer when it ran alone.
    pub fn is_wrong(&self) -> bool {
        self.alone.as_ref().is_some_and(|effect| effect.totals.wrong > 0)
    }

    /// Whether the rule does cut, but removing it costs no nodes because other rules take over.
    pub fn is_covered(&self) -> bool {
        let Some(removed) = &self.removed else { return false };
        if removed.saves_nodes() || self.only_orders {
            return false;
        }
        let has_cut = |effect: &RuleEffect| effect.cuts.map_or(!effect.is_idle, |cuts| cuts > 0);
        match &self.alone {
            Some(alone) => alone.saves_nodes() && has_cut(alone),
            None => has_cut(removed),
        }
    }

    /// Judges the rule by its removal from `all` if that was measured, and else by its gain alone.
    pub fn standing(&self) -> Standing {
        if self.alone.as_ref().is_some_and(|alone| alone.totals.inexact > 0) {
            return Standing::Inexact;
        }
        if self.is_wrong() {
            return Standing::Wrong;
        }
        let measured = self.removed.as_ref().or(self.alone.as_ref());
        let standing = measured.map_or(Standing::CutOff, RuleEffect::standing);
        match standing {
            Standing::Pays | Standing::CostsTime | Standing::Estimated => standing,
            _ if self.is_covered() => Standing::Covered,
            _ => standing,
        }
    }
}

/// Rules that share a table, and the loss when all of them are taken from `all`.
pub struct Sharing<'a> {
    pub table: &'a str,
    pub rules: Vec<&'a str>,
    pub removed: RuleEffect<'a>,
}

/// The data from which rules' effects are measured.
struct Measurer<'a, 'b> {
    family: &'a Family,
    sets: &'b SetCatalog<'a>,
    strata: &'b Strata,
    cuts: &'b Cuts,
}

impl<'a> Measurer<'a, '_> {
    /// Compares the sets `without` and `with` on one tier. `set` is the one of the two that is not
    /// `none` or `all`. Returns `None` if they have no instance in common.
    fn compare(
        &self,
        rule: &'a str,
        set: &str,
        without: &str,
        with: &'a str,
        tier: Tier,
    ) -> Option<RuleEffect<'a>> {
        let Self { family, strata, .. } = *self;
        let (set, solves) = family.sets.get_key_value(set)?;
        let solves_without = family.solves(without);
        let solves_with = strata.within(tier, family.solves(with));
        let pairs = Pairs::new(solves_without, &solves_with);

        let paired: Vec<_> = pairs.list.iter().map(|pair| *pair.denominator).collect();
        let (deepest, deepest_solves) = strata.deepest(&paired)?;
        let deepest_pairs = Pairs::new(solves_without, &deepest_solves);
        let slower_times = deepest_pairs
            .list
            .iter()
            .map(|pair| pair.numerator.cpu_ns.max(pair.denominator.cpu_ns));

        let mut any_finished = false;
        let mut nodes_changed = false;
        for pair in &pairs.list {
            if !pair.numerator.is_unfinished() || !pair.denominator.is_unfinished() {
                any_finished = true;
                nodes_changed |= pair.numerator.nodes != pair.denominator.nodes;
            }
        }
        let cuts = self.cuts.of(family, with, rule, tier);
        let is_idle = match cuts {
            Some(cuts) => cuts == 0 && !nodes_changed,
            // Without a count of cuts, only a finished solve can show that the rule was idle.
            None => any_finished && !nodes_changed,
        };
        Some(RuleEffect {
            rule,
            set,
            with,
            totals: Totals::of(&*strata.within(tier, solves)),
            cuts,
            gain: pairs.gain(),
            observations: pairs.node_logs(),
            deepest,
            deepest_gain: deepest_pairs.gain(),
            is_idle,
            is_too_quick: median(slower_times)? < SHORTEST_JUDGED_NS,
        })
    }

    fn alone(&self, rule: usize) -> Option<RuleEffect<'a>> {
        let set = self.sets.name_of(RuleSet::NONE.with(rule))?;
        self.compare(self.sets.rules[rule], set, self.sets.none, set, Tier::Main)
    }

    fn within_all(&self, rule: usize) -> Option<RuleEffect<'a>> {
        let sets = self.sets;
        let tier = self.strata.last_tier();
        let all = sets.rules_of(sets.all)?;
        let other = sets.name_of(all.toggled(rule))?;
        if all.has(rule) {
            return self.compare(sets.rules[rule], other, other, sets.all, tier);
        }
        // What a rule would add to `all` means nothing if it gives wrong answers.
        let alone = sets.name_of(RuleSet::NONE.with(rule)).unwrap_or_default();
        if self.family.solves(alone).iter().any(|solve| solve.wrong) {
            return None;
        }
        self.compare(sets.rules[rule], other, sets.all, other, tier)
    }
}

/// The worth of each rule that was run alone, or as the only difference from `all`.
pub fn of_rules<'a>(
    family: &'a Family,
    sets: &SetCatalog<'a>,
    strata: &Strata,
    cuts: &Cuts,
) -> Vec<Worth<'a>> {
    let measurer = Measurer { family, sets, strata, cuts };
    let mut worths = Vec::new();
    for (index, &rule) in sets.rules.iter().enumerate() {
        let alone = measurer.alone(index);
        let removed = measurer.within_all(index);
        if alone.is_some() || removed.is_some() {
            let only_orders =
                family.planned_rules().iter().any(|entry| entry.name == rule && entry.only_orders);
            worths.push(Worth { rule, alone, removed, only_orders });
        }
    }
    worths
}

/// The loss from removing all the rules that share a table, for each table where that was run.
pub fn of_shared_tables<'a>(
    family: &'a Family,
    sets: &SetCatalog<'a>,
    strata: &Strata,
    cuts: &Cuts,
) -> Vec<Sharing<'a>> {
    let Some(all) = sets.rules_of(sets.all) else { return Vec::new() };
    let mut rules_by_table = IndexMap::<&str, Vec<&str>>::new();
    for rule in family.planned_rules() {
        if let Some(table) = &rule.table {
            rules_by_table.entry(table).or_default().push(&rule.name);
        }
    }
    let measurer = Measurer { family, sets, strata, cuts };
    let mut sharing = Vec::new();
    for (table, mut rules) in rules_by_table {
        rules.retain(|rule| sets.rules.get_index_of(rule).is_some_and(|index| all.has(index)));
        if rules.len() > 1
            && let Some(readers) = sets.set_of(rules.iter().copied())
            && let Some(without) = sets.name_of(all.minus(readers))
            && let Some(removed) =
                measurer.compare("", without, without, sets.all, strata.last_tier())
        {
            sharing.push(Sharing { table, rules, removed });
        }
    }
    sharing
}

/// The rules' effects of one kind, from the highest `ratio` down. Rules that gave wrong answers or
/// have no such ratio are left out.
pub fn ranked<'w, 'a>(
    rules: &'w [Worth<'a>],
    kind: EffectKind,
    ratio: fn(&Gain) -> Option<Ratio>,
) -> Vec<&'w RuleEffect<'a>> {
    let value = |effect: &RuleEffect| ratio(&effect.gain).map_or(0.0, |ratio| ratio.value);
    let mut ranked = Vec::new();
    for worth in rules {
        if let Some(effect) = worth.effect(kind)
            && !worth.is_wrong()
            && value(effect) > 0.0
        {
            ranked.push(effect);
        }
    }
    sorting::descending(&mut ranked, &|effect| value(effect));
    ranked
}
