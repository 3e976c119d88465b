//! Numbers the ways in which some of a puzzle's pieces can lie, whatever the others do.

use super::super::layout::{Component, Layout};
use super::super::state::Colors;
use crate::simd::Simd;
use crate::sorting;

/// The most places of a component whose pieces a pattern can track.
const MOST_PLACES: usize = 64;

/// `BINOMIALS[n][k]` is the number of ways to choose `k` of `n`.
static BINOMIALS: [[u64; MOST_PLACES + 1]; MOST_PLACES + 1] = {
    let mut rows = [[0; MOST_PLACES + 1]; MOST_PLACES + 1];
    let mut case = 0;
    while case < (MOST_PLACES + 1) * (MOST_PLACES + 1) {
        let n = case / (MOST_PLACES + 1);
        let k = case % (MOST_PLACES + 1);
        rows[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => rows[n - 1][k - 1] + rows[n - 1][k],
        };
        case += 1;
    }
    rows
};

/// The pieces of a component that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceKind {
    pub component: Component,
    /// The least color on such a piece.
    pub color: usize,
    count: usize,
    /// The twists that look different.
    twists: usize,
}

impl PieceKind {
    pub fn all_of(layout: &Layout) -> Vec<Self> {
        let mut kinds = Vec::new();
        for &component in layout.components.iter().filter(|c| c.size() <= MOST_PLACES) {
            let color_at = |place: usize| usize::from(layout.goal[place]);
            for color in component.places().filter(|&place| color_at(place) == place) {
                let next = |&color: &usize| Some(color_at(component.next(color)));
                let later = std::iter::successors(next(&color), next).take_while(|&c| c != color);
                if later.clone().all(|other| other > color) {
                    let twists = 1 + later.count();
                    let stickers = component.places().filter(|&p| color_at(p) == color).count();
                    let count = stickers * twists / component.twists;
                    kinds.push(Self { component, color, count, twists });
                }
            }
        }
        kinds
    }
}

/// One kind's part of an index: which of the free slots its pieces are in, and their twists.
#[derive(Clone, Copy, Debug, Hash)]
struct Digit {
    kind: PieceKind,
    radix: u64,
    /// All ones if the digit before is of the same component, and else 0.
    same_component: u64,
    /// The places that hold one sticker of the kind's color for each of its pieces.
    places: u64,
    /// The places of the first slot.
    first_slot: u64,
    /// Multiplying by this and dividing by 2¹⁶ divides a place by the number of slots.
    reciprocal: u32,
}

#[derive(Clone, Debug, Hash)]
pub struct Pattern {
    digits: Vec<Digit>,
    pub size: u64,
    /// Whether it tracks every piece, and so tells all positions apart.
    pub is_complete: bool,
}

impl Pattern {
    /// Tracks each of the kinds in turn that leaves it with at most `most` indices.
    pub fn within(layout: &Layout, kinds: &[PieceKind], most: u64) -> Self {
        let mut tracked = Vec::new();
        let mut size = 1_u64;
        for kind in kinds {
            let larger = size.saturating_mul(radix(kind, &tracked));
            if larger <= most {
                size = larger;
                tracked.push(*kind);
            }
        }
        sorting::by_key(&mut tracked, |kind| kind.component.first);
        let digit = |(index, &kind): (usize, &PieceKind)| {
            let Component { slots, twists, .. } = kind.component;
            let follows = index > 0 && tracked[index - 1].component == kind.component;
            Digit {
                kind,
                radix: radix(&kind, &tracked[..index]),
                same_component: if follows { u64::MAX } else { 0 },
                places: u64::MAX >> (64 - kind.twists * slots),
                first_slot: (0..twists).map(|twist| 1 << (twist * slots)).sum(),
                reciprocal: (1_u32 << 16).div_ceil(slots as u32),
            }
        };
        let pieces: usize = tracked.iter().map(|kind| kind.count).sum();
        let is_complete = pieces == layout.components.iter().map(|c| c.slots).sum::<usize>();
        Self { digits: tracked.iter().enumerate().map(digit).collect(), size, is_complete }
    }

