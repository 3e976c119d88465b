//! Computes the statistics of a report. An [`Analysis`] holds them for one puzzle and metric.

pub mod cuts;
pub mod growth;
pub mod ranking;
mod sets;
pub mod shapley;
pub mod strata;
pub mod worth;

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use indexmap::IndexSet;

use super::plot::MOST_FEATURED;
use super::ratio::{Measure, Pairs};
use super::study::{Family, Study};
use crate::records::manifest::{FollowUpKind, TableSetUp};
use crate::records::run_files::CUTS;
use cuts::Cuts;
use sets::SetCatalog;
use shapley::Shapley;
use strata::Strata;
use worth::{EffectKind, Sharing, Worth};

/// A set that removes a rule is left out of the plots if its name is longer than this.
const LONGEST_IN_LEGEND: usize = 24;

pub struct Analysis<'a> {
    pub family: &'a Family,
    /// The names that the sets `none` and `all` have in this run. A sweep adds settings to them.
    pub none: &'a str,
    pub all: &'a str,
    /// The start of the names of this analysis's files, such as `cube-qtm-estimated`.
    pub slug: String,
    /// The start of the names of files about the puzzle as a whole, such as `cube-qtm`.
    pub puzzle_slug: String,
    /// The lookup tables that the run built or loaded for this puzzle. Estimates list none.
    pub tables: Vec<&'a TableSetUp>,
    pub strata: Strata,
    pub cuts: Cuts,
    pub rules: Vec<Worth<'a>>,
    pub sharing: Vec<Sharing<'a>>,
    pub shapley: Option<Shapley<'a>>,
    /// The sets that plots show.
    pub featured: Vec<&'a str>,
    /// The set that represents the run where the report speaks of only one.
    pub main_set: &'a str,
}

/// The analyses of a run, and those of its follow-ups.
pub struct RunAnalyses<'a> {
    pub main: Vec<Analysis<'a>>,
    pub follow_ups: Vec<(FollowUpKind, Analysis<'a>)>,
}

impl<'a> RunAnalyses<'a> {
    /// `folder` is the run's, from which `cuts.csv` is read.
    pub fn new(folder: &Path, study: &'a Study) -> Result<Self> {
        let cuts_file = study.runs.is_empty().then(|| folder.join(CUTS));
        let main = analyze(study, cuts_file.as_deref())?;
        let mut follow_ups = Vec::new();
        for (kind, study) in &study.follow_ups {
            follow_ups.extend(analyze(study, None)?.into_iter().map(|analysis| (*kind, analysis)));
        }
        Ok(Self { main, follow_ups })
    }
}

/// Analyzes each family of a study.
fn analyze<'a>(study: &'a Study, cuts_file: Option<&Path>) -> Result<Vec<Analysis<'a>>> {
    let strata: Vec<Strata> = study.families.iter().map(Strata::new).collect();
    let cuts = match cuts_file {
        Some(path) => Cuts::read(path, study, &strata)?,
        None => strata.iter().map(|_| Cuts::default()).collect(),
    };
    let mut analyses = Vec::new();
    for ((family, strata), cuts) in study.families.iter().zip(strata).zip(cuts) {
        analyses.push(Analysis::new(study, family, strata, cuts, &analyses));
    }
    Ok(analyses)
}

/// The family's name in characters that are safe in a file name, such as `cube-qtm`.
fn file_safe_name(family: &Family) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    family.name().chars().take(40).map(safe).collect()
}

/// The tables of one puzzle. `run.json` records a table's puzzle only as the start of its name.
fn tables_of<'a>(study: &'a Study, slug: &str) -> Vec<&'a TableSetUp> {
    let Some(run) = &study.manifest else { return Vec::new() };
    let prefix = format!("{slug}-");
    run.tables.iter().filter(|table| table.name.starts_with(&prefix)).collect()
}

