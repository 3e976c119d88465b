//! A pattern database of edge features, read along the three axes.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, CubeRule};
use crate::puzzles::cube::tables::Kind;
use crate::search::About;
use crate::simd::Simd;

pub struct Edges;

impl CubeRule for Edges {
    const ABOUT: About = About::new(
        "edges",
        "Positions that need more moves than are left to unflip all edges and gather a slice's.",
        "A solution of the cube does both, for each of the three slices, and a table holds the \
         exact distance.",
    )
    .known_as("Pattern database (Culberson and Schaeffer, 1998)");
    const TABLE: Option<Kind> = Some(Kind::Edges);

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &Context<S>, cube: Cubies, left: u32) -> bool {
        let Some(table) = context.tables.edges else { return false };
        if left >= table.reach {
            return false;
        }
        for rotation in &context.symmetries.axis_upright[..3] {
            if table.distance(context.s, rotation.apply_to_edges(context.s, cube)) > left {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays("edges", &[Qtm, Htm]);
    }
}
