//! Makes the audit's test cases for any puzzle, from its own generator or else from random walks that
//! start at the solved position.

use std::sync::OnceLock;

use rand::RngExt;

use super::text::{pack, unpack_checked};
use crate::domain::cases::{Case, Cases, Reach};
use crate::domain::model::State;
use crate::random::{self, Random};
use crate::search::space::{self, move_between, random_walk, successors};
use crate::search::{MAX_LENGTH, Move, Puzzle};

/// The nodes that a small case may cost, since it is searched on the slow reference model.
const REFERENCE_MODEL_NODES: f64 = 400.0;
/// The depth of the small cases is an estimate, so their number has a limit of its own.
const MOST_SMALL_POSITIONS: usize = 1000;
/// The nodes that a random case may cost in a search with no rule.
const NO_RULE_NODES: f64 = 300_000.0;

pub struct WalkCases<P: 'static> {
    puzzle: &'static P,
    branching_factor: OnceLock<f64>,
}

impl<P: Puzzle> WalkCases<P> {
    pub fn new(puzzle: &'static P) -> Self {
        Self { puzzle, branching_factor: OnceLock::new() }
    }

    /// Estimates the depth at which a search with no rule has this many nodes.
    fn depth_of(&self, nodes: f64) -> u32 {
        let factor = self.branching_factor.get_or_init(|| {
            let random = &mut random::stream("branching", 0, 0, 0);
            let mut walk =
                Vec::from_iter((0..50).map_while(|_| space::generated(self.puzzle, 5, random)));
            if walk.is_empty() {
                walk = random_walk(self.puzzle, random, 200);
            }
            let moves: usize = walk.iter().map(|state| self.puzzle.moves(state).len()).sum();
            (moves as f64 / walk.len() as f64).max(2.0)
        });
        (nodes.log(*factor) as u32).max(1)
    }

    fn case(&self, state: &P::State, limit: u32, known: Option<&[Move]>) -> Case {
        Case { state: pack(self.puzzle, state), limit, known: known.map(<[Move]>::to_vec) }
    }
}

impl<P: Puzzle> Cases for WalkCases<P> {
    fn small(&self) -> (&'static str, Vec<Case>) {
        let deepest = self.depth_of(REFERENCE_MODEL_NODES);
        let mut cases = Vec::new();
        if space::has_generator(self.puzzle) {
            let random = &mut random::stream("small cases", 0, 0, 0);
            for limit in (1..=deepest).cycle().take(MOST_SMALL_POSITIONS) {
                let state = space::generated(self.puzzle, limit, random);
                cases.extend(state.map(|state| self.case(&state, limit, None)));
            }
            return ("generated, shallow", cases);
        }
        for (layer, depth) in
            space::layers(self.puzzle, deepest, MOST_SMALL_POSITIONS).iter().zip(0_u32..)
        {
            for limit in depth.saturating_sub(1)..=deepest {
                cases.extend(layer.iter().map(|state| self.case(state, limit, None)));
            }
        }
        ("every nearby position", cases)
    }

    fn draw(&self, reach: Reach, random: &mut Random) -> Option<Case> {
        let no_rule_depth = self.depth_of(NO_RULE_NODES);
        let steps = random.random_range(match reach {
            Reach::NoRule => no_rule_depth.div_ceil(2)..=no_rule_depth,
            Reach::CoreRules => no_rule_depth..=no_rule_depth * 3 / 2,
            Reach::SameAnswerRules => 2 * no_rule_depth..=4 * no_rule_depth,
            Reach::NoSearch => no_rule_depth..=8 * no_rule_depth,
        });
        let steps = steps.min(MAX_LENGTH);
        if let Some(state) = space::generated(self.puzzle, steps, random) {
            return Some(self.case(&state, steps, None));
        }
        let walk = random_walk(self.puzzle, random, steps as usize);
        let moves_back =
            walk.windows(2).rev().map(|step| move_between(self.puzzle, step[1], step[0]));
        let known = moves_back.collect::<Option<Vec<_>>>();
        let length = walk.len() as u32 - 1;
        // One case in five gets a limit below the walk's length, so that some have no solution.
        let is_limit_too_low = reach != Reach::NoSearch && length > 0 && random.random_ratio(1, 5);
        Some(self.case(walk.last()?, length - u32::from(is_limit_too_low), known.as_deref()))
    }

    fn core_rules(&self) -> &'static str {
        "classic"
    }

    /// Simplifies a case by playing a prefix of its known solution, by playing any one move, or by
    /// lowering its limit.
    fn smaller(&self, case: &Case) -> Vec<Case> {
        let Some(lower) = case.limit.checked_sub(1) else { return Vec::new() };
        let start = unpack_checked(self.puzzle, &case.state);
        let known = case.known.as_deref().unwrap_or_default();
        let mut state = start;
        let mut cases = Vec::new();
        for (&played, moves_played) in known.iter().zip(1..=case.limit) {
            state = self.puzzle.play(&state, played);
            cases.insert(
                0,
                self.case(&state, case.limit - moves_played, Some(&known[moves_played as usize..])),
            );
        }
        cases.extend(
            successors(self.puzzle, start).map(|(_, after)| self.case(&after, lower, None)),
        );
        cases.push(Case { limit: lower, ..case.clone() });
        cases
    }

    fn drawing(&self, state: &State) -> String {
        self.puzzle.text(&unpack_checked(self.puzzle, state)) + "\n"
    }
}
