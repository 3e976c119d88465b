//! Labels all instances in parallel, and saves each label in a checkpoint.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::prover::{Label, Prover};
use crate::dataset::checkpoint::StepLog;
use crate::dataset::verify;
use crate::domain::watch::Watch;
use crate::domain::{Instance, Registry};
use crate::progress::{ProgressTracker, warn};
use crate::records::checkpoint::{Header, StepId, StoredClaim};
use crate::records::dataset::Claim;
use crate::records::variant;
use crate::search::MAX_LENGTH;
use crate::wording::counted;

/// Everything that affects the labels, as the options of the checkpoint's header.
pub fn options(
    registry: &Registry,
    instances: &[Instance],
    prover: &Prover,
) -> Result<Map<String, Value>> {
    let mut hash = Xxh3::new();
    for Instance { puzzle, state, limit, solution, .. } in instances {
        hash.update(puzzle.metric.unwrap_or(puzzle.name).as_bytes());
        hash.update(state.bytes());
        hash.update(&limit.unwrap_or(u32::MAX).to_le_bytes());
        hash.update(&(solution.len() as u32).to_le_bytes());
        hash.update(solution);
    }
    let input = format!("{} instances with hash {:016x}", instances.len(), hash.digest());
    let options = [
        ("input, metric or limit", json!(input)),
        ("node_limit", json!(prover.limits.nodes)),
        ("time_limit", json!(prover.limits.time.map(|limit| limit.as_secs_f64()))),
        ("memory", json!(prover.memory)),
    ];
    let mut options = Map::from_iter(options.map(|(name, value)| (name.to_owned(), value)));
    // The hash leaves out the name of a puzzle that has a metric.
    let mut variants = Vec::new();
    for puzzle in Instance::first_of_each(instances).into_iter().map(|row| row.puzzle) {
        if !registry.domains.contains(puzzle) {
            variants.push(puzzle.variant.stored().arguments(puzzle.name).join(" "));
        }
    }
    if !variants.is_empty() {
        options.insert(variant::COLUMN.to_owned(), json!(variants.join(", ")));
    }
    Ok(Header::with_outside_code(
        options,
        registry.outside_signature(instances.iter().map(|row| row.puzzle))?,
    ))
}

/// Gives each instance its label, in place.
pub fn label_all(
    instances: &mut [Instance],
    prover: &Prover,
    progress: &StepLog,
    watch: &Watch,
) -> Result<()> {
    let tracker = ProgressTracker::new("labeling", instances.len() as u64);
    let limits_added = AtomicUsize::new(0);
    instances.par_iter_mut().enumerate().with_max_len(1).try_for_each(|(row, instance)| {
        let puzzle = instance.puzzle;
        let store =
            |label: &Label| (StoredClaim(label.claim), puzzle.model.moves_text(&label.solution));
        let given_limit = instance.limit;
        // A search without a limit stops at `MAX_LENGTH`, so `unsolvable` holds only up to there.
        let limit_for = |claim| match claim {
            Claim::Unsolvable => given_limit.or(Some(MAX_LENGTH)),
            _ => given_limit,
        };
        let load = |(StoredClaim(claim), moves): (_, String), has_checksum| {
            let stored = Instance {
                claim,
                limit: limit_for(claim),
                solution: puzzle.model.parse_moves(&moves)?.into(),
                ..instance.clone()
            };
            verify::check_stored(&stored, prover.memory, has_checksum)?;
            Ok(Label { claim, solution: stored.solution })
        };
        let step = StepId { stage: "label", key: row as u64 };
        let label = progress.recall_or(step, || prover.label(instance, watch), store, load)?;
        instance.claim = label.claim;
        instance.solution = label.solution;
        instance.limit = limit_for(label.claim);
        if instance.limit != given_limit {
            limits_added.fetch_add(1, Relaxed);
        }
        tracker.advance(1);
        anyhow::Ok(())
    })?;
    let rows = limits_added.into_inner();
    if rows > 0 {
        warn(format_args!(
            "the search ends at {MAX_LENGTH} moves, so that is now the limit of {}",
            counted(rows, "unsolvable row")
        ));
    }
    Ok(())
}
