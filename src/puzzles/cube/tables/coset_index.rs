//! Where a cube's entry lies in a coset table.

use super::breadth_first::stride;
use super::classes::{Member, image, orders, sort_into_classes};
use super::layout::{Corners, Flips, Layout};
use crate::puzzles::cube::cubies::{Cubies, TWISTS};
use crate::puzzles::cube::symmetry::{SYMMETRIES, Symmetry, UPRIGHT};
use crate::simd::Simd;

/// The ways to choose the four slots that hold corners of the D layer.
const LAYERINGS: usize = 70;
/// Room for each twist class with each of those.
const ROW_MEMBERS: usize = 1 << 14;

/// Finds a cube's entry: a row for the class of its corners, and a column for its edges.
///
/// The class is found in two steps, first for the twist and then for the layers, because the
/// tables for that stay in the processor's cache, where one table for both would not.
pub struct Index {
    pub layout: Layout,
    pub representatives: Vec<Cubies>,
    twist_members: [Member; 4096],
    /// By symmetry and layer bits: the rank of the layering after that symmetry.
    layerings: [[u8; 256]; UPRIGHT],
    /// By twist class and layering.
    row_members: [Member; ROW_MEMBERS],
    /// By the set of slots that hold the slice's edges.
    slice_ranks: [u16; 4096],
    /// By two bit planes of the slice's edges.
    order_ranks: [u8; 256],
    /// The slots whose flips count are the slice's, masked by the first and toggled by the second.
    flip_masks: (u32, u32),
    stride: usize,
    /// Copies, so that one pointer reaches all that a lookup reads.
    upright: [Symmetry; UPRIGHT],
    products: [[u8; UPRIGHT]; UPRIGHT],
}

#[inline(always)]
fn layer_bits<S: Simd>(s: S, cube: Cubies) -> usize {
    (s.bit_plane(cube.0, 2) >> 16 & 255) as usize
}

/// The sets of four of `slots` slots, as bits, in rising order.
pub fn choices_of_four(slots: u32) -> impl Iterator<Item = usize> {
    (0..1_usize << slots).filter(|bits| bits.count_ones() == 4)
}

/// Pieces for `N` slots: `chosen`, in that order, in the slots of `bits`, and the first `N - 4`
/// pieces in the other slots.
pub fn arranged<const N: usize>(bits: usize, chosen: [u8; 4]) -> [u8; N] {
    let (mut chosen, mut others) = (chosen.into_iter(), 0..);
    let mut piece = |slot: usize| if bits >> slot & 1 == 1 { chosen.next() } else { others.next() };
    std::array::from_fn(|slot| piece(slot).expect("four chosen slots"))
}

impl Index {
    pub fn new(layout: Layout) -> Box<Self> {
        let mut index = Box::new(Self {
            layout,
            representatives: Vec::new(),
            twist_members: [Member::UNSORTED; 4096],
            layerings: [[0; 256]; UPRIGHT],
            row_members: [Member::UNSORTED; ROW_MEMBERS],
            slice_ranks: [0; 4096],
            order_ranks: [0; 256],
            flip_masks: match layout.flips {
                Flips::Slice => (0xfff, 0),
                Flips::Outer => (0xfff, 0xfff),
                Flips::All => (0, 0x7ff),
            },
            stride: stride(layout.columns()),
            upright: std::array::from_fn(|symmetry| SYMMETRIES.all[symmetry]),
            products: SYMMETRIES.product,
        });
        for (rank, bits) in (0..).zip(choices_of_four(12)) {
            index.slice_ranks[bits] = rank;
        }
        for (rank, order) in (0..).zip(orders::<4>()) {
            let planes = order
                .iter()
                .rev()
                .fold(0, |planes, piece| planes << 1 | piece & 1 | (piece & 2) << 3);
            index.order_ranks[usize::from(planes)] = rank;
        }
        match layout.corners {
            Corners::Nothing => {
                index.twist_members.fill(Member::new(0, 0));
                (index.row_members[0], index.representatives) =
                    (Member::new(0, 0), vec![Cubies::SOLVED]);
            }
            _ => index.sort_corners(),
        }
        index
    }

    fn sort_corners(&mut self) {
        let (upright, mut twist_classes) = (Vec::from_iter(0..UPRIGHT), Vec::new());
        let twisted = (0..TWISTS).map(|twist| Cubies::SOLVED.with_twist(twist));
        sort_into_classes(
            twisted,
            |cube| cube.twist(),
            &upright,
            &mut self.twist_members,
            &mut twist_classes,
        );
        if self.layout.corners == Corners::Twist {
            for (class, members) in self.row_members.chunks_mut(LAYERINGS).enumerate() {
                members.fill(Member::new(class, 0));
            }
            self.representatives = twist_classes;
            return;
        }

        let s = crate::simd::Portable;
        let layered =
            |bits| Cubies::from_pieces(Cubies::SOLVED.edges(), arranged(bits, [4, 5, 6, 7]));
        for (rank, bits) in (0..).zip(choices_of_four(8)) {
            self.layerings[0][bits] = rank;
        }
        for symmetry in 1..UPRIGHT {
            for bits in choices_of_four(8) {
                self.layerings[symmetry][bits] =
                    self.layerings[0][layer_bits(s, image(layered(bits), symmetry))];
            }
        }
        for (class, members) in twist_classes.iter().zip(self.row_members.chunks_mut(LAYERINGS)) {
            let keeping_twist =
                Vec::from_iter((0..UPRIGHT).filter(|&k| image(*class, k).twist() == class.twist()));
            let cubes = choices_of_four(8).map(|bits| layered(bits).with_twist(class.twist()));
            let layering = |cube| usize::from(self.layerings[0][layer_bits(s, cube)]);
            sort_into_classes(cubes, layering, &keeping_twist, members, &mut self.representatives);
        }
    }

    /// The row of a cube's corners, and the symmetry that takes them to its representative.
    #[inline(always)]
    pub fn row<S: Simd>(&self, s: S, cube: Cubies) -> (usize, usize) {
        let twist = self.twist_members[cube.twist() & 4095];
        let layering = self.layerings[twist.symmetry()][layer_bits(s, cube)];
        let row =
            self.row_members[(twist.class() * LAYERINGS + usize::from(layering)) % ROW_MEMBERS];
        (row.class(), usize::from(self.products[twist.symmetry()][row.symmetry()] & 15))
    }

    /// The slots whose flips a column records, given those that hold the slice's edges.
    #[inline(always)]
    pub fn flip_slots(&self, slice: u32) -> u32 {
        slice & self.flip_masks.0 ^ self.flip_masks.1
    }

    #[inline(always)]
    pub fn column<S: Simd>(&self, s: S, cube: Cubies) -> usize {
        let slice = s.bit_plane(cube.0, 3) & 0xfff;
        let mut placing = usize::from(self.slice_ranks[slice as usize]);
        if self.layout.slice_order {
            let planes = s.bit_plane(cube.0, 0) & 0xffff | s.bit_plane(cube.0, 1) << 16;
            let order = s.extract_bits(planes.into(), u64::from(slice * 0x1_0001));
            placing = 24 * placing + usize::from(self.order_ranks[order as usize & 255]);
        }
        let flips = s.extract_bits(s.bit_plane(cube.0, 4).into(), self.flip_slots(slice).into());
        placing << self.layout.flips as usize | flips as usize
    }

    #[inline(always)]
    pub fn entry<S: Simd>(&self, s: S, cube: Cubies) -> usize {
        let (row, symmetry) = self.row(s, cube);
        row * self.stride + self.column(s, self.upright[symmetry].apply_to_edges(s, cube))
    }
}
