//! Reads a run's folder into a [`Study`].

use std::path::Path;

use anyhow::{Result, ensure};

use super::{DepthAndLimit, Family, Solve, StudiedInstance, Study};
use crate::progress::warn;
use crate::records::manifest::{Manifest, PuzzlePlan, SetEntry};
use crate::records::results::{self, ResultRow, Verdict, WRONG_LENGTH};
use crate::records::run_files;
use crate::report::set_name::SetName;
use crate::search::Goal;
use crate::statistics::median;

const MAX_FAMILIES: usize = 32;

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
    pub(in crate::report) fn family(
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
    pub(in crate::report) fn add_instance(
        &mut self,
        id: &str,
        instance: StudiedInstance,
    ) -> Result<u32> {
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
    pub(in crate::report) fn solves_mut(&mut self, set: &str) -> &mut Vec<Solve> {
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
}

impl Solve {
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
