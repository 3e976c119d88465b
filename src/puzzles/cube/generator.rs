//! Scrambles whose depth is proven by search.

use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::Metric;
use super::cubies::{Cube, TURNS};
use super::layers::Layers;
use super::moves::{History, undoing};
use super::rules::{self, End, Readings};
use crate::format::dataset::Claim;
use crate::puzzles::random::{self, Random};
use crate::puzzles::{Candidate, Generator, Miss, Puzzle};
use crate::search::{Move, Query, RuleSet};
use crate::simd::dispatch;

#[derive(Clone, Copy, Debug)]
pub struct CubeOptions {
    pub seed: u64,
    pub metric: Metric,
    pub memory: u64,
}

impl CubeOptions {
    pub fn proven(seed: u64, metric: Metric, memory: u64) -> Self {
        Self { seed, metric, memory }
    }
}

pub struct CubeGenerator {
    depth: u32,
    options: CubeOptions,
    /// The rules that keep a scramble free of moves that cancel.
    sequence_rules: RuleSet,
    proof: Query<'static>,
    /// All positions of this depth, shuffled, where drawing them would mostly find repeats.
    everything: Option<Vec<Cube>>,
}

/// The known numbers of positions at each depth. They only decide whether to list a depth whole.
pub fn known_counts(metric: Metric) -> &'static [u64] {
    match metric {
        Metric::Qtm => &[1, 12, 114, 1068, 10_011, 93_840, 878_880, 8_221_632],
        Metric::Htm => &[1, 18, 243, 3240, 43_239, 574_908, 7_618_438],
    }
}

impl CubeGenerator {
    /// `count` is how many different cubes will be taken from it.
    pub fn new(depth: u32, count: u64, options: CubeOptions) -> Result<Self> {
        let CubeOptions { seed, metric, memory } = options;
        let deepest = metric.diameter();
        ensure!(depth <= deepest, "no cube is deeper than {deepest} in {}", metric.label());
        let is_crowded =
            known_counts(metric).get(depth as usize).is_some_and(|&all| all <= 2 * count);
        let everything = is_crowded.then(|| {
            let mut cubes = Layers::new(metric, depth).at(depth).to_vec();
            cubes.shuffle(&mut random::stream("cube layer", seed, depth, metric as u64));
            cubes
        });
        let sequence_rules =
            metric.rule_book(None).parse("undo+repeat+commute").expect("core rules");
        let proof = Query { memory, ..metric.shortest_query(Some(depth.saturating_sub(1))) };
        Ok(Self { depth, options, sequence_rules, proof, everything })
    }

    fn scramble(&self, random: &mut Random) -> Vec<Move> {
        let mut end = End { history: History::EMPTY, readings: Readings::default(), left: 1 };
        let draw = |_| {
            let mut open =
                rules::open_moves(self.sequence_rules, self.options.metric, &end, |_, _| {});
            let played =
                open.nth(random.random_range(0..open.len()) as usize).expect("an open move");
            end.history = end.history.then(played);
            played
        };
        (0..self.depth).map(draw).collect()
    }

    fn labeled(&self, cube: Cube, solution: Vec<Move>) -> Candidate {
        let state = cube.stickers();
        Candidate { state, limit: None, claim: Claim::Exact(self.depth), solution, identity: state }
    }
}

impl Generator for CubeGenerator {
    fn puzzle(&self) -> &'static dyn Puzzle {
        self.options.metric.puzzle()
    }

    fn id_prefix(&self) -> String {
        format!("{}-d{:02}", self.options.metric.label(), self.depth)
    }

    fn population(&self) -> Option<u64> {
        self.everything.as_ref().map(|cubes| cubes.len() as u64)
    }

    fn prepare(&self) {
        self.options.metric.prepare(&self.proof, self.depth);
    }

    fn candidate(&self, index: u64) -> Result<Candidate, Miss> {
        let CubeOptions { seed, metric, .. } = self.options;
        if let Some(cubes) = &self.everything {
            let cube = *cubes.get(index as usize).ok_or(Miss::default())?;
            let first =
                Query { limit: None, rules: metric.rule_book(None).same_answer(), ..self.proof };
            let answer = metric.solve(&cube.stickers(), &first);
            return Ok(
                self.labeled(cube, answer.outcome.solution().expect("a solvable cube").to_vec())
            );
        }
        let scramble = self.scramble(&mut random::stream(metric.label(), seed, self.depth, index));
        let turned =
            |cube: Cube, &played: &Move| dispatch!(|s| cube.then(s, TURNS[usize::from(played)]));
        let candidate =
            self.labeled(scramble.iter().fold(Cube::SOLVED, turned), undoing(&scramble));
        // The scramble undone is a solution, so only shorter ones are left to refute.
        match metric.solve(&candidate.state, &self.proof).outcome.solution() {
            None => Ok(candidate),
            Some(_) => Err(Miss::default()),
        }
    }

    fn advice(&self) -> String {
        "nearly all scrambles of this length have a shorter solution; lower --depth".to_owned()
    }
}
