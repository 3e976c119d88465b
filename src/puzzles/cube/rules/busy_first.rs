//! The rule `busy_first`: try first the openings (the first few moves of a path) below which the
//! previous iteration expanded the most nodes.

use crate::puzzles::cube::hooks::{CubeRule, Opening};
use crate::search::{About, Guarantee};

pub struct BusyFirst;

impl CubeRule for BusyFirst {
    const ABOUT: About = About::new(
        "busy_first",
        "Tries first the opening moves below which the previous iteration had the most nodes.",
        "It changes only the order of the search. Every opening is still tried before any longer \
         solution.",
    )
    .known_as("Node ordering (Powley and Korf, 1991)")
    .guarantee(Guarantee::SameLength)
    .only_orders();
    const ORDERS_OPENINGS: bool = true;
    const NEEDS_ACTIVITY: bool = true;

    /// Positions near solved are cut less often, so the subtree with a solution tends to be large.
    #[inline(always)]
    fn priority(opening: &Opening) -> i32 {
        let busy = opening.expanded.saturating_mul(256) / opening.next_moves.len() + 32;
        // This approximates 16 * log2(busy) in integers, so that every processor gets the same
        // order.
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
