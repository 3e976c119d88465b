//! A run in memory: a solve for each instance and set, its repeats folded into one.

use std::path::Path;

use anyhow::{Result, ensure};
use indexmap::{IndexMap, IndexSet};

use super::statistics::median;
use crate::records::manifest::{Manifest, PuzzlePlan};
use crate::records::results::{self, Row, Verdict};
use crate::records::run_files;

const MAX_FAMILIES: usize = 32;

pub struct Study {
    pub manifest: Option<Manifest>,
    pub families: Vec<Family>,
    pub rows: u64,
}

/// The results of one puzzle and metric.
#[derive(Default)]
pub struct Family {
    pub puzzle: String,
    pub metric: String,
    pub goal: String,
    pub ids: IndexSet<Box<str>>,
    /// In the order of `ids`.
    pub instances: Vec<Instance>,
    /// Each set's solves, sorted by instance. Sets are in the order in which they first occur.
    pub sets: IndexMap<Box<str>, Vec<Solve>>,
    /// The solutions, end to end.
    solutions: String,
}

/// How deep an instance is, and how deep it was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub depth: Option<u32>,
    /// In place of the depth, where the label gives no more.
    pub upper_bound: Option<u32>,
    pub limit: Option<u32>,
}

pub struct Instance {
    pub level: Level,
    /// Of a solution that passed the checks, if any set found one.
    pub length: Option<u32>,
}

/// A repeat's fields are those of the one with the median time.
#[derive(Clone, Copy, Debug)]
pub struct Solve {
    /// A place in the family's instances.
    pub instance: u32,
    pub verdict: Verdict,
    /// In any repeat.
    pub wrong: bool,
    /// Where the solver counts them.
    pub nodes: Option<u64>,
    pub nodes_before_last: Option<u64>,
    /// The median of the repeats.
    pub cpu_ns: f64,
    pub quickest_ns: f32,
    pub slowest_ns: f32,
    pub wall_ns: f32,
    solution: (usize, usize),
}

impl Solve {
    /// Its costs are then only lower bounds.
    pub fn is_unfinished(&self) -> bool {
        self.verdict.is_cut_off() || self.verdict == Verdict::Crashed
    }
}

impl Study {
    pub fn read(folder: &Path) -> Result<Self> {
        ensure!(!folder.is_file(), "{} is a file; name a run's folder", folder.display());
        let mut study = Self { manifest: Manifest::read(folder)?, families: Vec::new(), rows: 0 };
        results::read(&folder.join(run_files::RESULTS), |row| study.add(row))?;
        study.fold_repeats();
        Ok(study)
    }

    fn add(&mut self, row: Row) -> Result<()> {
        let is_own = |family: &Family| family.puzzle == row.puzzle && family.metric == row.metric;
        let place = self.families.iter().position(is_own).unwrap_or(self.families.len());
        if place == self.families.len() {
            ensure!(place < MAX_FAMILIES, "a run holds at most {MAX_FAMILIES} puzzles and metrics");
            let (puzzle, metric, goal) = (row.puzzle.into(), row.metric.into(), row.goal.into());
            self.families.push(Family { puzzle, metric, goal, ..Family::default() });
        }
        self.rows += 1;
        self.families[place].add(row)
    }

    fn fold_repeats(&mut self) {
        let fold = |repeats: &[Solve]| match repeats {
            [only] => *only,
            _ => Solve {
                wrong: repeats.iter().any(|solve| solve.wrong),
                cpu_ns: median(repeats.iter().map(|solve| solve.cpu_ns)).unwrap_or_default(),
                quickest_ns: repeats[0].quickest_ns,
                slowest_ns: repeats[repeats.len() - 1].slowest_ns,
                ..repeats[repeats.len() / 2]
            },
        };
        for solves in self.families.iter_mut().flat_map(|family| family.sets.values_mut()) {
            solves.sort_by(|a, b| a.instance.cmp(&b.instance).then(a.cpu_ns.total_cmp(&b.cpu_ns)));
            *solves = solves.chunk_by(|a, b| a.instance == b.instance).map(fold).collect();
        }
    }

    /// What `run.json` says of the family's rules and sets.
    pub fn plan(&self, family: &Family) -> Option<&PuzzlePlan> {
        let is_own =
            |plan: &&PuzzlePlan| plan.puzzle == family.puzzle && plan.metric == family.metric;
        self.manifest.as_ref()?.puzzles.iter().find(is_own)
    }

    /// The rows that the run would have if it were finished, if it is not.
    pub fn rows_planned(&self) -> Option<u64> {
        Some(self.manifest.as_ref()?.solves).filter(|&planned| self.rows < planned)
    }
}

