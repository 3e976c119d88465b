//! A software version of the BMI2 instruction `pext`, for processors that lack it or run it slowly.
//!
//! A mispredicted branch costs more than all the arithmetic, so the code is arranged to branch
//! predictably on the masks that the searches use. The cube's masks are narrow or constant, and
//! those of a Mayan board seldom have more than one gap.

/// `NIBBLES[mask][value]` holds the extracted bits and their count, for a mask and a value of four
/// bits each.
static NIBBLES: [[[u8; 2]; 16]; 16] = {
    let mut table = [[[0; 2]; 16]; 16];
    let mut pair = 0;
    while pair < 256 {
        let mask = pair / 16;
        let value = pair % 16;
        table[mask][value] = [by_gaps(value as u64, mask as u64) as u8, mask.count_ones() as u8];
        pair += 1;
    }
    table
};

/// Packs the bits of `value` that `mask` selects into the low bits.
#[inline(always)]
pub fn extract_bits(value: u64, mask: u64) -> u64 {
    if mask >> 12 == 0 {
        by_nibbles::<3>(value, mask)
    } else if mask >> 32 == 0 {
        by_nibbles::<8>(value, mask)
    } else {
        by_gaps(value, mask)
    }
}

/// Extracts four bits at a time by table lookup. The mask must fit in `COUNT` nibbles.
#[inline(always)]
fn by_nibbles<const COUNT: u32>(value: u64, mask: u64) -> u64 {
    let mut packed = 0;
    for index in (0..COUNT).rev() {
        let nibble = |word: u64| (word >> (4 * index) & 15) as usize;
        let [bits, count] = NIBBLES[nibble(mask)][nibble(value)];
        packed = packed << (count & 7) | u64::from(bits);
    }
    packed
}

/// Extracts by closing each run of zeros in the mask, from the lowest run up.
#[inline(always)]
const fn by_gaps(mut value: u64, mut mask: u64) -> u64 {
    loop {
        let carried = mask.wrapping_add(1);
        let below = mask & !carried;
        let above = mask & carried;
        let width = above.trailing_zeros().wrapping_sub(carried.trailing_zeros());
        value = value & below | (value & above).wrapping_shr(width);
        mask = below | above.wrapping_shr(width);
        if mask & mask.wrapping_add(1) == 0 {
            return value;
        }
    }
}
