//! The rule `perimeter`: for the last few moves, a table of all positions near solved gives the
//! exact distance.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{CubeRule, RuleContext};
use crate::puzzles::cube::tables::TableKind;
use crate::search::About;
use crate::simd::Simd;

pub struct Perimeter;

impl CubeRule for Perimeter {
    const ABOUT: About = About::new(
        "perimeter",
        "Cuts a cube in the last few moves, unless a table of nearly solved cubes says it can \
         finish.",
        "The table holds every position within that many moves of solved, with its exact \
         distance.",
    )
    .known_as("Perimeter search (Dillenburg and Nelson, 1994; Manzini, 1995)");
    const TABLE: Option<TableKind> = Some(TableKind::Perimeter);

    #[inline(always)]
    fn is_exact(radius: u32, moves_left: u32) -> bool {
        moves_left <= radius
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &RuleContext<S>, cube: Cubies, moves_left: u32) -> bool {
        let Some(table) = context.tables.perimeter else { return false };
        Self::is_exact(context.radius, moves_left)
            && table.distance(cube).is_none_or(|distance| distance > moves_left)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("perimeter", &[Qtm, Htm]);
    }
}
