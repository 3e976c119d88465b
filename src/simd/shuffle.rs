//! Looking up 16 bytes in a table of 16, for processors that have no instruction for it.

use bytemuck::must_cast;
use wide::{i8x16, u8x16, u32x4, u64x2};

/// The bytes of `table` that the low four bits of `indices` name.
#[inline(always)]
pub fn shuffle(table: u8x16, indices: u8x16) -> u8x16 {
    // Few boards have more than seven colors. Small constant indices, too, cost next to nothing.
    if bit_at_top(indices, 3).to_bitmask() == 0 {
        among_eight(table, indices)
    } else {
        one_by_one(table, indices)
    }
}

#[inline(always)]
fn bit_at_top(bytes: u8x16, bit: u32) -> i8x16 {
    must_cast(must_cast::<_, u64x2>(bytes) << (7 - bit))
}

/// Halves the choice with each bit of the indices, for all bytes at once.
#[inline(always)]
fn among_eight(table: u8x16, indices: u8x16) -> u8x16 {
    let doubled = u8x16::unpack_low(table, table);
    let quadrupled: [u32; 8] =
        must_cast([u8x16::unpack_low(doubled, doubled), u8x16::unpack_high(doubled, doubled)]);
    let entry = |index: usize| must_cast::<_, u8x16>(u32x4::splat(quadrupled[index]));
    let choose = |bit: u32, if_zero: u8x16, if_one: u8x16| {
        let is_one: u8x16 = must_cast(bit_at_top(indices, bit).simd_lt(i8x16::ZERO));
        if_zero ^ is_one & (if_zero ^ if_one)
    };
    let of_two = |first: usize| choose(0, entry(first), entry(first + 1));
    choose(2, choose(1, of_two(0), of_two(2)), choose(1, of_two(4), of_two(6)))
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
