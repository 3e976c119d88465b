//! What the results of one puzzle and metric show, as numbers.

pub mod cuts;
pub mod growth;
mod sets;
pub mod shapley;
pub mod strata;
pub mod worth;

use super::ratio::{Cost, Pairs};
use super::study::Family;
use crate::records::manifest::PuzzlePlan;
use cuts::Cuts;
use sets::Sets;
use shapley::Factorial;
use strata::Strata;
use worth::Worth;

/// More lines than this make a tangle.
pub const MOST_FEATURED: usize = 7;
const LONGEST_IN_LEGEND: usize = 24;

pub struct Analysis<'a> {
    pub family: &'a Family,
    pub plan: Option<&'a PuzzlePlan>,
    /// Starts the names of its files.
    pub slug: String,
    pub strata: Strata,
    pub cuts: Cuts,
    pub rules: Vec<Worth<'a>>,
    pub factorial: Option<Factorial<'a>>,
    /// The sets that plots show.
    pub featured: Vec<&'a str>,
}

impl<'a> Analysis<'a> {
    pub fn new(
        family: &'a Family,
        plan: Option<&'a PuzzlePlan>,
        slug: String,
        strata: Strata,
        cuts: Cuts,
    ) -> Self {
        let sets = Sets::new(family, plan);
        let factorial = Factorial::new(family, &sets);
        let rules = worth::of_rules(family, &sets, &strata, &cuts);
        let mut analysis =
            Self { family, plan, slug, strata, cuts, rules, factorial, featured: Vec::new() };
        analysis.featured = featured(&analysis);
        analysis
    }

    pub fn is_unsound(&self, set: &str) -> bool {
        self.plan.iter().flat_map(|plan| &plan.sets).any(|entry| entry.name == set && !entry.sound)
    }

    /// Whether this is an outside solver or program, and no rule set.
    pub fn is_outsider(&self, set: &str) -> bool {
        let mut entries = self.plan.iter().flat_map(|plan| &plan.sets);
        self.family.is_program(set) || entries.any(|entry| entry.solver && entry.name == set)
    }

    /// The set that stands for the run: `all`, or else the last other than `none` that plots show.
    pub fn main_set(&self) -> &'a str {
        let rank = |set: &&str| (*set == "all", *set != "none");
        self.featured.iter().copied().max_by_key(rank).unwrap_or_default()
    }
}

/// All sets of a small plan. Of a large one: the named sets, outside solvers and programs, the two best rules
/// alone, and the removals that cost most.
fn featured<'a>(analysis: &Analysis<'a>) -> Vec<&'a str> {
    let (family, rules) = (analysis.family, &analysis.rules);
    if family.sets.len() <= MOST_FEATURED {
        return family.set_names().collect();
    }
    let repeats_none = |set: &str| {
        let pairs = Pairs::new(family.solves("none"), family.solves(set));
        set != "none" && pairs.ratio(Cost::Nodes).is_some_and(|ratio| ratio.value == 1.0)
    };
    let mut sets: Vec<&str> = ["none", "classic", "all"]
        .into_iter()
        .filter(|set| family.sets.contains_key(*set) && !repeats_none(set))
        .collect();
    let solvers = analysis.plan.iter().flat_map(|plan| &plan.sets).filter(|entry| entry.solver);
    sets.extend(solvers.map(|entry| &*entry.name).filter(|set| family.sets.contains_key(*set)));
    sets.extend(family.set_names().filter(|set| family.is_program(set)));
    let alone = worth::ranked(rules, |worth| worth.alone.as_ref(), |gain| gain.nodes);
    let mut removed = worth::ranked(rules, |worth| worth.removed.as_ref(), |gain| gain.nodes);
    // Spelled out, a removal is too long for a legend.
    removed.retain(|(_, trial)| trial.set.len() <= LONGEST_IN_LEGEND);
    let removals = if alone.is_empty() { 4 } else { 1 };
    sets.extend(
        alone.iter().take(2).chain(removed.iter().take(removals)).map(|(_, trial)| trial.set),
    );
    if sets.len() < 3 {
        let others: Vec<&str> =
            family.set_names().filter(|set| !sets.contains(set)).take(4).collect();
        sets.extend(others);
    }
    let whole = analysis.factorial.as_ref().map(|factorial| factorial.whole);
    sets.extend(whole.filter(|_| !sets.contains(&"all")));
    let mut distinct = indexmap::IndexSet::<&str>::from_iter(sets);
    distinct.truncate(MOST_FEATURED);
    distinct.into_iter().collect()
}
