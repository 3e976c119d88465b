//! Scores a model's responses on positions that a caller passes in, such as a training loop,
//! without a labeled dataset.
//!
//! Training asks about the same positions again and again, so the depths that searches prove are
//! cached.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};

use super::marks::{Marks, Score};
use super::reading::Reading;
use super::referee::Referee;
use super::response::{self, Extract, Finish};
use crate::domain::{Domain, Instance, Replay, State};
use crate::progress::warn;
use crate::records::dataset::Claim;
use crate::records::variant::StoredVariant;
use crate::search::{Goal, Outcome, Stop};

/// The cache is cleared when it holds this many positions.
const MOST_REMEMBERED: usize = 1 << 18;

/// A model's response to one position, for [`Arrays::score_attempts`](crate::Arrays::score_attempts).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Attempt<'a> {
    /// The position, as a dataset writes it.
    pub state: &'a str,
    /// The model's whole text.
    pub response: &'a str,
    /// The most moves that the prompt allowed.
    pub limit: Option<u32>,
    /// What [`Arrays::distance`](crate::Arrays::distance) gives, if it is known: the moves of a
    /// shortest solution, or -1 if none lies within the limit. It is not proven again.
    pub depth: Option<i32>,
}

impl<'a> Attempt<'a> {
    /// Creates an attempt with no limit and no known depth.
    pub fn new(state: &'a str, response: &'a str) -> Self {
        Self { state, response, limit: None, depth: None }
    }
}

/// What searches have proven about the depth of one position.
#[derive(Default)]
struct KnownDepth {
    /// No solution is shorter.
    at_least: u32,
    /// Whether a solution of exactly `at_least` moves exists.
    is_exact: bool,
}

/// A position's puzzle, metric, variant and state.
type PositionKey = (&'static str, Option<&'static str>, StoredVariant, State);

/// The cache of proofs. Each has its own lock, so that two threads never search the same position.
#[derive(Default)]
pub struct ProvenDepths(Mutex<HashMap<PositionKey, Arc<Mutex<KnownDepth>>>>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ProvenDepths {
    fn of(&self, Instance { puzzle, state, .. }: &Instance) -> Arc<Mutex<KnownDepth>> {
        let mut proofs = lock(&self.0);
        if proofs.len() >= MOST_REMEMBERED {
            proofs.clear();
        }
        let key = (puzzle.name, puzzle.metric, puzzle.variant.stored(), state.clone());
        Arc::clone(proofs.entry(key).or_default())
    }
}

pub struct Scorer<'a> {
    pub puzzle: &'static Domain,
    pub extract: Extract,
    pub memory: u64,
    pub stop: &'a AtomicBool,
    pub proven: &'a ProvenDepths,
}

impl Scorer<'_> {
    pub fn score(&self, attempt: &Attempt) -> Result<Score> {
        let Attempt { limit, depth, .. } = *attempt;
        let model = self.puzzle.model;
        if limit.is_some() {
            model.check_limit(limit)?;
        }
        let mut instance =
            Instance::unlabeled(self.puzzle, model.parse_state(attempt.state)?, limit);
        let reading = response::read(&instance, attempt.response, Finish::Unknown, self.extract);
        instance.claim = match depth.map(u32::try_from) {
            Some(Ok(depth)) => Claim::Exact(depth),
            Some(Err(_)) => {
                ensure!(depth == Some(-1), "a depth is -1 or more");
                ensure!(limit.is_some(), "a depth of -1 needs the `limit` within which it holds");
                Claim::Unsolvable
            }
            None => self.prove(&instance, &reading)?,
        };
        let marks = Marks::judged(&instance, &reading, &self.referee())?;
        if marks.beats_label {
            warn("a response is shorter than the `depth` that was given for its position");
        }
        if matches!(reading, Reading::NoSolution) && model.check_limit(limit).is_err() {
            warn("a response says that there is no solution, but no `limit` was given for it");
        }
        Ok(Score::new(&instance, &reading, marks))
    }

    fn referee(&self) -> Referee<'_> {
        Referee {
            goal: Some(Goal::Shortest),
            wants_first: false,
            default_limit: None,
            node_limit: None,
            memory: self.memory,
            stop: self.stop,
        }
    }

    /// Proves as much about the instance's depth as is needed to score this answer.
    fn prove(&self, instance: &Instance, reading: &Reading) -> Result<Claim> {
        let limit = instance.limit;
        let length = match reading {
            Reading::Moves(moves)
                if self.puzzle.model.replay(&instance.state, moves) == Replay::Solved =>
            {
                Some(moves.len() as u32)
            }
            Reading::NoSolution if limit.is_some() => None,
            _ => return Ok(Claim::Unlabeled(None)),
        };
        // Only solutions of fewer moves than this could change the score.
        let needed = length.into_iter().chain(limit.map(|limit| limit.saturating_add(1))).min();
        let needed = needed.unwrap_or_default();
        let proof = self.proven.of(instance);
        let mut proof = lock(&proof);
        if !proof.is_exact && proof.at_least < needed {
            match self.referee().search(instance, Some(needed - 1))? {
                Outcome::Solved(moves) => {
                    *proof = KnownDepth { at_least: moves.len() as u32, is_exact: true };
                }
                Outcome::NoSolution => proof.at_least = needed,
                Outcome::Stopped(Stop::Canceled) => return Ok(Claim::Unlabeled(None)),
                Outcome::Stopped(stop) => bail!("{stop}"),
            }
        }
        proof.is_exact |= length == Some(proof.at_least);
        // A depth beyond the limit is not used even if it is cached, so that the score does not
        // depend on earlier calls.
        let is_beyond_limit = limit.is_some_and(|limit| proof.at_least > limit);
        Ok(if is_beyond_limit { Claim::Unsolvable } else { Claim::Exact(proof.at_least) })
    }
}
