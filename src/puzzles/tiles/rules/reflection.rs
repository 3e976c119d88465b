//! The pattern databases, read for the board's mirror image.

use std::sync::Arc;

use super::partition::Partitions;
use crate::puzzles::tiles::board::mirrored;
use crate::puzzles::tiles::puzzle::Tiles;
use crate::{About, Node, Rule};

pub struct Reflection<const TILES: usize>(pub Arc<Partitions<TILES>>);

impl<const TILES: usize> Rule<Tiles<TILES>> for Reflection<TILES> {
    fn about(&self) -> About {
        About::new(
            "reflection",
            "By the databases of `patterns`, read on the board mirrored in the main diagonal.",
            "With its tiles renamed to match, the mirrored goal is the goal. So a solution, with U \
             and L exchanged and R and D, solves the mirror image in as many moves.",
        )
        .known_as("Symmetric lookups (Culberson and Schaeffer, 1998)")
        .reads("patterns")
    }

    fn memo(&self, node: &Node<Tiles<TILES>>) -> u64 {
        self.0.within(node.memory).indices(|pattern| pattern.mirrored_index(node.state))
    }

    #[inline(always)]
    fn memo_after(&self, parent: &Node<Tiles<TILES>>, child: &Node<Tiles<TILES>>) -> u64 {
        let tile = mirrored(child.state.tile_moved_from(parent.state), Tiles::<TILES>::SIDE);
        self.0.within(child.memory).indices_after(
            parent.memo,
            tile,
            #[inline(always)]
            |pattern| pattern.mirrored_index(child.state),
        )
    }

    #[inline(always)]
    fn bound(&self, node: &Node<Tiles<TILES>>) -> u32 {
        self.0.within(node.memory).distance(node)
    }
}
