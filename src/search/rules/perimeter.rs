//! The rule `perimeter`, which looks the last moves of a solution up in a table.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::search::about::About;
use crate::search::hash::{FixedState, hash};
use crate::search::node::Node;
use crate::search::puzzle::Puzzle;
use crate::search::query::MAX_LENGTH;
use crate::search::rule::Rule;
use crate::search::setting::Setting;
use crate::search::space;
use crate::search::tables::set_up::{self, PerPuzzle};

const USUAL_POSITIONS: usize = 100_000;
const MOST_POSITIONS: usize = 10_000_000;

/// The rule `perimeter`: a table of all positions within some distance of the solved one, its
/// *radius*. By default that is the greatest radius with at most 100,000 positions. The setting
/// `perimeter` chooses another. The puzzle must have moves that can be taken back, or supply its
/// predecessors. With a goal test, the rule cuts nothing.
#[derive(Default)]
pub struct Perimeter(PerPuzzle<NearPositions>);

struct NearPositions {
    radius: u32,
    /// The keys are the positions' hashes. Where two collide, the smaller distance is kept, which
    /// can only cost a cut.
    distances: HashMap<u64, u8, FixedState>,
}

impl Perimeter {
    /// The table is built when the rule is first asked.
    pub const fn new() -> Self {
        Self(PerPuzzle::new())
    }
}

impl NearPositions {
    fn build<P: Puzzle>(puzzle: &P, radius: Option<u32>) -> Result<Self> {
        let name = radius.map_or("perimeter".to_owned(), |radius| format!("perimeter-{radius}"));
        set_up::in_memory(set_up::name_for(puzzle, &name), || {
            space::samples(puzzle, "`perimeter`")?;
            let most = puzzle.scaled(radius.map_or(USUAL_POSITIONS, |_| MOST_POSITIONS));
            let layers = space::layers(puzzle, radius.unwrap_or(MAX_LENGTH), most);
            let deepest = layers.len() as u32 - 1;
            let is_whole = layers.last().is_some_and(Vec::is_empty);
            ensure!(
                is_whole || radius.is_none_or(|radius| radius <= deepest),
                "the perimeter of {} is at most {deepest} moves deep",
                puzzle.name()
            );
            let farthest_first = layers.iter().enumerate().rev();
            let distances: HashMap<_, _, _> = farthest_first
                .flat_map(|(distance, layer)| layer.iter().map(move |s| (hash(s), distance as u8)))
                .collect();
            let bytes = distances.capacity() * size_of::<(u64, u8)>();
            Ok((Self { radius: deepest, distances }, bytes))
        })
    }
}

impl<P: Puzzle> Rule<P> for Perimeter {
    fn about(&self) -> About {
        About::new(
            "perimeter",
            "Cuts a position in the last moves unless a table of nearly solved positions says it \
             can finish in time.",
            "The table holds every position within its radius, with its distance.",
        )
        .known_as("Perimeter search (Dillenburg and Nelson, 1994; Manzini, 1995)")
        .ignores_earlier_moves()
    }

    #[inline(always)]
    fn bound(&self, node: &Node<P>) -> u32 {
        if node.puzzle.goal_test(node.state).is_some() {
            return 0;
        }
        let given = node.settings.given(&Setting::PERIMETER).map(|radius| radius as u32);
        let build = |puzzle: &P| NearPositions::build(puzzle, given);
        let table = self.0.variant(node, given.unwrap_or(0), build);
        let Some(NearPositions { radius, distances }) = table else { return 0 };
        if node.left > *radius {
            return 0;
        }
        distances.get(&hash(node.state)).map_or(radius + 1, |&distance| distance.into())
    }
}
