//! Proving every instance on all threads, with a checkpoint.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::prover::{Label, Prover};
use crate::dataset::checkpoint::StepLog;
use crate::dataset::instance::Instance;
use crate::dataset::verify;
use crate::progress::Gauge;
use crate::records::checkpoint::StoredClaim;

/// All that decides the labels, for the checkpoint's header.
pub fn options(instances: &[Instance], prover: &Prover) -> Map<String, Value> {
    let mut hash = Xxh3::new();
    for Instance { puzzle, state, limit, solution, .. } in instances {
        hash.update(puzzle.metric().unwrap_or(puzzle.name()).as_bytes());
        hash.update(&state.0);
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
    options.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// Gives each instance its label, in place.
pub fn label_all(instances: &mut [Instance], prover: &Prover, progress: &StepLog) -> Result<()> {
    let gauge = Gauge::new("labeling", instances.len() as u64);
    instances.par_iter_mut().enumerate().with_max_len(1).try_for_each(|(row, instance)| {
        let puzzle = instance.puzzle;
        let store = |label: &Label| (StoredClaim(label.claim), puzzle.moves_text(&label.solution));
        let load = |(StoredClaim(claim), moves): (_, String), is_sealed| {
            let stored = Instance {
                claim,
                solution: puzzle.parse_moves(&moves)?.into(),
                ..instance.clone()
            };
            verify::check_stored(&stored, prover.memory, is_sealed)?;
            Ok(Label { claim, solution: stored.solution })
        };
        Label { claim: instance.claim, solution: instance.solution } =
            progress.recall_or(("label", row as u64), || prover.label(instance), store, load)?;
        gauge.advance(1);
        Ok(())
    })
}
