//! The results of a run, held in memory as a [`Study`].
//!
//! A study has a [`Family`] for each puzzle and metric. A family has a [`Solve`] for each instance
//! and rule set, into which the repeats of that solve are merged.

mod reading;

use indexmap::{IndexMap, IndexSet};

use super::set_name::SetName;
use crate::records::manifest::{FollowUpKind, Manifest, PuzzlePlan, RuleEntry, SetEntry};
use crate::records::results::Verdict;
use crate::records::variant::StoredVariant;

#[derive(Default)]
pub struct Study {
    /// The run's `run.json`. It is `None` if the folder has none, or if several runs were joined.
    pub manifest: Option<Manifest>,
    /// The runs that were joined into this study. It is empty for a single run.
    pub runs: Vec<JoinedRun>,
    pub families: Vec<Family>,
    /// The runs in this run's subfolders.
    pub follow_ups: Vec<(FollowUpKind, Study)>,
    /// The number of rows read from `results.csv`.
    pub rows: u64,
    /// The number of rows read from `estimates.csv`.
    pub estimates: u64,
}

pub struct JoinedRun {
    pub name: String,
    pub manifest: Option<Manifest>,
}

/// The results of one puzzle and metric. Searched and estimated results form separate families.
#[derive(Default)]
pub struct Family {
    pub puzzle: String,
    pub metric: String,
    pub goal: String,
    pub is_estimated: bool,
    /// The rules and sets that `run.json` lists for this family.
    pub plan: Option<PuzzlePlan>,
    /// The names of the plan's sets that are outside programs.
    programs: IndexSet<String>,
    /// The names of those whose solutions may be longer than the shortest, and yet pass their checks.
    any_length: IndexSet<String>,
    pub ids: IndexSet<Box<str>>,
    /// The instances, in the same order as `ids`.
    pub instances: Vec<StudiedInstance>,
    /// Each set's solves, sorted by instance. Sets are in the order in which they first occur.
    pub sets: IndexMap<Box<str>, Vec<Solve>>,
    /// The parsed names of `sets`, in the same order.
    parsed_names: Vec<SetName>,
    /// The text of all solutions, concatenated to save an allocation for each solve.
    pub(super) solutions: String,
}

/// An instance's depth, and the most moves that its solution may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DepthAndLimit {
    pub depth: Option<u32>,
    /// Given instead of `depth` if the instance's label is only an upper bound.
    pub upper_bound: Option<u32>,
    pub limit: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct StudiedInstance {
    pub level: DepthAndLimit,
    /// The length of a solution that passed the checks, if any set found one.
    pub length: Option<u32>,
}

/// One set's result on one instance. If the solve was repeated, the fields come from the repeat
/// with the median time, unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Solve {
    /// An index into the family's instances.
    pub instance: u32,
    pub verdict: Verdict,
    /// Whether the answer failed a check in any repeat.
    pub wrong: bool,
    /// Whether its only fault is that it is not the shortest, and its solver does not promise that.
    pub is_inexact: bool,
    pub length: u16,
    /// `None` if the solver does not count nodes.
    pub nodes: Option<f64>,
    /// Given only if `nodes` is an estimate: the distance to the upper end of its confidence
    /// interval, as a fraction of the estimate.
    pub margin: Option<f32>,
    /// The nodes of all iterations but the last.
    pub nodes_before_last: Option<u64>,
    /// This and `stored` are 0 where they were not counted.
    pub expanded: f32,
    pub stored: f32,
    /// The median CPU time of the repeats.
    pub cpu_ns: f64,
    /// The CPU times of the quickest and the slowest repeat.
    pub quickest_ns: f32,
    pub slowest_ns: f32,
    pub wall_ns: f32,
    /// The byte range of the solution in the family's `solutions`.
    pub(super) solution_start: usize,
    pub(super) solution_end: usize,
}

impl StudiedInstance {
    /// The length of the solve's solution divided by the optimal length, if it found a solution.
    pub fn length_ratio(&self, solve: &Solve) -> Option<f64> {
        if solve.verdict != Verdict::Solved && !solve.is_inexact {
            return None;
        }
        let optimal = self.level.depth.or(self.length)?;
        Some(f64::from(solve.length.max(1)) / f64::from(optimal.max(1)))
    }
}

