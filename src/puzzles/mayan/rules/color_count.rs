//! A color with one or two blocks can never vanish.

use crate::puzzles::mayan::board::Cells;
use crate::puzzles::mayan::hooks::MayanRule;
use crate::search::About;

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
    fn rejects(blocks: Cells) -> bool {
        matches!(blocks.count_ones(), 1 | 2)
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