impl Family {
    fn add(&mut self, row: Row) -> Result<()> {
        ensure!(
            row.goal == self.goal,
            "the goal is `{}`, but earlier rows of {} have `{}`; report each goal on its own",
            row.goal,
            self.name(),
            self.goal
        );
        let (depth, upper_bound) = row.depth_and_upper_bound();
        let level = Level { depth, upper_bound, limit: row.limit };
        let instance = self.ids.get_index_of(row.id).unwrap_or_else(|| {
            self.instances.push(Instance { level, length: None });
            self.ids.insert_full(row.id.into()).0
        });
        let known = &mut self.instances[instance];
        ensure!(known.level == level, "`{}` has another depth or limit in an earlier row", row.id);
        let wrong = row.wrong != 0 || row.outcome == Verdict::WrongAnswer;
        known.length = known.length.or(row.length.filter(|_| !wrong));

        // The sets of one instance mostly agree, and then share the text.
        if !self.solutions.ends_with(row.solution) {
            self.solutions.push_str(row.solution);
        }
        let set = (self.sets.get_index_of(row.config))
            .unwrap_or_else(|| self.sets.insert_full(row.config.into(), Vec::new()).0);
        self.sets[set].push(Solve {
            instance: instance as u32,
            verdict: row.outcome,
            wrong,
            nodes: row.nodes,
            nodes_before_last: row.nodes_before_last,
            cpu_ns: row.cpu_ns as f64,
            quickest_ns: row.cpu_ns as f32,
            slowest_ns: row.cpu_ns as f32,
            wall_ns: row.wall_ns as f32,
            solution: (self.solutions.len() - row.solution.len(), self.solutions.len()),
        });
        Ok(())
    }

    /// `cube qtm`, `mayan`.
    pub fn name(&self) -> String {
        format!("{} {}", self.puzzle, self.metric).trim_end().to_owned()
    }

    pub fn set_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.sets.keys().map(|name| &**name)
    }

    /// Empty if the set was not run.
    pub fn solves(&self, set: &str) -> &[Solve] {
        self.sets.get(set).map_or(&[], |solves| solves)
    }

    /// An outside program, unlike a rule set, counts no nodes.
    pub fn is_program(&self, set: &str) -> bool {
        self.solves(set).first().is_some_and(|solve| solve.nodes.is_none())
    }

    pub fn solution(&self, solve: &Solve) -> &str {
        &self.solutions[solve.solution.0..solve.solution.1]
    }
}

/// The solve of this instance among solves sorted by instance.
pub fn solve_of(solves: &[Solve], instance: u32) -> Option<&Solve> {
    Some(&solves[solves.binary_search_by_key(&instance, |solve| solve.instance).ok()?])
}

/// Counts and sums over some solves.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub instances: usize,
    pub solved: usize,
    pub no_solution: usize,
    pub cut_off: usize,
    pub crashed: usize,
    pub wrong: usize,
    pub nodes: Option<u64>,
    pub cpu_ns: f64,
}

impl Totals {
    pub fn of<'a>(solves: impl IntoIterator<Item = &'a Solve>) -> Self {
        let mut totals = Self { nodes: Some(0), ..Self::default() };
        for solve in solves {
            totals.instances += 1;
            totals.solved += usize::from(solve.verdict == Verdict::Solved);
            totals.no_solution += usize::from(solve.verdict == Verdict::NoSolution);
            totals.cut_off += usize::from(solve.verdict.is_cut_off());
            totals.crashed += usize::from(solve.verdict == Verdict::Crashed);
            totals.wrong += usize::from(solve.wrong);
            totals.nodes = totals.nodes.zip(solve.nodes).map(|(sum, n)| sum.saturating_add(n));
            totals.cpu_ns += solve.cpu_ns;
        }
        totals
    }

    pub fn ns_per_node(&self) -> Option<f64> {
        self.nodes.filter(|&nodes| nodes > 0).map(|nodes| self.cpu_ns / nodes as f64)
    }
}

#[cfg(test)]
impl Study {
    /// A study of made-up rows. Each is `set, instance, depth, nodes, nanoseconds, verdict`.
    pub fn made_up<'a>(
        rows: impl IntoIterator<Item = (&'a str, u32, u32, u64, u64, Verdict)>,
    ) -> Self {
        let mut study = Self { manifest: None, families: Vec::new(), rows: 0 };
        for (config, instance, depth, nodes, cpu_ns, outcome) in rows {
            let row = Row {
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
            };
            study.add(row).unwrap();
        }
        study.fold_repeats();
        study
    }
}
