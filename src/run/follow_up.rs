//! Plans a run's follow-ups: further runs in its subfolders, whose results its report includes.

use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::experiment::{self, Experiment, FollowUp};
use super::plan::{Plan, Sets};
use super::request::{RunRequest, Settings};
use super::shorten::Shortener;
use crate::domain::Instance;
use crate::records::manifest::FollowUpKind;

/// The choice of the fastest set rests on times alone, so its solves are repeated.
const FASTEST_REPEATS: u32 = 3;

pub struct FollowUpRun {
    /// This is empty if no experiment asks for the follow-up.
    pub instances: Vec<Instance>,
    pub experiments: Vec<Experiment>,
    pub settings: Settings,
}

/// Returns `None` if it was stopped.
pub fn plan(
    kind: FollowUpKind,
    request: &RunRequest,
    stop: &AtomicBool,
) -> Result<Option<FollowUpRun>> {
    let (sets, repeats) = match kind {
        // The ranking is in nodes, which are the same in every repeat.
        FollowUpKind::Searched => (Sets::Shapley, 1),
        FollowUpKind::Fastest => (Sets::Fastest, FASTEST_REPEATS),
    };
    let settings = Settings { repeats, ..request.settings };
    let mut run = FollowUpRun { instances: Vec::new(), experiments: Vec::new(), settings };
    let asked_by = |experiment: &Experiment| {
        experiment.follow_ups.iter().copied().find(|follow_up| follow_up.kind == kind)
    };
    for experiments in experiment::by_puzzle(request.jobs) {
        let Experiment { puzzle, book, .. } = *experiments[0];
        let Some(FollowUp { varied, kept, .. }) = experiments.into_iter().find_map(asked_by) else {
            continue;
        };
        let mut jobs = request.jobs.to_vec();
        jobs.retain(|job| job.instance.puzzle == puzzle && asked_by(job.experiment).is_some());
        let instances = match kind {
            FollowUpKind::Searched => {
                let shortener = Shortener { book, weakest: kept, settings, stop };
                let Some(instances) = shortener.searchable(&jobs)? else { return Ok(None) };
                instances
            }
            FollowUpKind::Fastest => jobs.iter().map(|job| job.instance.clone()).collect(),
        };
        let plan = Plan {
            vary: Some(book.name(varied)),
            keep: Some(book.name(kept)),
            goal: Some(book.goal),
            ..Plan::of(sets.clone())
        };
        run.experiments.extend(plan.experiments(request.registry, &instances)?);
        run.instances.extend(instances);
    }
    Ok(Some(run))
}
