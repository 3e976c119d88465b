//! Estimates how many nodes each rule set visits at each level of the search tree.

use anyhow::Result;

use super::subject::ProbeSubject;
use crate::parallel;
use crate::records::probes::{Levels, SetLevels};
use crate::run::estimates::lengths;
use crate::run::experiment::{Config, Job};
use crate::run::schedule::evenly_spaced;

const INSTANCES: usize = 8;
/// The most nodes that the estimator samples at each level.
const WIDTH: usize = 1024;

pub fn of(subject: &ProbeSubject) -> Result<Option<Levels>> {
    let length = |job: &&Job| Some(*lengths(job.instance, subject.book.goal)?.end());
    let Some(moves @ 2..) = subject.jobs.iter().filter_map(length).max() else { return Ok(None) };
    let jobs = evenly_spaced(
        subject.jobs.iter().copied().filter(|job| length(job) == Some(moves)).collect(),
        INSTANCES,
    );
    let paths = Vec::from_iter(jobs.iter().map(|job| job.instance.positions()));
    let of_set = |set: &&Config| {
        if !subject.is_prepared(set, moves) {
            return Ok(None);
        }
        let mut nodes = vec![0.0; moves as usize];
        for (number, along) in paths.iter().enumerate() {
            let (levels, _) = subject.estimator(along, set, number)?.pass(moves, WIDTH)?;
            nodes
                .iter_mut()
                .zip(levels)
                .for_each(|(sum, level_nodes)| *sum += level_nodes / jobs.len() as f64);
        }
        let without = subject
            .book
            .names(set.rules.common(subject.stateful_rules()))
            .map(str::to_owned)
            .collect();
        Ok(Some(SetLevels { set: set.name.clone(), without, nodes }))
    };
    let sets = parallel::try_map(&subject.sets, of_set)?;
    Ok(Some(Levels { moves, instances: jobs.len(), sets: sets.into_iter().flatten().collect() }))
}
