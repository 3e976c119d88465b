//! Taking different instances from a generator, in parallel and in the order of their indices,
//! so that the result does not depend on the threads.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::Instance;
use crate::puzzles::{Candidate, Generator, Miss};
use crate::search::Query;
use crate::terminal::{bar_with_template, counted, progress_bar, warn};

/// A request is given up after this many attempts in a row that bring nothing new,
const PATIENCE: u64 = 3000;
/// or after these have wasted this many nodes: ten times as many once it has had a success.
const NODE_PATIENCE: u64 = 200_000_000;
const LARGEST_BATCH: u64 = 1 << 15;
/// The most instances that one command makes.
pub const MAX_INSTANCES: u64 = 5_000_000;

/// The first `count` different candidates, or all of them where fewer exist.
pub fn distinct(generator: &dyn Generator, mut count: u64) -> Result<Vec<Candidate>> {
    let name = generator.id_prefix();
    if let Some(population) = generator.population().filter(|&population| population < count) {
        warn(format!(
            "{name} has only {}, not {count}; writing all",
            counted(population, "position")
        ));
        count = population;
    }
    generator.prepare();
    let template = "{msg} [{wide_bar}] {human_pos}/{human_len} {elapsed}, about {eta} left";
    let bar = bar_with_template(template, format!("generating {name}"), count);
    let (mut found, mut identities) = (Vec::new(), HashSet::new());
    let (mut next, mut misses, mut wasted_nodes) = (0, 0, 0);
    while (found.len() as u64) < count {
        // Batches start small, so that a hopeless request ends soon, and shrink toward the end.
        let threads = rayon::current_num_threads() as u64;
        let batch =
            (count - found.len() as u64).min(next).clamp(threads, LARGEST_BATCH.max(threads));
        let attempt = |index| generator.candidate(index).inspect(|_| bar.inc(1));
        let attempts: Vec<_> = (next as usize..(next + batch) as usize)
            .into_par_iter()
            .with_max_len(1)
            .map(|index| attempt(index as u64))
            .collect();
        next += batch;
        for attempt in attempts {
            match attempt {
                _ if found.len() as u64 == count => break,
                Ok(candidate) if identities.insert(candidate.identity) => {
                    found.push(candidate);
                    (misses, wasted_nodes) = (0, 0);
                }
                Ok(_) => misses += 1,
                Err(Miss { nodes }) => (misses, wasted_nodes) = (misses + 1, wasted_nodes + nodes),
            }
            if misses == PATIENCE
                || wasted_nodes >= NODE_PATIENCE * if found.is_empty() { 1 } else { 10 }
            {
                bail!("found only {} of {count} for {name}: {}", found.len(), generator.advice());
            }
        }
        bar.set_position(found.len() as u64);
    }
    Ok(found)
}

/// The `count` candidates that cost `query` the most nodes, the hardest first.
pub fn hardest(
    generator: &dyn Generator,
    pool: Vec<Candidate>,
    count: u64,
    query: &Query,
) -> Vec<Candidate> {
    let bar = progress_bar(format!("ranking {}", generator.id_prefix()), pool.len() as u64);
    let rank = |candidate: Candidate| {
        let answer =
            generator.puzzle().solve(&candidate.state, &Query { limit: candidate.limit, ..*query });
        bar.inc(1);
        (Reverse(answer.tally.nodes), candidate)
    };
    let mut ranked: Vec<_> = pool.into_par_iter().with_max_len(1).map(rank).collect();
    ranked.sort_by_key(|(nodes, _)| *nodes);
    ranked.into_iter().take(count as usize).map(|(_, candidate)| candidate).collect()
}

/// Names the candidates in order.
pub fn instances(
    generator: &dyn Generator,
    candidates: Vec<Candidate>,
) -> impl Iterator<Item = Instance> + use<> {
    let (prefix, puzzle) = (generator.id_prefix(), generator.puzzle());
    candidates.into_iter().zip(1..).map(move |(candidate, number): (_, u64)| Instance {
        id: format!("{prefix}-{number:04}").into(),
        puzzle,
        state: candidate.state,
        limit: candidate.limit,
        claim: candidate.claim,
        solution: candidate.solution.into(),
        line: 0,
    })
}

/// The share of the candidates that have each of the generator's traits, as text.
pub fn trait_shares(generator: &dyn Generator, candidates: &[Candidate]) -> Option<String> {
    let mut counts: Vec<_> =
        generator.traits(candidates.first()?).into_iter().map(|(name, _)| (name, 0)).collect();
    for candidate in candidates {
        for ((_, count), (_, present)) in counts.iter_mut().zip(generator.traits(candidate)) {
            *count += usize::from(present);
        }
    }
    let share = |(name, count): &(&str, usize)| {
        format!("{name} {:.0}%", 100.0 * *count as f64 / candidates.len() as f64)
    };
    (!counts.is_empty()).then(|| counts.iter().map(share).collect::<Vec<_>>().join(", "))
}
