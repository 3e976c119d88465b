//! Measures how the number of positions grows with their distance from the goal.

use std::collections::HashSet;

use rand::RngExt;

use super::super::commuting::Commuting;
use super::super::derived::Derived;
use super::super::state::Colors;
use crate::random;
use crate::search::hash::FixedState;
use crate::search::rules::Automaton;
use crate::search::{MAX_LENGTH, Move, Moves, Puzzle};

/// Symmetry classes are listed one by one up to about this many.
const MOST_LISTED: usize = 1 << 17;
/// The paths that stand for each level of the tree.
const SAMPLES: usize = 256;
/// No search or table gets near this many nodes, so the estimates stop growing here.
const MOST_NODES: f64 = 1e40;

/// Both kinds of move pruning together. The first shortest path to a position passes them.
#[derive(Clone, Copy)]
pub struct MovePruning<'a> {
    all: Moves,
    commuting: &'a Commuting,
    pub automaton: &'a Automaton,
}

impl<'a> MovePruning<'a> {
    pub fn new(derived: &'a Derived<impl Colors>) -> Self {
        let all = Moves::first(derived.model.moves.len());
        Self { all, commuting: derived.commuting(), automaton: derived.automaton() }
    }

    /// The automaton's state after a path.
    pub fn state_after(&self, path: &[Move]) -> u64 {
        path.iter().fold(Automaton::START, |state, &played| self.automaton.after(state, played))
    }

    #[inline(always)]
    pub fn open_moves(&self, path: &[Move], state: u64) -> Moves {
        self.all - self.commuting.bars(path) - self.automaton.pruned(state)
    }
}

pub struct Growth {
    /// For each distance that is listed, the first shortest path from the goal to each symmetry
    /// class. A last list that is empty means that the puzzle has no other positions.
    pub paths: Vec<Vec<Vec<Move>>>,
    /// For each length, about how many sequences pass move pruning.
    pub sequences: Vec<f64>,
}

impl Growth {
    pub fn new(derived: &Derived<impl Colors>) -> Self {
        Self { paths: first_paths(derived), sequences: sequences(MovePruning::new(derived)) }
    }

    /// About how many classes a filter's build visits at this distance. Past the listed ones, it
    /// may visit a class more than once.
    pub fn classes_at(&self, distance: usize) -> f64 {
        let listed = distance.min(self.paths.len() - 1);
        self.paths[listed].len() as f64 * self.sequences[distance] / self.sequences[listed]
    }
}

fn first_paths<C: Colors>(derived: &Derived<C>) -> Vec<Vec<Vec<Move>>> {
    let model = &derived.model;
    let symmetries = derived.symmetries();
    let pruning = MovePruning::new(derived);
    let most = model.scaled(MOST_LISTED);
    let mut seen = HashSet::<C, FixedState>::from_iter([model.goal]);
    let mut layers = vec![vec![Vec::new()]];
    while let [.., last] = &layers[..]
        && !last.is_empty()
        && layers.len() <= MAX_LENGTH as usize
    {
        let before = &layers[layers.len().saturating_sub(2)];
        if seen.len() + last.len() * last.len() / before.len() > most {
            break;
        }
        let mut next = Vec::new();
        for path in last {
            let state = model.after(path);
            for played in pruning.open_moves(path, pruning.state_after(path)) {
                let child = model.play(&state, played);
                if seen.insert(symmetries.representative(&child).0) {
                    next.push([path, &[played][..]].concat());
                }
            }
            if seen.len() > 2 * most {
                return layers;
            }
        }
        layers.push(next);
    }
    layers
}

/// Estimates each level's size from the branching of a sample of the level before.
fn sequences(pruning: MovePruning) -> Vec<f64> {
    let mut random = random::stream("growth", 0, 0, 0);
    let mut sizes = vec![1.0];
    let mut sample = vec![(Vec::new(), Automaton::START)];
    while let [.., size] = sizes[..]
        && size < MOST_NODES
        && sizes.len() <= MAX_LENGTH as usize
    {
        let children = Vec::from_iter(sample.iter().flat_map(|parent| {
            pruning.open_moves(&parent.0, parent.1).map(move |played| (parent, played))
        }));
        if children.is_empty() {
            break;
        }
        sizes.push(size * children.len() as f64 / sample.len() as f64);
        let offset = random.random_range(0..children.len() as u64) as usize;
        let child = |index: usize| {
            let ((path, state), played) = children[(index * children.len() + offset) / SAMPLES];
            ([path, &[played][..]].concat(), pruning.automaton.after(*state, played))
        };
        sample = (0..SAMPLES).map(child).collect();
    }
    sizes.resize(MAX_LENGTH as usize + 1, sizes[sizes.len() - 1]);
    sizes
}