impl<'a> Analysis<'a> {
    /// The new analysis gets a slug that none of the `earlier` ones has.
    fn new(
        study: &'a Study,
        family: &'a Family,
        strata: Strata,
        cuts: Cuts,
        earlier: &[Self],
    ) -> Self {
        let mut puzzle_slug = file_safe_name(family);
        let mut slug = puzzle_slug.clone();
        if family.is_estimated {
            slug += "-estimated";
        }
        while earlier.iter().any(|other| other.slug == slug) {
            slug.push('_');
            puzzle_slug.clone_from(&slug);
        }
        let tables = if family.is_estimated { Vec::new() } else { tables_of(study, &slug) };
        let sets = SetCatalog::new(family);
        let rules = worth::of_rules(family, &sets, &strata, &cuts);
        let sharing = worth::of_shared_tables(family, &sets, &strata, &cuts);
        let mut analysis = Self {
            family,
            none: sets.none,
            all: sets.all,
            slug,
            puzzle_slug,
            tables,
            strata,
            cuts,
            rules,
            sharing,
            shapley: Shapley::new(family, &sets),
            featured: Vec::new(),
            main_set: "",
        };
        analysis.main_set = analysis.choose_main_set();
        analysis.featured = analysis.choose_featured();
        analysis
    }

    /// Whether the run removed rules from `all` systematically. One or two removals are taken for
    /// sets that the user picked.
    pub fn has_removals(&self) -> bool {
        self.rules.iter().filter(|worth| worth.removed.is_some()).count() > 2
    }

    pub fn is_unsound(&self, set: &str) -> bool {
        self.family.entry(set).is_some_and(|entry| !entry.sound)
    }

    /// Whether `set` names a user-defined solver or an outside program instead of a rule set.
    pub fn is_solver_or_program(&self, set: &str) -> bool {
        self.family.is_program(set) || self.family.entry(set).is_some_and(|entry| entry.solver)
    }

    /// Prefers an outside program, then `all` if the run measures the rules in it, then the set
    /// with the most correct answers, and then the one with the fewest nodes.
    fn choose_main_set(&self) -> &'a str {
        let family = self.family;
        if family.sets.len() == 1 {
            return family.set_names().next().unwrap_or_default();
        }
        let measures_rules = self.shapley.is_some() || self.has_removals();
        let preference = |set: &&str| {
            let solves = family.solves(set);
            let correct =
                solves.iter().filter(|solve| solve.verdict.is_answer() && !solve.wrong).count();
            // The bits of floats that are not negative sort as the floats do.
            let nodes = Measure::Nodes.geometric_mean(solves).unwrap_or(0.0).to_bits();
            let is_all = *set == self.all;
            (family.is_program(set), measures_rules && is_all, correct, Reverse(nodes), is_all)
        };
        family.set_names().max_by_key(preference).unwrap_or_default()
    }

    /// Chooses all sets if they fit in a plot. Otherwise it chooses, in this order, `none`,
    /// `classic`, `all`, the main set, solvers and programs, the two best rules alone, and the
    /// removals that cost most.
    fn choose_featured(&self) -> Vec<&'a str> {
        let family = self.family;
        if family.sets.len() <= MOST_FEATURED {
            return family.set_names().collect();
        }
        let mut sets = Vec::new();
        for set in [self.none, "classic", self.all, self.main_set] {
            if family.sets.contains_key(set) && !self.duplicates_none(set) {
                sets.push(set);
            }
        }
        for entry in family.planned_sets() {
            if entry.solver && family.sets.contains_key(&*entry.name) {
                sets.push(&entry.name);
            }
        }
        sets.extend(family.set_names().filter(|set| family.is_program(set)));

        let alone = worth::ranked(&self.rules, EffectKind::Alone, |gain| gain.nodes);
        let mut removed = worth::ranked(&self.rules, EffectKind::Removed, |gain| gain.nodes);
        removed.retain(|effect| effect.set.len() <= LONGEST_IN_LEGEND);
        removed.truncate(if alone.is_empty() { 4 } else { 1 });
        for effect in alone.iter().take(2).chain(&removed) {
            sets.push(effect.set);
        }
        if sets.len() < 3 {
            let others: Vec<&str> =
                family.set_names().filter(|set| !sets.contains(set)).take(4).collect();
            sets.extend(others);
        }
        let distinct: IndexSet<&str> = sets.into_iter().collect();
        distinct.into_iter().take(MOST_FEATURED).collect()
    }

    /// Whether another set needs exactly as many nodes as `none`, so that its line would hide it.
    fn duplicates_none(&self, set: &str) -> bool {
        let pairs = Pairs::new(self.family.solves(self.none), self.family.solves(set));
        set != self.none && pairs.ratio(Measure::Nodes).is_some_and(|ratio| ratio.value == 1.0)
    }
}
