//! What an entry of the sliding tiles' pattern databases holds. See also the module `regions`.
//!
//! A group's distance exceeds its Manhattan distance by an even number of moves, its *excess*. The excess
//! depends on the blank's region. An entry holds the least over all regions, and marks whether it is
//! greater in the largest region, or in all the others. That saves nearly as many nodes as an entry for
//! each region would (Clausecker and Reinefeld, 2019), in less than half the memory.
//!
//! An entry's *code* is three times half the excess, plus its mark. A *packed* table has four bits for a
//! code, and so lowers the few excesses above 10.

use super::ranking::{PlaceSet, Placement};

const OTHERS_ARE_FARTHER: u8 = 1;
const LARGEST_IS_FARTHER: u8 = 2;
/// The number of marks, with 0 for none.
const MARKS: u8 = 3;

/// The excess that each code stands for: outside the largest region, and in it.
static EXCESSES: [[u8; 256]; 2] = {
    let mut excesses = [[0; 256]; 2];
    let mut code = 0;
    while code < u8::MAX {
        let least = code / MARKS;
        excesses[0][code as usize] = 2 * (least + (code % MARKS == OTHERS_ARE_FARTHER) as u8);
        excesses[1][code as usize] = 2 * (least + (code % MARKS == LARGEST_IS_FARTHER) as u8);
        code += 1;
    }
    excesses
};

/// An entry during the build, which knows distances but not excesses. The flags tell which regions have this
/// least distance.
#[inline(always)]
pub fn draft(distance: u8, in_largest: bool, in_others: bool) -> u8 {
    let mark =
        u8::from(!in_others) * OTHERS_ARE_FARTHER + u8::from(!in_largest) * LARGEST_IS_FARTHER;
    MARKS * distance.min(u8::MAX / MARKS - 1) + mark
}

/// The code of a [`draft`] whose tiles have this Manhattan distance.
#[inline(always)]
pub fn code(draft: u8, manhattan: u8) -> u8 {
    (draft / MARKS).saturating_sub(manhattan) / 2 * MARKS + draft % MARKS
}

pub fn pack(codes: &[u8], packed: &mut [u8]) {
    for (byte, pair) in packed.iter_mut().zip(codes.chunks(2)) {
        *byte = pair[0].min(15) | pair[pair.len() - 1].min(15) << 4;
    }
}

/// What it takes to find an entry of one table.
#[derive(Clone, Copy, Default)]
pub struct Addressing<'a> {
    /// The largest region for each set of occupied places, by the set's rank.
    pub largest_regions: &'a [PlaceSet],
    pub is_packed: bool,
}

/// Where a board's entry is, and how to read it.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub byte: u32,
    shift: u8,
    mask: u8,
    is_in_largest: bool,
}

impl Addressing<'_> {
    #[inline(always)]
    pub fn of(self, Placement { order, set, place_of_blank }: Placement) -> Address {
        let index = (order * self.largest_regions.len() + set) as u32;
        let packing = u32::from(self.is_packed);
        Address {
            byte: index >> packing,
            shift: 4 * (index & packing) as u8,
            mask: u8::MAX >> (4 * packing),
            is_in_largest: self.largest_regions[set] >> place_of_blank & 1 == 1,
        }
    }
}

impl Address {
    #[inline(always)]
    pub fn excess_in(self, byte: u8) -> u8 {
        EXCESSES[usize::from(self.is_in_largest)][usize::from(byte >> self.shift & self.mask)]
    }
}
