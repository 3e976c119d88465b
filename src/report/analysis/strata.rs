//! Groups the instances of a run by difficulty. A stratum holds instances that are about equally
//! hard, such as those of depth 7. A tier holds the strata on which the same rule sets were run.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::report::numbers::whole;
use crate::report::prose::listed;
use crate::report::study::{DepthAndLimit, Family, Solve, StudiedInstance};
use crate::search::Goal;
use crate::wording::counted;

/// The most characters that a plot has for describing its instances.
const LONGEST_OUTLINE: usize = 40;

/// What decides how deep an instance is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StratumKind {
    /// The search ends at the instance's depth.
    Depth,
    /// The solution must be this many moves longer than the instance's depth.
    Spare(u32),
    /// The depth is not known, but the search found an answer.
    Unlabeled,
    /// No set found a solution within the limit.
    Unsolved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stratum {
    pub kind: StratumKind,
    /// The length of the longest solutions that the search tries, if that is known.
    pub moves: Option<u32>,
}

impl Stratum {
    fn of(instance: &StudiedInstance, family: &Family) -> Self {
        let DepthAndLimit { depth, limit, .. } = instance.level;
        let length = instance.length;
        let is_exact_goal = family.goal == Goal::Exact.name();
        let (kind, moves) = match (depth, limit) {
            (Some(depth), Some(limit)) if depth > limit => (StratumKind::Unsolved, Some(limit)),
            (Some(depth), Some(limit)) if depth < limit && is_exact_goal => {
                (StratumKind::Spare(limit - depth), Some(limit))
            }
            (Some(_), _) => (StratumKind::Depth, depth),
            _ if length.is_none() => (StratumKind::Unsolved, limit),
            _ if is_exact_goal || family.is_estimated => (StratumKind::Unlabeled, length),
            _ => (StratumKind::Depth, length),
        };
        Self { kind, moves }
    }

    /// The stratum's name as a column of a CSV file.
    pub fn column_key(self) -> String {
        match (self.kind, self.moves) {
            (_, None) => "unknown_depth".to_owned(),
            (StratumKind::Depth, Some(depth)) => format!("depth_{depth}"),
            (StratumKind::Spare(spare), Some(limit)) => {
                format!("depth_{}_{spare}_spare", limit - spare)
            }
            (StratumKind::Unlabeled, Some(limit)) => format!("limit_{limit}"),
            (StratumKind::Unsolved, Some(limit)) => format!("limit_{limit}_unsolved"),
        }
    }

    pub fn name(self) -> String {
        match (self.kind, self.moves) {
            (_, None) => "unknown depth".to_owned(),
            (StratumKind::Depth, Some(depth)) => format!("depth {depth}"),
            (StratumKind::Spare(spare), Some(limit)) => {
                format!("depth {} + {spare} spare", limit - spare)
            }
            (StratumKind::Unlabeled, Some(limit)) => format!("limit {limit}"),
            (StratumKind::Unsolved, Some(limit)) => format!("limit {limit}, unsolved"),
        }
    }
}

/// A group of strata on which the same sets were run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Main,
    /// The strata that `all` ran and `none` did not, in a run that has both sets.
    Deep,
}

pub struct Strata {
    /// The stratum of each instance.
    strata: Vec<Stratum>,
    /// The strata of the deep tier.
    deep: BTreeSet<Stratum>,
    /// The number of instances in each stratum, so that a description need not count them again.
    sizes: BTreeMap<Stratum, usize>,
}

impl Strata {
    pub fn new(family: &Family) -> Self {
        let strata =
            Vec::from_iter(family.instances.iter().map(|instance| Stratum::of(instance, family)));
        let mut sizes = BTreeMap::new();
        for same_stratum in strata.chunk_by(Stratum::eq) {
            *sizes.entry(same_stratum[0]).or_default() += same_stratum.len();
        }
        let mut result = Self { strata, deep: BTreeSet::new(), sizes };
        if family.sets.contains_key("none") {
            let run_by = |set| family.solves(set).iter().map(|solve| result.of(solve)).collect();
            let all: BTreeSet<_> = run_by("all");
            let none: BTreeSet<_> = run_by("none");
            if all.intersection(&none).next().is_some() {
                result.deep = &all - &none;
            }
        }
        result
    }

    pub fn of(&self, solve: &Solve) -> Stratum {
        self.strata[solve.instance as usize]
    }

