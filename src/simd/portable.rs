//! The vector operations for a processor that has neither AVX2 nor NEON, built from 16-byte halves.

use bytemuck::{must_cast, must_cast_ref};

use super::extract_bits::extract_bits;
use super::half::{self, Half};
use super::operations::{Bytes, Simd};
use super::shuffle::shuffle;

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn halfwise(a: Bytes, b: Bytes, operation: impl Fn(Half, Half) -> Half) -> Bytes {
    let a: [Half; 2] = must_cast(a);
    let b: [Half; 2] = must_cast(b);
    must_cast([operation(a[0], b[0]), operation(a[1], b[1])])
}

/// Collects the top bit of each byte into a mask.
#[inline(always)]
fn top_bits(a: Bytes) -> u32 {
    let [low, high] = must_cast(a);
    half::top_bits(low) | half::top_bits(high) << 16
}

/// Shifts each word by its own count. SSE2 shifts both words of a vector by the same count, so this
/// shifts twice and takes one word from each result.
#[inline(always)]
fn shifted(a: Bytes, bits: [u64; 4], shift: impl Fn(Half, u32) -> Half) -> Bytes {
    const FIRST_WORD: Half = must_cast([u64::MAX, 0]);
    const SECOND_WORD: Half = must_cast([0, u64::MAX]);
    halfwise(a, Bytes::from_words(bits), |words, bits| {
        let [first, second]: [u64; 2] = must_cast(bits);
        shift(words, first as u32) & FIRST_WORD | shift(words, second as u32) & SECOND_WORD
    })
}

/// Not inlined, since each copy would be unrolled to a hundred instructions.
#[inline(never)]
fn byte_by_byte<const SIZE: usize>(table: &[u8; SIZE], indices: Bytes) -> Bytes {
    Bytes::new(indices.bytes().map(|index| table[usize::from(index) % SIZE]))
}

impl Simd for Portable {
    const HAS_SHUFFLE: bool = false;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Bytes {
        must_cast([Half::splat(byte); 2])
    }

    #[inline(always)]
    fn and(self, a: Bytes, b: Bytes) -> Bytes {
        halfwise(a, b, half::and)
    }

    #[inline(always)]
    fn or(self, a: Bytes, b: Bytes) -> Bytes {
        halfwise(a, b, half::or)
    }

    #[inline(always)]
    fn xor(self, a: Bytes, b: Bytes) -> Bytes {
        halfwise(a, b, half::xor)
    }

    #[inline(always)]
    fn add(self, a: Bytes, b: Bytes) -> Bytes {
        halfwise(a, b, half::add)
    }

    #[inline(always)]
    fn sub(self, a: Bytes, b: Bytes) -> Bytes {
        halfwise(a, b, half::sub)
    }

    #[inline(always)]
    fn min(self, a: Bytes, b: Bytes) -> Bytes {
        halfwise(a, b, half::min)
    }

    #[inline(always)]
    fn equal(self, a: Bytes, b: Bytes) -> u32 {
        top_bits(halfwise(a, b, half::equal))
    }

    #[inline(always)]
    fn greater(self, a: Bytes, b: Bytes) -> u32 {
        top_bits(halfwise(a, b, half::greater))
    }

    #[inline(always)]
    fn bit_plane(self, a: Bytes, bit: u32) -> u32 {
        top_bits(self.shift_left(a, [u64::from(7 - bit); 4]))
    }

    #[inline(always)]
    fn shuffle(self, table: Bytes, indices: Bytes) -> Bytes {
        must_cast(shuffle(must_cast(table), must_cast(indices)))
    }

    #[inline(always)]
    fn lookup_32(self, table: &Bytes, indices: Bytes) -> Bytes {
        byte_by_byte(table.bytes(), indices)
    }

    #[inline(always)]
    fn lookup_64(self, table: &[Bytes; 2], indices: Bytes) -> Bytes {
        byte_by_byte(must_cast_ref::<_, [u8; 64]>(table), indices)
    }

    #[inline(always)]
    fn shift_left(self, a: Bytes, bits: [u64; 4]) -> Bytes {
        shifted(a, bits, half::shift_left)
    }

    #[inline(always)]
    fn shift_right(self, a: Bytes, bits: [u64; 4]) -> Bytes {
        shifted(a, bits, half::shift_right)
    }

    #[inline(always)]
    fn rotate_words(self, a: Bytes) -> Bytes {
        let [a, b, c, d] = a.words();
        Bytes::from_words([b, c, d, a])
    }

    #[inline(always)]
    fn extract_bits(self, value: u64, mask: u64) -> u64 {
        extract_bits(value, mask)
    }
}
