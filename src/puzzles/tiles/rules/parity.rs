//! Only every other length can solve a board.

use crate::puzzles::tiles::board::steps_between;
use crate::puzzles::tiles::puzzle::Tiles;
use crate::{About, Node, Rule};

pub struct Parity;

impl<const TILES: usize> Rule<Tiles<TILES>> for Parity {
    fn about(&self) -> About {
        About::new(
            "parity",
            "Iterations whose length has not the parity of the blank's distance from home.",
            "Each move takes the blank one step nearer or farther.",
        )
        .known_as("Parity pruning (Korf, 1985)")
        .classic()
    }

    fn skips_iteration(&self, start: &Node<Tiles<TILES>>) -> bool {
        steps_between(start.state.place_of(0), 0, Tiles::<TILES>::SIDE) % 2
            != start.left as usize % 2
    }
}
