//! A run's results in memory: a solve for each instance and set, its repeats folded into one.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::statistics::median;
use crate::format::results::{self, Row, Verdict};

pub struct Study {
    pub families: Vec<Family>,
    pub rows: u64,
}

/// The results of one puzzle and metric.
#[derive(Default)]
pub struct Family {
    pub puzzle: String,
    pub metric: String,
    pub goal: String,
    pub instances: Vec<Level>,
    /// In the order in which they first occur.
    pub sets: Vec<Set>,
}

/// How deep an instance is, and how deep it was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub depth: Option<u32>,
    pub limit: Option<u32>,
}

pub struct Set {
    pub name: String,
    /// Sorted by instance.
    pub solves: Vec<Solve>,
}

#[derive(Clone, Copy, Debug)]
pub struct Solve {
    /// A place in the family's instances.
    pub instance: u32,
    /// That of the repeat with the median time.
    pub verdict: Verdict,
    /// In any repeat.
    pub wrong: bool,
    /// The slowest repeat's time over the quickest's.
    pub spread: f32,
    /// Likewise that repeat's, where the solver counts them.
    pub nodes: Option<u64>,
    /// The median of the repeats.
    pub cpu_ns: f64,
}

/// Numbers names in the order in which they come.
#[derive(Default)]
struct Numbering(HashMap<Box<str>, u32>);

impl Numbering {
    fn of(&mut self, name: &str, on_new: impl FnOnce()) -> u32 {
        self.0.get(name).copied().unwrap_or_else(|| {
            on_new();
            let number = self.0.len() as u32;
            self.0.insert(name.into(), number);
            number
        })
    }
}

impl Study {
    pub fn read(path: &Path) -> Result<Self> {
        let mut families: Vec<(Family, Numbering, Numbering)> = Vec::new();
        let mut rows = 0;
        results::read(path, |row: Row| {
            let is_own =
                |family: &Family| family.puzzle == row.puzzle && family.metric == row.metric;
            let place =
                families.iter().position(|(family, ..)| is_own(family)).unwrap_or(families.len());
            if place == families.len() {
                let (puzzle, metric, goal) =
                    (row.puzzle.into(), row.metric.into(), row.goal.into());
                families.push((
                    Family { puzzle, metric, goal, ..Family::default() },
                    Numbering::default(),
                    Numbering::default(),
                ));
            }
            let (family, ids, set_names) = &mut families[place];
            let instance = ids
                .of(row.id, || family.instances.push(Level { depth: row.depth, limit: row.limit }));
            let set = set_names.of(row.config, || {
                family.sets.push(Set { name: row.config.into(), solves: Vec::new() })
            });
            family.sets[set as usize].solves.push(Solve {
                instance,
                verdict: row.outcome,
                wrong: row.wrong != 0,
                spread: 1.0,
                nodes: row.nodes,
                cpu_ns: row.cpu_ns as f64,
            });
            rows += 1;
            Ok(())
        })?;
        let mut families: Vec<Family> = families.into_iter().map(|(family, ..)| family).collect();
        families.iter_mut().flat_map(|family| &mut family.sets).for_each(Set::fold_repeats);
        Ok(Self { families, rows })
    }
}

impl Family {
    pub fn set(&self, name: &str) -> Option<&Set> {
        self.sets.iter().find(|set| set.name == name)
    }
}

impl Set {
    fn fold_repeats(&mut self) {
        self.solves.sort_by(|a, b| a.instance.cmp(&b.instance).then(a.cpu_ns.total_cmp(&b.cpu_ns)));
        let fold = |repeats: &[Solve]| Solve {
            wrong: repeats.iter().any(|solve| solve.wrong),
            spread: (repeats[repeats.len() - 1].cpu_ns.max(1.0) / repeats[0].cpu_ns.max(1.0))
                as f32,
            cpu_ns: median(repeats.iter().map(|solve| solve.cpu_ns)).unwrap_or_default(),
            ..repeats[repeats.len() / 2]
        };
        self.solves = self.solves.chunk_by(|a, b| a.instance == b.instance).map(fold).collect();
    }
}

/// Counts and sums over some solves.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub instances: usize,
    pub solved: usize,
    pub no_solution: usize,
    pub cut_off: usize,
    pub wrong: usize,
    pub nodes: Option<u64>,
    pub cpu_ns: f64,
}

impl Totals {
    pub fn of(solves: &[Solve]) -> Self {
        let count = |test: fn(&Solve) -> bool| solves.iter().filter(|solve| test(solve)).count();
        Self {
            instances: solves.len(),
            solved: count(|solve| solve.verdict == Verdict::Solved),
            no_solution: count(|solve| solve.verdict == Verdict::NoSolution),
            cut_off: count(|solve| solve.verdict.is_cut_off()),
            wrong: count(|solve| solve.wrong),
            nodes: solves
                .iter()
                .try_fold(0, |sum: u64, solve| Some(sum.saturating_add(solve.nodes?))),
            cpu_ns: solves.iter().map(|solve| solve.cpu_ns).sum(),
        }
    }
}
