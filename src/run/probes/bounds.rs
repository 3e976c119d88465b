//! What each heuristic says of positions whose distance is known.

use rayon::prelude::*;

use super::subject::{Subject, spread};
use crate::domain::State;
use crate::records::probes::Bound;
use crate::search::tables::set_up::if_loaded;
use crate::search::{MAX_LENGTH, Moves, RuleSet};

const STARTS: usize = 200;
const SOLUTIONS: usize = 24;

pub fn of(subject: &Subject) -> Vec<Bound> {
    let proven = subject.proven(STARTS);
    let starts =
        Vec::from_iter(proven.iter().map(|&(instance, depth)| (instance.state.clone(), depth)));
    let along = Vec::from_iter(
        spread(proven, SOLUTIONS).into_iter().flat_map(|start| Subject::along(start).skip(1)),
    );
    let rules = subject.sets.iter().fold(RuleSet::NONE, |rules, set| rules.union(set.rules));
    let bound = |rule: usize| {
        let pair = |(state, distance): &(State, u32)| {
            let mut tree = subject.tree(state, RuleSet::NONE.with(rule));
            // An unsound bound may lie above the distance.
            let lefts = Vec::from_iter(1..MAX_LENGTH.min(2 * distance + 1));
            (
                *distance,
                1 + lefts.partition_point(|&left| tree.first_moves(left) == Moves::NONE) as u32,
            )
        };
        let [starts, along] = if_loaded(|| {
            [&starts, &along].map(|positions| Vec::from_iter(positions.iter().map(pair)))
        })?;
        let is_heuristic = starts.iter().chain(&along).any(|&(_, bound)| bound > 1);
        is_heuristic.then(|| Bound {
            rule: subject.book.rules[rule].name.to_owned(),
            starts,
            along,
        })
    };
    Vec::from_iter(rules.minus(subject.with_memory()).iter())
        .into_par_iter()
        .filter_map(bound)
        .collect()
}
