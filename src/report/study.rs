//! The results of a run, held in memory as a [`Study`].
//!
//! A study has a [`Family`] for each puzzle and metric. A family has a [`Solve`] for each instance
//! and rule set, into which the repeats of that solve are merged.

use std::path::Path;

use anyhow::{Result, ensure};
use indexmap::{IndexMap, IndexSet};

use super::set_name::SetName;
use crate::progress::warn;
use crate::records::manifest::{FollowUpKind, Manifest, PuzzlePlan, RuleEntry, SetEntry};
use crate::records::results::{self, ResultRow, Verdict, WRONG_LENGTH};
use crate::records::run_files;
use crate::records::variant::StoredVariant;
use crate::search::Goal;
use crate::statistics::median;

const MAX_FAMILIES: usize = 32;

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

    /// Merges the repeats of one solve, which must be sorted by CPU time.
    fn merged(repeats: &[Self]) -> Self {
        if let [only] = repeats {
            return *only;
        }
        Self {
            wrong: repeats.iter().any(|solve| solve.wrong),
            is_inexact: repeats.iter().any(|solve| solve.is_inexact)
                && !repeats.iter().any(Self::is_false),
            cpu_ns: median(repeats.iter().map(|solve| solve.cpu_ns)).unwrap_or_default(),
            quickest_ns: repeats[0].quickest_ns,
            slowest_ns: repeats[repeats.len() - 1].slowest_ns,
            ..repeats[repeats.len() / 2]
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
    pub fn read(folder: &Path) -> Result<Self> {
        ensure!(!folder.is_file(), "{} is a file; name a run's folder", folder.display());
        let mut study = Self { manifest: Manifest::read(folder)?, ..Self::default() };
        results::read(&folder.join(run_files::RESULTS), |row| study.add(row))?;
        study.merge_repeats();
        study.families.iter_mut().for_each(Family::mark_inexact);
        Ok(study)
    }

    /// Reads the follow-ups that the manifest lists. One whose subfolder was not copied along with
    /// the run is left out.
    pub fn read_follow_ups(&mut self, folder: &Path) -> Result<()> {
        for follow_up in self.manifest.iter().flat_map(|run| &run.follow_ups) {
            let subfolder = folder.join(follow_up.kind.folder());
            if subfolder.join(run_files::RESULTS).exists() {
                self.follow_ups.push((follow_up.kind, Self::read(&subfolder)?));
            } else {
                warn(format!(
                    "{} has no results, so the report leaves it out",
                    subfolder.display()
                ));
            }
        }
        Ok(())
    }

    /// The family of this puzzle and metric, which is added if it is new.
    pub(super) fn family(
        &mut self,
        puzzle: &str,
        metric: &str,
        goal: &str,
        is_estimated: bool,
    ) -> Result<&mut Family> {
        let known = self.families.iter().position(|family| {
            family.puzzle == puzzle
                && family.metric == metric
                && family.is_estimated == is_estimated
        });
        let index = known.unwrap_or(self.families.len());
        if known.is_none() {
            ensure!(index < MAX_FAMILIES, "a run holds at most {MAX_FAMILIES} puzzles and metrics");
            let plan = self.plan_for(puzzle, metric, is_estimated);
            let names = |keep: fn(&&SetEntry) -> bool| {
                let sets = plan.iter().flat_map(|plan| &plan.sets);
                sets.filter(keep).map(|set| set.name.clone()).collect()
            };
            let programs = names(|set| set.program.is_some());
            let any_length = names(|set| set.any_length);
            self.families.push(Family {
                puzzle: puzzle.into(),
                metric: metric.into(),
                goal: goal.into(),
                is_estimated,
                plan,
                programs,
                any_length,
                ..Family::default()
            });
        }
        let family = &mut self.families[index];
        ensure!(
            goal == family.goal,
            "the goal is `{goal}`, but earlier rows of {} have `{}`; report each goal on its own",
            family.name(),
            family.goal
        );
        Ok(family)
    }

    /// The manifest's plan for a puzzle and metric, narrowed to its searched or its estimated sets.
    fn plan_for(&self, puzzle: &str, metric: &str, is_estimated: bool) -> Option<PuzzlePlan> {
        let plans = &self.manifest.as_ref()?.puzzles;
        let mut plan =
            plans.iter().find(|plan| plan.puzzle == puzzle && plan.metric == metric)?.clone();
        let estimated_sets = std::mem::take(&mut plan.estimated);
        if is_estimated {
            plan.sets = estimated_sets;
        } else if !estimated_sets.is_empty() {
            // The Shapley orders belong to the estimated sets, if there are any.
            plan.orders = None;
        }
        Some(plan)
    }

    fn add(&mut self, row: ResultRow) -> Result<()> {
        self.rows += 1;
        self.family(row.puzzle, row.metric, row.goal, false)?.add(row)
    }

    /// Sorts each set's solves by instance, and leaves one solve for each instance.
    fn merge_repeats(&mut self) {
        for solves in self.families.iter_mut().flat_map(|family| family.sets.values_mut()) {
            if solves.is_sorted_by(|a, b| a.instance < b.instance) {
                continue;
            }
            solves.sort_by(|a, b| a.instance.cmp(&b.instance).then(a.cpu_ns.total_cmp(&b.cpu_ns)));
            *solves = solves.chunk_by(|a, b| a.instance == b.instance).map(Solve::merged).collect();
        }
    }

    /// The number of rows that the finished run would have, or `None` if none are known to be
    /// missing.
    pub fn rows_planned(&self) -> Option<u64> {
        Some(self.manifest.as_ref()?.solves).filter(|&planned| self.rows < planned)
    }
}

impl Family {
    fn add(&mut self, row: ResultRow) -> Result<()> {
        let (depth, upper_bound) = row.depth_and_upper_bound();
        let level = DepthAndLimit { depth, upper_bound, limit: row.limit };
        let instance = self.add_instance(row.id, StudiedInstance { level, length: None })?;
        let known = &mut self.instances[instance as usize];
        let wrong = row.wrong != 0 || row.outcome == Verdict::WrongAnswer;
        if !wrong && known.length.is_none() && !self.any_length.contains(row.config) {
            known.length = row.length;
        }

        // Consecutive rows usually have the same solution, which is then stored only once.
        if !self.solutions.ends_with(row.solution) {
            self.solutions.push_str(row.solution);
        }
        let solution_end = self.solutions.len();
        let is_judged_too_long = row.outcome == Verdict::WrongAnswer
            && row.reason.starts_with(WRONG_LENGTH)
            && self.goal == Goal::Shortest.name();
        self.solves_mut(row.config).push(Solve {
            instance,
            is_inexact: is_judged_too_long,
            length: row.length.unwrap_or(0).min(u16::MAX.into()) as u16,
            margin: None,
            verdict: row.outcome,
            wrong,
            nodes: row.nodes.map(|nodes| nodes as f64),
            nodes_before_last: row.nodes_before_last,
            expanded: row.expanded.unwrap_or(0) as f32,
            stored: row.stored.unwrap_or(0) as f32,
            cpu_ns: row.cpu_ns as f64,
            quickest_ns: row.cpu_ns as f32,
            slowest_ns: row.cpu_ns as f32,
            wall_ns: row.wall_ns as f32,
            solution_start: solution_end - row.solution.len(),
            solution_end,
        });
        Ok(())
    }

    /// Adds the instance unless its id is known, and returns its index.
    pub(super) fn add_instance(&mut self, id: &str, instance: StudiedInstance) -> Result<u32> {
        // The rows of an instance are usually adjacent, so trying the last id saves most hashing.
        let index = match self.ids.last() {
            Some(last) if **last == *id => self.ids.len() - 1,
            _ => self.ids.insert_full(id.into()).0,
        };
        if index == self.instances.len() {
            self.instances.push(instance);
        }
        let known = &mut self.instances[index];
        known.length = known.length.or(instance.length);
        ensure!(
            known.level == instance.level,
            "`{id}` has another depth or limit in an earlier row"
        );
        Ok(index as u32)
    }

    /// The solves of a set, which is added if it is new.
    pub(super) fn solves_mut(&mut self, set: &str) -> &mut Vec<Solve> {
        let known = match self.sets.last() {
            Some((last, _)) if **last == *set => Some(self.sets.len() - 1),
            _ => self.sets.get_index_of(set),
        };
        let index = known.unwrap_or(self.sets.len());
        if known.is_none() {
            self.sets.insert(set.into(), Vec::new());
            self.parsed_names.push(SetName::parse(set));
        }
        &mut self.sets[index]
    }

    /// Sets `is_inexact` on solves whose only fault is that their set does not promise the shortest
    /// solution. A set counts as such if it is declared unsound and found a longer solution
    /// somewhere.
    fn mark_inexact(&mut self) {
        let Some(plan) = &self.plan else { return };
        if self.goal != Goal::Shortest.name() {
            return;
        }
        for entry in plan.sets.iter().filter(|set| !set.sound) {
            let Some(solves) = self.sets.get_mut(&*entry.name) else { continue };
            let ratio = |solve: &Solve| self.instances[solve.instance as usize].length_ratio(solve);
            if solves.iter().any(|solve| ratio(solve) > Some(1.0)) {
                for solve in solves {
                    // A set of any length is checked only against the label, which may give no depth.
                    solve.is_inexact = match entry.any_length {
                        true => ratio(solve) > Some(1.0),
                        false => solve.wrong && ratio(solve) >= Some(1.0),
                    };
                    solve.wrong |= solve.is_inexact;
                }
            }
        }
    }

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

#[cfg(test)]
impl Study {
    /// A study of made-up rows. Each is `set, instance, depth, nodes, nanoseconds, verdict`.
    pub fn made_up<'a>(
        rows: impl IntoIterator<Item = (&'a str, u32, u32, u64, u64, Verdict)>,
    ) -> Self {
        let mut study = Self::default();
        for (config, instance, depth, nodes, cpu_ns, outcome) in rows {
            let row = ResultRow {
                id: &format!("d{depth}-{instance}"),
                puzzle: "toy",
                metric: "",
                depth: Some(depth),
                limit: None,
                goal: "shortest",
                config,
                repeat: 1,
                outcome,
                wrong: 0,
                length: None,
                solution: "",
                nodes: Some(nodes),
                cpu_ns,
                wall_ns: cpu_ns,
                nodes_before_last: None,
                cuts: None,
                reason: "",
                peak_memory_bytes: None,
                label: "exact",
                expanded: None,
                stored: None,
            };
            study.add(row).unwrap();
        }
        study.merge_repeats();
        study
    }
}
