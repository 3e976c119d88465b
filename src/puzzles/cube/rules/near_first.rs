//! The rule `near_first`: try first the openings (the first few moves of a path) after which the
//! coset pattern database gives the lowest bounds.

use crate::puzzles::cube::hooks::{CubeRule, Opening};
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::tables::TableKind;
use crate::search::{About, Guarantee};

pub struct NearFirst;

impl CubeRule for NearFirst {
    const ABOUT: About = About::new(
        "near_first",
        "Tries first the opening moves that the coset pattern database rates nearest to solved.",
        "It changes only the order of the search. Every opening is still tried before any longer \
         solution.",
    )
    .known_as("Node ordering by the heuristic (Reinefeld and Marsland, 1994)")
    .guarantee(Guarantee::SameLength)
    .reads("coset")
    .only_orders();
    const TABLE: Option<TableKind> = Some(TableKind::Coset);
    const ORDERS_OPENINGS: bool = true;

    /// A lookup predicts more the deeper in the tree it is made. With `moves_left` moves left, some
    /// hundreds of nodes still lie below each opening, so looking up every opening is cheap by
    /// comparison. The length is capped because longer openings would number millions.
    #[inline(always)]
    fn opening_moves(metric: Metric, base: u32, length: u32) -> Option<u32> {
        let (moves_left, longest) =
            if metric == Metric::Htm { (base + 4, 5) } else { (base + 5, 6) };
        length.checked_sub(moves_left).filter(|&moves| moves > 0).map(|moves| moves.min(longest))
    }

    /// Positions on the path to a solution get smaller bounds than others, long before any rule can
    /// cut.
    #[inline(always)]
    fn priority(opening: &Opening) -> i32 {
        -8 * opening.bands.as_flattened().iter().map(|&band| i32::from(band)).sum::<i32>()
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::Htm;
    use crate::puzzles::cube::tests::long_cases;
    use crate::search::Goal;
    use crate::testing::{assert_rule_pays, puzzle};

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        let cubes = puzzle("cube htm");
        let cases = long_cases(Htm, 12);
        assert_rule_pays(cubes, Goal::Shortest, "all-busy_first", "near_first", &cases);
    }
}
