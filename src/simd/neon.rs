//! The vector operations for 64-bit Arm processors, using NEON. A 32-byte value takes two NEON
//! vectors.

use std::arch::aarch64::*;

use bytemuck::must_cast;

use super::extract_bits::extract_bits;
use super::operations::{Bytes, Simd, operations};

const _: () = assert!(cfg!(target_feature = "neon"), "this path takes NEON for granted");

#[derive(Clone, Copy)]
pub struct Neon;

#[inline(always)]
fn halfwise(a: Bytes, b: Bytes, operation: impl Fn(uint8x16_t, uint8x16_t) -> uint8x16_t) -> Bytes {
    let [a, b]: [[uint8x16_t; 2]; 2] = [must_cast(a), must_cast(b)];
    must_cast([operation(a[0], b[0]), operation(a[1], b[1])])
}

/// Turns bytes that are each 0 or 255 into a mask with one bit per byte. NEON has no instruction
/// for this. So byte `i` of each word keeps only bit `i`, and three rounds of pairwise sums combine
/// the eight bytes.
#[inline(always)]
fn bit_mask(flags: Bytes) -> u32 {
    let bit_values = Bytes::from_words([0x8040_2010_0804_0201; 4]);
    let [low, high] = must_cast(Neon.and(flags, bit_values));
    // SAFETY: these intrinsics touch no memory, and the target has NEON.
    unsafe {
        let pairs = vpaddq_u8(low, high);
        let fours = vpaddq_u8(pairs, pairs);
        vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
    }
}

/// Shifts each word left by its count, or right if that is negative.
#[inline(always)]
fn shifted(a: Bytes, counts: [u64; 4]) -> Bytes {
    // SAFETY: this intrinsic touches no memory, and the target has NEON.
    let shift = |a, counts| must_cast(unsafe { vshlq_u64(must_cast(a), must_cast(counts)) });
    halfwise(a, Bytes::from_words(counts), shift)
}

impl Simd for Neon {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    operations! {
        fn splat(byte: u8) -> Bytes = must_cast([vdupq_n_u8(byte); 2]);
        fn and(a: Bytes, b: Bytes) -> Bytes = halfwise(a, b, |a, b| vandq_u8(a, b));
        fn or(a: Bytes, b: Bytes) -> Bytes = halfwise(a, b, |a, b| vorrq_u8(a, b));
        fn xor(a: Bytes, b: Bytes) -> Bytes = halfwise(a, b, |a, b| veorq_u8(a, b));
        fn add(a: Bytes, b: Bytes) -> Bytes = halfwise(a, b, |a, b| vaddq_u8(a, b));
        fn sub(a: Bytes, b: Bytes) -> Bytes = halfwise(a, b, |a, b| vsubq_u8(a, b));
        fn min(a: Bytes, b: Bytes) -> Bytes = halfwise(a, b, |a, b| vminq_u8(a, b));
        fn equal(a: Bytes, b: Bytes) -> u32 = bit_mask(halfwise(a, b, |a, b| vceqq_u8(a, b)));
        fn greater(a: Bytes, b: Bytes) -> u32 =
            bit_mask(halfwise(a, b, |a, b| vcgtq_s8(must_cast(a), must_cast(b))));
        fn bit_plane(a: Bytes, bit: u32) -> u32 =
            bit_mask(halfwise(a, Self.splat(1 << bit), |a, b| vtstq_u8(a, b)));
        // Unlike AVX2, NEON gives 0 for an index above 15.
        fn shuffle(table: Bytes, indices: Bytes) -> Bytes =
            halfwise(table, Self.and(indices, Self.splat(15)), |a, b| vqtbl1q_u8(a, b));
        fn lookup_32(table: &Bytes, indices: Bytes) -> Bytes = {
            let table = uint8x16x2_t(table.0[0], table.0[1]);
            Bytes([vqtbl2q_u8(table, indices.0[0]), vqtbl2q_u8(table, indices.0[1])])
        };
        fn lookup_64(table: &[Bytes; 2], indices: Bytes) -> Bytes = {
            let table = uint8x16x4_t(table[0].0[0], table[0].0[1], table[1].0[0], table[1].0[1]);
            Bytes([vqtbl4q_u8(table, indices.0[0]), vqtbl4q_u8(table, indices.0[1])])
        };
        fn rotate_words(a: Bytes) -> Bytes = {
            let [low, high] = must_cast(a);
            must_cast([vextq_u8::<8>(low, high), vextq_u8::<8>(high, low)])
        };
    }

    #[inline(always)]
    fn shift_left(self, a: Bytes, bits: [u64; 4]) -> Bytes {
        shifted(a, bits)
    }

    #[inline(always)]
    fn shift_right(self, a: Bytes, bits: [u64; 4]) -> Bytes {
        shifted(a, bits.map(u64::wrapping_neg))
    }

    #[inline(always)]
    fn extract_bits(self, value: u64, mask: u64) -> u64 {
        extract_bits(value, mask)
    }
}
