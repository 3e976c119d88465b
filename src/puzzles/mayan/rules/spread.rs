//! Blocks that lie too far apart cannot meet in time.
//!
//! The bound after each move is known before it is played: two shuffles look it up for all slots.

use crate::puzzles::mayan::census;
use crate::puzzles::mayan::hooks::{Context, MayanRule, QuietMove, View};
use crate::puzzles::mayan::moves::Moves;
use crate::search::About;
use crate::simd::{Bytes, Simd};

pub struct Spread;

/// The step table's entries, laid out to be looked up by color in either half of a vector.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    steps: Bytes,
    /// What one step does to `steps`: boundaries 0 and 1 in one half, 2 and 3 in the other.
    changes: Bytes,
    sum: u32,
}

/// A color's byte in both halves.
static COLOR_MASKS: [Bytes; 16] = {
    let (mut table, mut color) = ([Bytes::ZERO; 16], 0);
    while color < 16 {
        let mut bytes = [0; 32];
        (bytes[color], bytes[color + 16]) = (0xff, 0xff);
        table[color] = Bytes::new(bytes);
        color += 1;
    }
    table
};

impl Needs {
    #[inline(always)]
    fn set<S: Simd>(&mut self, context: &Context<S>, color: u8, spread: census::Spread) {
        const ONES: u64 = 0x0101_0101_0101_0101;
        const CHANGE_BYTES: Bytes = Bytes::from_words([ONES, ONES, 2 * ONES, 2 * ONES]);
        let (s, entry) = (context.s, context.steps[usize::from(spread)]);
        let (place, entries) = (COLOR_MASKS[usize::from(color & 15)], s.splat_u32(entry));
        self.steps = s.select(place, s.shuffle(entries, Bytes::ZERO), self.steps);
        self.changes = s.select(place, s.shuffle(entries, CHANGE_BYTES), self.changes);
        self.sum += entry & 0xff;
    }
}

#[inline(always)]
fn mask(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

impl MayanRule for Spread {
    const ABOUT: About = About::new(
        "spread",
        "Moves after which the blocks lie too far apart for the moves left.",
        "A table gives the fewest sideways steps h that each color needs before all its blocks \
         can vanish. A move shifts one block each of at most two colors, so at least the largest \
         h, and half the sum of all h, moves remain.",
    )
    .known_as("Abstraction heuristic")
    .reads("steps");
    const NEEDS_CENSUS: bool = true;
    type Memo = Needs;
    type Store = ();

    #[inline(always)]
    fn survey<S: Simd>(context: &Context<S>, view: View) -> Needs {
        let mut needs = Needs { changes: context.s.splat(0b0101_0101), ..Needs::default() };
        for color in 1..=context.colors {
            needs.set(context, color, view.census.spread(color));
        }
        needs
    }

    #[inline(always)]
    fn follow<S: Simd>(context: &Context<S>, before: &Needs, quiet: &QuietMove) -> Needs {
        let mut needs = *before;
        for shift in quiet.shifts {
            needs.sum -= context.steps[usize::from(shift.from)] & 0xff;
            needs.set(context, shift.color, shift.to);
        }
        needs
    }

    #[inline(always)]
    fn bars<S: Simd>(context: &Context<S>, view: View, needs: &Needs, _: Moves) -> Moves {
        let (s, board, left) = (context.s, view.board, view.left);
        // Changes are stored plus 1, so 2 is a pair that leaves the sum as it is.
        let allowance = (2 * left as i32 - needs.sum as i32).max(-1);
        let two_bits = s.splat(3);
        let rightward =
            s.and(s.shift_right(s.shuffle(needs.changes, board.near), [0, 4, 0, 4]), two_bits);
        let leftward =
            s.and(s.shift_right(s.shuffle(needs.changes, board.far), [2, 6, 2, 6]), two_bits);
        let too_many = s.greater(s.add(rightward, leftward), s.splat(allowance as u8));

        // A color that needs every move left must be helped by this one.
        let (moves, moves_after) = (s.splat(left as u8), s.splat(left as u8 - 1));
        let (near, far) = (s.shuffle(needs.steps, board.near), s.shuffle(needs.steps, board.far));
        let too_far =
            s.greater(s.add(near, rightward), moves) | s.greater(s.add(far, leftward), moves);
        let (near_urgent, far_urgent) = (s.greater(near, moves_after), s.greater(far, moves_after));
        let urgent = (s.greater(needs.steps, moves_after) & 0xffff).count_ones();
        let helps_enough = (mask(urgent < 1) | near_urgent | far_urgent)
            & (mask(urgent < 2) | near_urgent & far_urgent)
            & mask(urgent < 3);

        // A swap within one color shifts nothing.
        let idle = s.equal(board.near, board.far);
        let idle_is_barred = mask(urgent > 0 || allowance < 2);
        Moves::in_slots(!idle & (too_many | too_far | !helps_enough) | idle & idle_is_barred)
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzles::mayan::tests::assert_pays;

    #[test]
    fn keeps_answers_and_saves_nodes() {
        assert_pays("spread");
    }
}
