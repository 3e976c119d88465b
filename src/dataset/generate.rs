//! Taking different instances from a generator, in parallel and in the order of their indices,
//! so that the result does not depend on the threads.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Instance;
use super::checkpoint::Checkpoint;
use crate::format::checkpoint::StoredClaim;
use crate::format::shard::Shard;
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
pub fn distinct(generator: &dyn Generator, count: u64) -> Result<Vec<Candidate>> {
    Supply { generator, checkpoint: &Checkpoint::default() }.distinct(count)
}

/// A generator whose attempts are kept in a checkpoint.
pub struct Supply<'a> {
    pub generator: &'a dyn Generator,
    pub checkpoint: &'a Checkpoint,
}

/// An attempt as a checkpoint keeps it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredAttempt {
    /// State, limit, claim, solution, and the identity unless that is the state.
    Found(String, Option<u32>, StoredClaim, String, Option<String>),
    /// The wasted nodes.
    Miss(u64),
}

impl Supply<'_> {
    /// The first `count` different candidates, or all of them where fewer exist.
    pub fn distinct(&self, count: u64) -> Result<Vec<Candidate>> {
        let count = self.available(count);
        let found = self.gather(Shard::WHOLE, |_, _| count)?;
        let (name, advice) = (self.generator.id_prefix(), self.generator.advice());
        ensure!(
            found.len() as u64 == count,
            "found only {} of {count} for {name}: {advice}",
            found.len()
        );
        Ok(found)
    }

    /// Makes the attempts of one shard: every N-th, until it has its share of `count`. How far the
    /// whole job goes depends on all shards' luck, so it adds a standard deviation of its own. The
    /// merge makes whichever attempts are still missing, and decides whether there are enough.
    pub fn share(&self, count: u64, shard: Shard) -> Result<Vec<Candidate>> {
        let share = self.available(count).div_ceil(shard.count.into());
        let wanted = |found: u64, attempts: u64| {
            let miss_rate = (attempts - found) as f64 / attempts.max(1) as f64;
            share + (share as f64 * miss_rate).sqrt() as u64
        };
        let found = self.gather(shard, wanted)?;
        if (found.len() as u64) < share && self.generator.population().is_none() {
            let (name, advice) = (self.generator.id_prefix(), self.generator.advice());
            warn(format!("found only {} of {share} for {name}: {advice}", found.len()));
        }
        Ok(found)
    }

    fn available(&self, count: u64) -> u64 {
        let population = self.generator.population().unwrap_or(count);
        if population < count {
            let (name, all) = (self.generator.id_prefix(), counted(population, "position"));
            warn(format!("{name} has only {all}, not {count}; writing all"));
        }
        count.min(population)
    }

    /// Different candidates from a shard's indices, until it loses patience or has as many as are
    /// `wanted` after so many finds and attempts.
    fn gather(&self, shard: Shard, wanted: impl Fn(u64, u64) -> u64) -> Result<Vec<Candidate>> {
        let (name, mut count) = (self.generator.id_prefix(), wanted(0, 0));
        self.generator.prepare();
        let template = "{msg} [{wide_bar}] {human_pos}/{human_len} {elapsed}, about {eta} left";
        let bar = bar_with_template(template, format!("generating {name}"), count);
        let (mut found, mut identities) = (Vec::new(), HashSet::new());
        let (mut next, mut misses, mut wasted_nodes) = (0, 0, 0);
        while (found.len() as u64) < count {
            // Batches start small, so that a hopeless request ends soon, and shrink toward the end.
            let threads = rayon::current_num_threads() as u64;
            let batch =
                (count - found.len() as u64).min(next).clamp(threads, LARGEST_BATCH.max(threads));
            let attempt = |nth: usize| {
                let attempt = self.attempt(&name, shard.item(nth as u64));
                attempt.inspect(|attempt| bar.inc(attempt.is_ok().into()))
            };
            let nths = (next as usize..(next + batch) as usize).into_par_iter().with_max_len(1);
            let attempts: Vec<_> = nths.map(attempt).collect();
            for attempt in attempts {
                match attempt? {
                    Ok(candidate) if identities.insert(candidate.identity) => {
                        found.push(candidate);
                        (misses, wasted_nodes) = (0, 0);
                    }
                    Ok(_) => misses += 1,
                    Err(Miss { nodes }) => {
                        (misses, wasted_nodes) = (misses + 1, wasted_nodes + nodes)
                    }
                }
                next += 1;
                count = wanted(found.len() as u64, next);
                if found.len() as u64 >= count
                    || misses == PATIENCE
                    || wasted_nodes >= NODE_PATIENCE * if found.is_empty() { 1 } else { 10 }
                {
                    return Ok(found);
                }
            }
            bar.set_length(count);
            bar.set_position(found.len() as u64);
        }
        Ok(found)
    }

    fn attempt(&self, stage: &str, index: u64) -> Result<Result<Candidate, Miss>> {
        let puzzle = self.generator.puzzle();
        let store = |attempt: &Result<Candidate, Miss>| match attempt {
            Ok(Candidate { state, limit, claim, solution, identity }) => StoredAttempt::Found(
                puzzle.state_text(state),
                *limit,
                StoredClaim(*claim),
                puzzle.moves_text(solution),
                (identity != state).then(|| puzzle.state_text(identity)),
            ),
            Err(Miss { nodes }) => StoredAttempt::Miss(*nodes),
        };
        let load = |stored| match stored {
            StoredAttempt::Found(state, limit, StoredClaim(claim), solution, identity) => {
                let (state, solution) =
                    (puzzle.parse_state(&state)?, puzzle.parse_moves(&solution)?);
                let identity = identity.map_or(Ok(state), |text| puzzle.parse_state(&text))?;
                puzzle.check_limit(limit)?;
                Ok(Ok(Candidate { state, limit, claim, solution, identity }))
            }
            StoredAttempt::Miss(nodes) => Ok(Err(Miss { nodes })),
        };
        self.checkpoint.recall_or((stage, index), || self.generator.candidate(index), store, load)
    }

    /// The `count` candidates that cost `query` the most nodes, the hardest first.
    pub fn hardest(
        &self,
        pool: Vec<Candidate>,
        count: u64,
        query: &Query,
    ) -> Result<Vec<Candidate>> {
        let stage = format!("ranking {}", self.generator.id_prefix());
        let bar = progress_bar(stage.clone(), pool.len() as u64);
        let rank = |candidate: Candidate| {
            let query = Query { limit: candidate.limit, ..*query };
            let solve = || self.generator.puzzle().solve(&candidate.state, &query).tally.nodes;
            let step = (stage.as_str(), xxh3_64(&candidate.state.0));
            let nodes = self.checkpoint.recall_or(step, solve, |&nodes| nodes, Ok)?;
            bar.inc(1);
            Ok((Reverse(nodes), candidate))
        };
        let mut ranked: Vec<_> =
            pool.into_par_iter().with_max_len(1).map(rank).collect::<Result<_>>()?;
        ranked.sort_by_key(|(nodes, _)| *nodes);
        Ok(ranked.into_iter().take(count as usize).map(|(_, candidate)| candidate).collect())
    }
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
