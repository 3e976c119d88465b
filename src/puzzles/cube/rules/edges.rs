//! The rule `edges`: a lower bound from a pattern database of the edges' flips and the slots of one
//! middle slice's edges. It is looked up once for each of the three slices.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{CubeRule, RuleContext};
use crate::puzzles::cube::tables::TableKind;
use crate::search::About;
use crate::simd::Simd;

pub struct Edges;

impl CubeRule for Edges {
    const ABOUT: About = About::new(
        "edges",
        "Cuts a cube if unflipping its edges and gathering one slice's edges takes too many \
         moves.",
        "Any solution of the cube does both, for each of the three slices, and a table holds the \
         exact number of moves that this needs.",
    )
    .known_as("Pattern database (Culberson and Schaeffer, 1998)");
    const TABLE: Option<TableKind> = Some(TableKind::Edges);

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &RuleContext<S>, cube: Cubies, moves_left: u32) -> bool {
        let Some(table) = context.tables.edges else { return false };
        if moves_left >= table.reach {
            return false;
        }
        for rotation in &context.symmetries.axis_upright[..3] {
            if table.distance(context.s, rotation.apply_to_edges(context.s, cube)) > moves_left {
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