impl Solve {
    /// An estimate of a tree's size, which has no times and no solution.
    pub(super) fn estimated(instance: u32, nodes: f64, margin: f32) -> Self {
        Self {
            instance,
            verdict: Verdict::Solved,
            wrong: false,
            is_inexact: false,
            length: 0,
            nodes: Some(nodes),
            margin: Some(margin),
            nodes_before_last: None,
            expanded: 0.0,
            stored: 0.0,
            cpu_ns: 0.0,
            quickest_ns: 0.0,
            slowest_ns: 0.0,
            wall_ns: 0.0,
            solution_start: 0,
            solution_end: 0,
        }
    }

    /// Whether the answer is wrong in some other way than being longer than the shortest solution.
    pub fn is_false(&self) -> bool {
        self.wrong && !self.is_inexact
    }

    /// Whether the solve ended with an answer that is right, apart perhaps from its length.
    pub fn is_valid_answer(&self) -> bool {
        self.is_inexact || self.verdict.is_answer() && !self.wrong
    }

    /// Whether the solve was cut off or crashed. Its nodes and time are then only lower bounds.
    pub fn is_unfinished(&self) -> bool {
        self.verdict.is_cut_off() || self.verdict.is_crash()
    }
}

impl Study {
    /// The number of rows that the finished run would have, or `None` if none are known to be
    /// missing.
    pub fn rows_planned(&self) -> Option<u64> {
        Some(self.manifest.as_ref()?.solves).filter(|&planned| self.rows < planned)
    }
}

impl Family {
    /// The variant that `run.json` names, or the plain puzzle without that file.
    pub fn variant(&self) -> StoredVariant {
        self.plan.as_ref().map(|plan| plan.variant.clone()).unwrap_or_default()
    }

    /// The rules that `run.json` lists, or none without that file.
    pub fn planned_rules(&self) -> &[RuleEntry] {
        self.plan.as_ref().map_or(&[], |plan| &plan.rules)
    }

    /// The sets that `run.json` lists, or none without that file.
    pub fn planned_sets(&self) -> &[SetEntry] {
        self.plan.as_ref().map_or(&[], |plan| &plan.sets)
    }

    /// What `run.json` says about a set.
    pub fn entry(&self, set: &str) -> Option<&SetEntry> {
        self.planned_sets().iter().find(|entry| entry.name == set)
    }

    /// The set that has exactly the rules of standard move pruning, and the settings of `set`.
    pub fn standard_set(&self, set: &str) -> Option<&str> {
        let rules = self.planned_rules().iter().filter(|rule| rule.standard);
        let rules = Vec::from_iter(rules.map(|rule| rule.name.as_str()));
        let settings = &self.entry(set)?.settings;
        let is_standard = |entry: &&SetEntry| entry.rules == rules && entry.settings == *settings;
        let entry = self.planned_sets().iter().find(is_standard).filter(|_| !rules.is_empty())?;
        Some(&entry.name)
    }

    /// The solves of `none`. In a sweep, they are those with the same settings as `set`.
    pub fn baseline_of(&self, set: &str) -> &[Solve] {
        if let Some(entry) = self.entry(set) {
            for other in self.planned_sets() {
                if other.base.as_deref() == Some("none") && other.settings == entry.settings {
                    return self.solves(&other.name);
                }
            }
        }
        self.solves("none")
    }

    /// The puzzle and its metric, such as `cube qtm` or `mayan`.
    pub fn name(&self) -> String {
        format!("{} {}", self.puzzle, self.metric).trim_end().to_owned()
    }

    pub fn set_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.sets.keys().map(|name| &**name)
    }

    /// What the name of a set says about its rules. Panics unless `set` is one of `set_names`.
    pub fn parsed_name(&self, set: &str) -> &SetName {
        &self.parsed_names[self.sets.get_index_of(set).expect("a set that was run")]
    }

    /// The solves of a set, or none if the set was not run.
    pub fn solves(&self, set: &str) -> &[Solve] {
        self.sets.get(set).map_or(&[], |solves| solves)
    }

    /// Whether a set is an outside program. Without `run.json`, the only sign of that is that it
    /// counts no nodes.
    pub fn is_program(&self, set: &str) -> bool {
        self.solves(set).first().is_some_and(|solve| solve.nodes.is_none())
            || self.programs.contains(set)
    }

    pub fn solution(&self, solve: &Solve) -> &str {
        &self.solutions[solve.solution_start..solve.solution_end]
    }
}

/// Finds the solve of an instance. `solves` must be sorted by instance.
pub fn solve_of(solves: &[Solve], instance: u32) -> Option<&Solve> {
    Some(&solves[solves.binary_search_by_key(&instance, |solve| solve.instance).ok()?])
}
