//! What the pruning rules need of a sliding puzzle. `Tiles` supplies constants, which the compiler
//! folds into its search. `AnyTiles` supplies values that are chosen at run time.

use super::shape::{Arrangement, Shape};
use super::target::Target;
use crate::Puzzle;
use crate::simd::{Bytes, Simd};

pub trait Sliding: Puzzle {
    /// No board of this type has more rows or columns.
    const MOST_SIDE: usize;

    fn target(&self) -> &Target;

    fn tile_at(board: &Self::State, place: usize) -> usize;

    fn place_of(board: &Self::State, tile: usize) -> usize;

    fn place_of_blank(board: &Self::State) -> usize;

    /// The tile at each place, and the place of each tile. If `MOST_SIDE` is at most 4, both halves of a
    /// vector hold all of them.
    fn vectors(s: impl Simd, board: &Self::State) -> (Bytes, Bytes);

    #[inline(always)]
    fn shape(&self) -> &Shape {
        &self.target().shape
    }

    /// Whether so few boards can be solved that large tables are of no use.
    fn is_small(&self) -> bool {
        false
    }

    /// The tile that was moved to get from `parent` to `child`.
    #[inline(always)]
    fn moved_tile(parent: &Self::State, child: &Self::State) -> usize {
        Self::tile_at(parent, Self::place_of_blank(child))
    }

    fn arrangement(&self, board: &Self::State) -> Arrangement {
        self.shape().arrangement(|place| Self::tile_at(board, place))
    }
}
