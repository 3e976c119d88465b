//! An iteration starts with the openings below which the last one found most to do.

use crate::puzzles::cube::hooks::{CubeRule, Opening};
use crate::search::{About, Guarantee};

pub struct BusyFirst;

impl CubeRule for BusyFirst {
    const ABOUT: About = About::new(
        "busy_first",
        "The openings that were quieter in the last iteration than the one that solves the cube.",
        "It only changes the order of the openings. Every one is still tried before \
         a longer solution is.",
    )
    .known_as("Node ordering (Powley and Korf, 1991)")
    .guarantee(Guarantee::SameLength)
    .only_orders();
    const ORDERS_OPENINGS: bool = true;
    const NEEDS_ACTIVITY: bool = true;

    /// Positions near solved pass more lookups, so the way to a solution tends to be busy.
    #[inline(always)]
    fn promise(opening: &Opening) -> i32 {
        let busy = opening.expanded.saturating_mul(256) / opening.next_moves.len() + 32;
        // A logarithm in sixteenths, in whole numbers so that every processor agrees.
        (16 * busy.ilog2() + (busy >> (busy.ilog2() - 4) & 15)) as i32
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
        assert_rule_pays(
            puzzle("cube htm"),
            Goal::Shortest,
            "all-near_first",
            "busy_first",
            &long_cases(Htm, 12),
        );
    }
}