    /// Tracks every piece, if that takes at most `most` indices.
    pub fn complete(layout: &Layout, most: u64) -> Option<Self> {
        Some(Self::within(layout, &PieceKind::all_of(layout), most)).filter(|all| all.is_complete)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &PieceKind> {
        self.digits.iter().map(|digit| &digit.kind)
    }

    #[inline(always)]
    pub fn index<C: Colors>(&self, s: impl Simd, state: &C) -> usize {
        let mut index = 0;
        let mut used = 0_u64;
        for digit in &self.digits {
            let PieceKind { component, color, count, twists } = digit.kind;
            let slots = component.slots as u32;
            let found = state.find(s, color % C::BLOCK, component.first, twists * component.slots);
            let found = found & digit.places;
            used &= digit.same_component;
            let free_below = |slot: u32| (!used & !(u64::MAX << (slot % 64))).count_ones();
            let twist_at = |place: u32| (place * digit.reciprocal) >> 16;
            index *= digit.radix;
            if count == 1 {
                let twist = twist_at(found.trailing_zeros());
                let slot = found.trailing_zeros() - twist * slots;
                index += u64::from(free_below(slot) * twists as u32 + twist);
                used |= 1 << (slot % 64);
            } else {
                let rows =
                    (0..twists as u32).fold(0, |rows, twist| rows | found >> (twist * slots));
                let taken = rows & u64::MAX >> (64 - slots);
                let (mut rest, mut combination, mut twisting, mut scale) = (taken, 0, 0, 1);
                #[expect(clippy::needless_range_loop, reason = "the row changes too")]
                for chosen in 1..=count {
                    let slot = rest.trailing_zeros();
                    rest &= rest - 1;
                    combination += BINOMIALS[free_below(slot) as usize][chosen];
                    let twist = twist_at((found >> slot & digit.first_slot).trailing_zeros());
                    twisting += scale * u64::from(twist);
                    scale *= twists as u64;
                }
                index += combination * scale + twisting;
                used |= taken;
            }
        }
        index as usize
    }

    /// Calls `put` with each place of a tracked color in the arrangement of this index, and that
    /// color.
    #[inline(always)]
    pub fn stickers(&self, index: usize, mut put: impl FnMut(usize, usize)) {
        let mut rest = index as u64;
        let mut stride = self.size;
        let mut used = 0_u64;
        for digit in &self.digits {
            let PieceKind { component, color, count, twists } = digit.kind;
            stride /= digit.radix;
            let value = rest / stride;
            rest %= stride;
            let mut scale = (twists as u64).pow(count as u32);
            let (mut combination, mut twisting) = (value / scale, value % scale);
            used &= digit.same_component;
            let free = !used;
            for chosen in (1..=count).rev() {
                // Skip free slots for as long as the combination has room for it.
                let mut later = free;
                let mut rank = 0;
                while BINOMIALS[rank + 1][chosen] <= combination {
                    later &= later - 1;
                    rank += 1;
                }
                combination -= BINOMIALS[rank][chosen];
                let slot = later.trailing_zeros() as usize;
                used |= 1 << slot;
                scale /= twists as u64;
                let mut twist = (twisting / scale) as usize;
                twisting %= scale;
                while twist < component.twists {
                    put(component.first + twist * component.slots + slot, color);
                    twist += twists;
                }
            }
        }
    }

    /// A position of this index, in which all other stickers have no color.
    #[inline(always)]
    pub fn position<C: Colors>(&self, index: usize) -> C {
        let mut state = C::zeroed();
        bytemuck::bytes_of_mut(&mut state).fill(u8::MAX);
        self.stickers(index, |place, color| state.set(place, color % C::BLOCK));
        state
    }
}

/// The ways in which a kind's pieces can lie in the slots that the `earlier` kinds leave.
fn radix(kind: &PieceKind, earlier: &[PieceKind]) -> u64 {
    let beside = earlier.iter().filter(|other| other.component == kind.component);
    let free = kind.component.slots - beside.map(|other| other.count).sum::<usize>();
    BINOMIALS[free][kind.count]
        .saturating_mul((kind.twists as u64).saturating_pow(kind.count as u32))
}
