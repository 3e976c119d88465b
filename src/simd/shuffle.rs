//! Looking up bytes in tables of 16, for processors that have no instruction for it.

use bytemuck::must_cast;
use wide::{i8x16, u8x16, u16x8, u32x4, u64x2};

/// Within each half, the bytes of `table` that the low four bits of `indices` name.
#[inline(always)]
pub fn shuffle(table: [u8x16; 2], indices: [u8x16; 2]) -> [u8x16; 2] {
    let if_small = [among_eight(table[0], indices[0]), among_eight(table[1], indices[1])];
    if bit_at_top(indices[0] | indices[1], 3).to_bitmask() == 0 {
        return if_small;
    }
    unlikely();
    [one_by_one(table[0], indices[0]), one_by_one(table[1], indices[1])]
}

/// Most boards have at most seven colors. This hint speeds them up, at little cost to cubes.
#[cold]
#[inline(always)]
fn unlikely() {}

#[inline(always)]
fn bit_at_top(bytes: u8x16, bit: u32) -> i8x16 {
    must_cast(must_cast::<_, u64x2>(bytes) << (7 - bit))
}

/// Writes the table as a polynomial in the three bits of an index, with `^` for the sum and `&` for
/// the product, and evaluates that for all bytes at once.
#[inline(always)]
fn among_eight(table: u8x16, indices: u8x16) -> u8x16 {
    let mut terms = table;
    terms ^= must_cast::<_, u8x16>(must_cast::<_, u16x8>(terms) << 8);
    terms ^= must_cast::<_, u8x16>(must_cast::<_, u32x4>(terms) << 16);
    terms ^= must_cast::<_, u8x16>(must_cast::<_, u64x2>(terms) << 32);
    let doubled = u8x16::unpack_low(terms, terms);
    let quadrupled: [u32; 8] =
        must_cast([u8x16::unpack_low(doubled, doubled), u8x16::unpack_high(doubled, doubled)]);
    let term = |place: usize| must_cast::<_, u8x16>(u32x4::splat(quadrupled[place]));
    let bit = |bit| must_cast::<_, u8x16>(bit_at_top(indices, bit).simd_lt(i8x16::ZERO));
    let of_two = |first: usize| term(first) ^ bit(0) & term(first + 1);
    (of_two(0) ^ bit(1) & of_two(2)) ^ bit(2) & (of_two(4) ^ bit(1) & of_two(6))
}

/// Two instructions a byte, where the compiler takes four or more. SSE2 inserts only 16-bit words,
/// so the table is widened, and the even and the odd bytes are gathered apart.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn one_by_one(table: u8x16, indices: u8x16) -> u8x16 {
    use std::arch::x86_64::__m128i;
    let words = [u8x16::unpack_low(table, u8x16::ZERO), u8x16::unpack_high(table, u8x16::ZERO)];
    let indices = indices & u8x16::splat(15);
    let result: __m128i;
    // SAFETY: it reads only the 16 indices and, as each is below 16, the 16 words.
    unsafe {
        std::arch::asm!(
            "pxor {even}, {even}",
            "pxor {odd}, {odd}",
            ".irp lane, 0, 1, 2, 3, 4, 5, 6, 7",
            "movzx {index:e}, byte ptr [{indices} + 2 * \\lane]",
            "pinsrw {even}, word ptr [{words} + 2 * {index}], \\lane",
            "movzx {index:e}, byte ptr [{indices} + 2 * \\lane + 1]",
            "pinsrw {odd}, word ptr [{words} + 2 * {index}], \\lane",
            ".endr",
            "psllw {odd}, 8",
            "por {even}, {odd}",
            words = in(reg) &words,
            indices = in(reg) &indices,
            index = out(reg) _,
            even = out(xmm_reg) result,
            odd = out(xmm_reg) _,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    must_cast(result)
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn one_by_one(table: u8x16, indices: u8x16) -> u8x16 {
    table.shuffle(indices & u8x16::splat(15))
}
