//! Checks the answers in a run's folder again before `report` uses them, in case the files were
//! edited.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::{check, folder, rows};
use crate::dataset;
use crate::domain::Registry;
use crate::progress::warn;
use crate::records::manifest::Manifest;
use crate::records::results::{self, Verdict};
use crate::records::run_files::{DATASET, RESULTS};
use crate::search::Goal;

/// Fails on an answer that is marked as right and is not. Other edits only get a warning, since
/// people may want a report on rows that they filtered or renamed.
pub fn check_stored(registry: &'static Registry, folder: &Path) -> Result<()> {
    let run = Manifest::read(folder)?;
    for follow_up in run.iter().flat_map(|run| &run.follow_ups) {
        check_stored(registry, &folder.join(follow_up.kind.folder()))?;
    }
    let dataset = folder.join(DATASET);
    let is_edited = run.as_ref().is_some_and(|run| rows::were_edited(folder, run));
    let has_checksum = run.as_ref().is_some_and(|run| run.rows_checksum.is_some());
    if !dataset.exists() || has_checksum && !is_edited {
        return Ok(());
    }
    if run
        .as_ref()
        .is_some_and(|run| folder::hash_file(&dataset).is_ok_and(|now| now != run.dataset_sha256))
    {
        warn(format!("{} is cut off or changed, so no answer is checked", dataset.display()));
        return Ok(());
    }
    let instances = dataset::read(registry, &dataset)?;
    let by_id: HashMap<_, _> = instances.iter().map(|instance| (&*instance.id, instance)).collect();
    results::read(&folder.join(RESULTS), |row| {
        let is_solved = row.outcome == Verdict::Solved;
        let lacks_moves = is_solved && row.solution.is_empty();
        let is_marked_right = row.outcome.is_answer() && row.wrong == 0 && !lacks_moves;
        let Some(instance) = by_id.get(row.id).filter(|_| is_marked_right) else { return Ok(()) };
        let moves = instance.puzzle.model.parse_moves(row.solution)?;
        // Only rows of our own rule sets have cuts, and only those must meet the row's goal.
        let goal = Goal::named(row.goal)
            .filter(|goal| row.cuts.is_some() && instance.puzzle.goals.contains(goal));
        check::stored(instance, goal, is_solved.then_some(&moves))?;
        check::stored_length(row.length.unwrap_or(0).into(), &moves)
    })?;
    if let Some(run) = run.filter(|_| is_edited) {
        warn(format!("{} has been edited since the run finished", rows::names(folder, &run)));
    }
    Ok(())
}
