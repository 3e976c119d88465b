//! The last moves are looked up, not searched.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, CubeRule};
use crate::puzzles::cube::tables::Kind;
use crate::search::About;
use crate::simd::Simd;

pub struct Perimeter;

impl CubeRule for Perimeter {
    const ABOUT: About = About::new(
        "perimeter",
        "Near the end (by default 5 moves, 4 in htm), positions that do not lie that near to solved.",
        "A table holds every position within that distance, with its distance.",
    )
    .known_as("Perimeter search (Dillenburg and Nelson, 1994; Manzini, 1995)");
    const TABLE: Option<Kind> = Some(Kind::Perimeter);

    #[inline(always)]
    fn is_exact(radius: u32, left: u32) -> bool {
        left <= radius
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &Context<S>, cube: Cubies, left: u32) -> bool {
        let Some(table) = context.tables.perimeter else { return false };
        Self::is_exact(context.radius, left)
            && table.distance(cube).is_none_or(|distance| distance > left)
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
