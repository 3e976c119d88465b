//! The path for any processor, as plain loops that compilers turn into vector code where they can.

use std::array::from_fn;

use super::operations::{Bytes, Simd};

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn bytewise(a: Bytes, b: Bytes, operation: impl Fn(u8, u8) -> u8) -> Bytes {
    let mut result = *a.bytes();
    for (byte, &other) in result.iter_mut().zip(b.bytes()) {
        *byte = operation(*byte, other);
    }
    Bytes::new(result)
}

impl Simd for Portable {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn splat(self, byte: u8) -> Bytes {
        Bytes::new([byte; 32])
    }

    #[inline]
    fn splat_u32(self, value: u32) -> Bytes {
        bytemuck::must_cast([value; 8])
    }

    #[inline]
    fn and(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a & b)
    }

    #[inline]
    fn or(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a | b)
    }

    #[inline]
    fn xor(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a ^ b)
    }

    #[inline]
    fn add(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, u8::wrapping_add)
    }

    #[inline]
    fn sub(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, u8::wrapping_sub)
    }

    #[inline]
    fn min(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, u8::min)
    }

    #[inline]
    fn equal(self, a: Bytes, b: Bytes) -> u32 {
        self.bit_plane(bytewise(a, b, |a, b| u8::from(a == b)), 0)
    }

    #[inline]
    fn greater(self, a: Bytes, b: Bytes) -> u32 {
        self.bit_plane(bytewise(a, b, |a, b| u8::from(a as i8 > b as i8)), 0)
    }

    #[inline]
    fn bit_plane(self, a: Bytes, bit: u32) -> u32 {
        // The product moves the low bit of byte i to bit 56 + i.
        let gather = |word: u64| {
            ((word >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        };
        u32::from_le_bytes(a.words().map(gather))
    }

    #[inline]
    fn shuffle(self, table: Bytes, indices: Bytes) -> Bytes {
        Bytes::new(from_fn(|i| table.bytes()[i & 16 | usize::from(indices.bytes()[i] & 15)]))
    }

    #[inline]
    fn shift_left(self, a: Bytes, bits: [u64; 4]) -> Bytes {
        Bytes::from_words(from_fn(|i| a.words()[i] << bits[i]))
    }

    #[inline]
    fn shift_right(self, a: Bytes, bits: [u64; 4]) -> Bytes {
        Bytes::from_words(from_fn(|i| a.words()[i] >> bits[i]))
    }

    #[inline]
    fn rotate_words(self, a: Bytes) -> Bytes {
        Bytes::from_words(from_fn(|i| a.words()[(i + 1) % 4]))
    }

    #[inline]
    fn extract_bits(self, value: u64, mut mask: u64) -> u64 {
        let (mut packed, mut used) = (0, 0);
        while mask != 0 {
            let start = mask.trailing_zeros();
            let rest = mask & mask.wrapping_add(1 << start);
            packed |= (value & (mask ^ rest)) >> start << used;
            used += (mask >> start).trailing_ones();
            mask = rest;
        }
        packed
    }

    #[inline]
    fn prefetch<T>(self, _item: &T) {}

    #[inline]
    fn prefetch_far<T>(self, _item: *const T) {}
}
