//! The last moves are looked up, not searched.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::hooks::{Context, CubeRule, Readings};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::tables::{Kind, PerimeterTable};
use crate::search::About;
use crate::simd::Simd;

pub struct Perimeter;

impl CubeRule for Perimeter {
    const ABOUT: About = About::new(
        "perimeter",
        "With 5 moves or fewer left (4 in htm), positions that do not lie that near to solved.",
        "A table holds every position within that distance, with its distance.",
    )
    .known_as("Perimeter search (Dillenburg and Nelson, 1994; Manzini, 1995)");
    const TABLE: Option<Kind> = Some(Kind::Perimeter);

    #[inline(always)]
    fn is_exact(metric: Metric, left: u32) -> bool {
        left <= PerimeterTable::radius(metric)
    }

    #[inline(always)]
    fn is_too_far<S: Simd>(context: &Context<S>, cube: Cubies, _: &Readings, left: u32) -> bool {
        let Some(table) = context.tables.perimeter else { return false };
        Self::is_exact(context.metric, left)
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
