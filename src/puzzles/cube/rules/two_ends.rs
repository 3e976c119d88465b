//! A solution can grow from its last move as well as from its first.

use crate::puzzles::cube::hooks::{CubeRule, End, Side};
use crate::puzzles::cube::moves::Moves;
use crate::search::{About, Guarantee};

pub struct TwoEnds;

impl CubeRule for TwoEnds {
    const ABOUT: About = About::new(
        "two_ends",
        "The extra moves of the end of the solution that has more to try.",
        "The first move of a solution of the inverse is the last of a solution of the \
         position. At either end, no rule bars the first move in order that starts a shortest \
         solution of what remains.",
    )
    .known_as("Dual IDA* (Zahavi, Felner, Holte and Schaeffer, 2006)")
    .guarantee(Guarantee::SameLength);
    const TURNS_AROUND: bool = true;

    #[inline(always)]
    fn prefers_other_end((this, these): (&End, Moves), (other, those): (&End, Moves)) -> bool {
        // Between ends with as many moves, the one with higher readings is cut sooner.
        let height = |end: &End| {
            let [a, b, c] = end.readings.of(Side::Position);
            u32::from(a) + u32::from(b) + u32::from(c)
        };
        64 * those.len() + height(this) < 64 * these.len() + height(other)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::cube::metric::Metric::{Htm, Qtm};
    use crate::puzzles::cube::tests::assert_pays_when_deep;

    #[test]
    fn keeps_its_guarantee_and_saves_nodes() {
        assert_pays_when_deep("two_ends", &[Qtm, Htm]);
    }
}
