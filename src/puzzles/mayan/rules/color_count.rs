//! A color with one or two blocks can never vanish.

use crate::puzzles::mayan::board::Board;
use crate::puzzles::mayan::hooks::{Context, MayanRule};
use crate::search::About;
use crate::simd::Simd;

pub struct ColorCount;

impl MayanRule for ColorCount {
    const ABOUT: About = About::new(
        "color_count",
        "Boards with one or two blocks of some color.",
        "A run takes three blocks of a color, and no move adds a block.",
    )
    .known_as("Dead-end detection");
    type Memo = ();
    type Store = ();

    #[inline(always)]
    fn rejects<S: Simd>(context: &Context<S>, board: &Board) -> bool {
        let mut stranded = false;
        for color in 1..=context.colors {
            stranded |= matches!(board.cells_of(context.s, color).count_ones(), 1 | 2);
        }
        stranded
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("color_count");
    }
}
