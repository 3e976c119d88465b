//! Joins several runs of one dataset into one study, to report on them side by side. The run
//! becomes a setting of each rule set, as in a sweep: `all` of the run `old` is named
//! `all@run=old`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::compare::check_same_dataset;
use super::study::{Family, JoinedRun, Solve, Study};
use crate::records::manifest::{PuzzlePlan, SetEntry, SettingEntry};
use crate::sorting;

/// The name of the setting that tells which run a set comes from.
pub const RUN_SETTING: &str = "run";

/// Names each run after its folder. If two folders have the same name, all go by their paths.
fn run_names(folders: &[&Path]) -> Result<Vec<String>> {
    let paths: HashSet<_> = folders.iter().flat_map(|folder| folder.canonicalize()).collect();
    ensure!(paths.len() == folders.len(), "a run is named twice");
    let file_names: HashSet<_> = folders.iter().flat_map(|folder| folder.file_name()).collect();
    let mut names = Vec::new();
    for folder in folders {
        let name = match folder.file_name() {
            Some(name) if file_names.len() == folders.len() => name,
            _ => folder.as_os_str(),
        };
        names.push(name.display().to_string());
    }
    Ok(names)
}

pub fn join(folders: &[&Path], studies: Vec<Study>) -> Result<Study> {
    for (folder, study) in folders.iter().zip(&studies).skip(1) {
        check_same_dataset([folders[0], folder], [&studies[0], study])?;
    }
    let mut joined = Study::default();
    for (name, study) in run_names(folders)?.into_iter().zip(studies) {
        joined.rows += study.rows;
        joined.estimates += study.estimates;
        for source in study.families {
            let target =
                joined.family(&source.puzzle, &source.metric, &source.goal, source.is_estimated)?;
            copy_solves(&source, target, &name)?;
        }
        joined.runs.push(JoinedRun { name, manifest: study.manifest });
    }
    Ok(joined)
}

/// Copies the instances, sets and solves of one run's family into the joined family.
fn copy_solves(source: &Family, target: &mut Family, run: &str) -> Result<()> {
    let mut target_indices = Vec::new();
    for (id, &instance) in source.ids.iter().zip(&source.instances) {
        target_indices.push(target.add_instance(id, instance)?);
    }
    let solution_offset = target.solutions.len();
    target.solutions += &source.solutions;
    for (set, solves) in &source.sets {
        let mut entry = match source.entry(set) {
            Some(entry) => entry.clone(),
            None => SetEntry { name: set.to_string(), sound: true, ..SetEntry::default() },
        };
        entry.base.get_or_insert(set.to_string());
        entry.name += &format!("@{RUN_SETTING}={run}");
        entry.settings.push(SettingEntry {
            name: RUN_SETTING.into(),
            text: run.into(),
            value: None,
        });

        let target_solves = target.solves_mut(&entry.name);
        for solve in solves {
            target_solves.push(Solve {
                instance: target_indices[solve.instance as usize],
                solution_start: solve.solution_start + solution_offset,
                solution_end: solve.solution_end + solution_offset,
                ..*solve
            });
        }
        sorting::by_key(target_solves, |solve| solve.instance);

        let plan = target.plan.get_or_insert_with(|| PuzzlePlan {
            rules: source.planned_rules().to_vec(),
            variant: source.variant(),
            ..PuzzlePlan::default()
        });
        plan.sets.push(entry);
    }
    Ok(())
}