    pub fn tiers(&self) -> &'static [Tier] {
        if self.deep.is_empty() { &[Tier::Main] } else { &[Tier::Main, Tier::Deep] }
    }

    /// The deep tier if there is one, and else the main one.
    pub fn last_tier(&self) -> Tier {
        self.tiers()[self.tiers().len() - 1]
    }

    pub fn tier(&self, instance: usize) -> Tier {
        self.tier_of(&self.strata[instance])
    }

    fn tier_of(&self, stratum: &Stratum) -> Tier {
        if self.deep.contains(stratum) { Tier::Deep } else { Tier::Main }
    }

    /// The strata of one tier, or of all tiers for `None`, each with its number of instances.
    fn sizes(&self, tier: Option<Tier>) -> impl Iterator<Item = (Stratum, usize)> {
        let sizes = self.sizes.iter().map(|(&stratum, &size)| (stratum, size));
        sizes.filter(move |(stratum, _)| tier.is_none_or(|tier| self.tier_of(stratum) == tier))
    }

    /// The solves whose instances belong to a tier.
    pub fn within<'a>(&self, tier: Tier, solves: &'a [Solve]) -> Cow<'a, [Solve]> {
        let is_within = |solve: &&Solve| self.tier(solve.instance as usize) == tier;
        if self.deep.is_empty() {
            solves.into()
        } else {
            solves.iter().filter(is_within).copied().collect()
        }
    }

    /// Describes a tier's instances briefly enough for a plot.
    pub fn outline(&self, tier: Tier) -> String {
        let full = self.describe(Some(tier));
        let count: usize = self.sizes(Some(tier)).map(|(_, size)| size).sum();
        if full.len() <= LONGEST_OUTLINE { full } else { counted(count, "instance") }
    }

    /// The range of a tier's depths, as [`span`] gives it.
    pub fn span(&self, tier: Tier) -> String {
        span(&mut self.sizes(Some(tier)).map(|(stratum, _)| stratum))
    }

    /// Groups solves by their stratum.
    pub fn split(&self, solves: &[Solve]) -> BTreeMap<Stratum, Vec<Solve>> {
        let mut groups: BTreeMap<_, Vec<Solve>> = BTreeMap::new();
        for same_stratum in solves.chunk_by(|a, b| self.of(a) == self.of(b)) {
            groups.entry(self.of(&same_stratum[0])).or_default().extend(same_stratum);
        }
        groups
    }

    /// The stratum with the most moves, and its solves. A tie goes to the kind that is declared
    /// first.
    pub fn deepest(&self, solves: &[Solve]) -> Option<(Stratum, Vec<Solve>)> {
        self.split(solves)
            .into_iter()
            .max_by_key(|(stratum, _)| (stratum.moves, Reverse(stratum.kind)))
    }

    /// Describes the instances of one tier, or of all tiers for `None`. For example: `70 instances
    /// of depth 6 to 7`, or with several kinds `130 instances (70 of depth 6 to 7, 30 of depth 5
    /// with spare moves and 30 unsolved at limit 6)`.
    pub fn describe(&self, tier: Option<Tier>) -> String {
        describe_sizes(&mut self.sizes(tier))
    }
}

/// Describes some instances as [`Strata::describe`] does, given the stratum of each.
pub fn describe(strata: impl Iterator<Item = Stratum>) -> String {
    describe_sizes(&mut strata.map(|stratum| (stratum, 1)))
}

/// How deep some instances are searched, in the fewest words: `7 moves` or `3 to 7 moves`.
pub fn span(strata: &mut dyn Iterator<Item = Stratum>) -> String {
    let moves = BTreeSet::from_iter(strata.filter_map(|stratum| stratum.moves));
    match (moves.first(), moves.last()) {
        (Some(fewest), Some(&most)) if *fewest < most => format!("{fewest} to {most} moves"),
        (_, Some(&moves)) => counted(moves, "move"),
        _ => "unknown depth".to_owned(),
    }
}

/// The number of instances of one kind, and the range of their depths or limits.
struct KindSummary {
    count: usize,
    lowest: u32,
    highest: u32,
}

fn describe_sizes(sizes: &mut dyn Iterator<Item = (Stratum, usize)>) -> String {
    // The key is `None` for instances of unknown depth.
    let mut kinds = BTreeMap::new();
    let mut total = 0_usize;
    for (stratum, size) in sizes {
        let (kind, moves) = match (stratum.kind, stratum.moves) {
            (_, None) => (None, 0),
            // Instances with spare moves are described together, by their depth.
            (StratumKind::Spare(spare), Some(limit)) => {
                (Some(StratumKind::Spare(0)), limit - spare)
            }
            (kind, Some(moves)) => (Some(kind), moves),
        };
        let summary =
            kinds.entry(kind).or_insert(KindSummary { count: 0, lowest: moves, highest: moves });
        summary.count += size;
        summary.lowest = summary.lowest.min(moves);
        summary.highest = summary.highest.max(moves);
        total += size;
    }
    let instances = counted(total, "instance");
    let mut parts = Vec::new();
    for (kind, KindSummary { count, lowest, highest }) in &kinds {
        let span =
            if lowest < highest { format!("{lowest} to {highest}") } else { lowest.to_string() };
        let words = match kind {
            Some(StratumKind::Depth) => format!("of depth {span}"),
            Some(StratumKind::Spare(_)) => format!("of depth {span} with spare moves"),
            Some(StratumKind::Unlabeled) => format!("of limit {span}"),
            Some(StratumKind::Unsolved) => format!("unsolved at limit {span}"),
            None => "of unknown depth".to_owned(),
        };
        if kinds.len() == 1 {
            return format!("{instances} {words}");
        }
        parts.push(format!("{} {words}", whole(*count)));
    }
    if parts.is_empty() { instances } else { format!("{instances} ({})", listed(parts)) }
}
