//! Ranks the rules of one analysis from the best down, by the fairest measure that it allows:
//! Shapley factors if it has them, and else the gain alone or the loss on removal. All ranks of a
//! ranking are of that one measure.

use super::Analysis;
use super::strata::{self, Tier};
use super::worth::{EffectKind, ranked};
use crate::report::ratio::{Observation, Ratio, RatioBound};
use crate::sorting;
use crate::statistics::student_interval;

/// The measure that a ranking is based on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Shapley,
    Alone,
    Removed,
}

impl Basis {
    /// The word that CSV files use.
    pub fn key(self) -> &'static str {
        match self {
            Self::Shapley => "shapley",
            Self::Alone => "alone",
            Self::Removed => "removed",
        }
    }
}

pub struct Rank<'a> {
    pub rule: &'a str,
    /// The rule's factor in nodes.
    pub factor: Ratio,
    /// What the factor is the mean of, sorted by unit.
    observations: Vec<Observation>,
}

pub struct Ranking<'a> {
    /// The analysis that the factors come from.
    pub source: &'a Analysis<'a>,
    pub basis: Basis,
    /// A description of the instances that the ranking is based on.
    pub scope: String,
    /// Just the range of their depths.
    pub span: String,
    pub ranks: Vec<Rank<'a>>,
}

impl<'a> Ranking<'a> {
    /// Ranks by Shapley factors if there are any, and else by the measure that covers more rules.
    pub fn best(source: &'a Analysis<'a>) -> Option<Self> {
        Self::by(source, Basis::Shapley).or_else(|| {
            // Of equal ones, `max_by_key` takes the last.
            let rankings = [Basis::Removed, Basis::Alone].map(|basis| Self::by(source, basis));
            let ranking = rankings.into_iter().flatten().max_by_key(|ranking| ranking.ranks.len());
            ranking.filter(|ranking| ranking.ranks.len() > 1)
        })
    }

    /// Returns `None` if no rule has this measure.
    pub fn by(source: &'a Analysis<'a>, basis: Basis) -> Option<Self> {
        let mut ranking = match basis {
            Basis::Shapley => Self::by_shapley(source)?,
            Basis::Alone => Self::by_effect(source, EffectKind::Alone),
            Basis::Removed => Self::by_effect(source, EffectKind::Removed),
        };
        sorting::descending(&mut ranking.ranks, &|rank| rank.factor.value);
        (!ranking.ranks.is_empty()).then_some(ranking)
    }

    fn by_shapley(source: &'a Analysis<'a>) -> Option<Self> {
        let shapley = source.shapley.as_ref()?;
        let mut ranks = Vec::new();
        for (index, gain) in shapley.factors.iter().enumerate() {
            let logs = shapley.node_logs[index].iter();
            let observations = (0..).zip(logs).map(|(unit, &log)| Observation { unit, log });
            let rule = shapley.rules[index];
            ranks.push(Rank { rule, factor: gain.nodes?, observations: observations.collect() });
        }
        let strata = || shapley.counted.iter().map(|solve| source.strata.of(solve));
        let scope = strata::describe(strata());
        let span = strata::span(&mut strata());
        Some(Self { source, basis: Basis::Shapley, scope, span, ranks })
    }

    fn by_effect(source: &'a Analysis<'a>, kind: EffectKind) -> Self {
        let (basis, tier) = match kind {
            EffectKind::Alone => (Basis::Alone, Tier::Main),
            EffectKind::Removed => (Basis::Removed, source.strata.last_tier()),
        };
        let mut ranks = Vec::new();
        for effect in ranked(&source.rules, kind, |gain| gain.nodes) {
            if let Some(factor) = effect.gain.nodes {
                let observations = effect.observations.clone();
                ranks.push(Rank { rule: effect.rule, factor, observations });
            }
        }
        let scope = source.strata.describe(Some(tier));
        Self { source, basis, scope, span: source.strata.span(tier), ranks }
    }

    pub fn factor_of(&self, rule: &str) -> Option<Ratio> {
        self.ranks.iter().find(|rank| rank.rule == rule).map(|rank| rank.factor)
    }

    pub fn is_estimated(&self) -> bool {
        self.source.family.is_estimated
    }
}

impl Rank<'_> {
    /// This rule's factor over the other's, paired unit by unit. Factors rise and fall together from
    /// one instance to the next, so this is much more precise than their separate intervals suggest.
    /// Returns `None` if either factor is only a bound, or if there are too few units.
    pub fn lead_over(&self, other: &Rank) -> Option<Ratio> {
        let is_bound =
            |rank: &Rank| matches!(rank.factor.bound, RatioBound::AtLeast | RatioBound::AtMost);
        if is_bound(self) || is_bound(other) {
            return None;
        }
        let mut others = other.observations.iter().peekable();
        let mut differences = Vec::new();
        for own in &self.observations {
            while others.next_if(|other| other.unit < own.unit).is_some() {}
            if let Some(other) = others.next_if(|other| other.unit == own.unit) {
                differences.push(own.log - other.log);
            }
        }
        let interval = student_interval(&differences, 1)?;
        Some(Ratio { bound: self.factor.bound, ..Ratio::of_logs(&differences, Some(interval)) })
    }

    /// Whether other instances might well put the two rules in the other order.
    pub fn is_tied_with(&self, other: &Rank) -> bool {
        self.lead_over(other).is_some_and(|lead| lead.may_be_one())
    }
}
