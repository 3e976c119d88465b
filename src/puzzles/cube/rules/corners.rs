//! A pattern database of the corners.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, CubeRule};
use crate::puzzles::cube::tables::Kind;
use crate::search::About;
use crate::simd::Simd;

pub struct Corners;

impl CubeRule for Corners {
    const ABOUT: About = About::new(
        "corners",
        "Positions whose corners alone need more moves than are left.",
        "A solution of the cube solves its corners, and a table holds their exact distance.",
    )
    .known_as("Pattern database of the corners (Korf, 1997)");
    const TABLE: Option<Kind> = Some(Kind::Corners);

    #[inline(always)]
    fn suspects<S: Simd>(context: &Context<S>, cube: Cubies, left: u32) -> bool {
        let Some(table) = context.tables.corners else { return false };
        left < table.reach && table.may_exceed(context.s, cube, left)
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &Context<S>, cube: Cubies, left: u32) -> bool {
        let Some(table) = context.tables.corners else { return false };
        left < table.reach && table.distance(context.s, cube) > left
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("corners", &[Qtm, Htm]);
    }
}
