//! A position as an array of colors, in the sizes for which the search is compiled. A move or a
//! symmetry is stored in the same way, with the source of each place where a position has its color.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut};

use super::super::stickers::MOST_STICKERS;
use super::layout::BLOCK;
use crate::search::hash::fold;
use crate::simd::{Bytes, Simd};

/// Methods that take a `size` leave the places from there on alone. A value is stored as the
/// remainder of its division by `BLOCK`.
pub trait Colors: Pod + Eq + Hash + Send + Sync {
    /// The places in a block.
    const BLOCK: usize;
    const PLACES: usize;

    fn get(&self, place: usize) -> usize;

    fn set(&mut self, place: usize, value: usize);

    /// Writes to `result` the value at each place's source.
    fn permute(&self, s: impl Simd, sources: &Self, size: usize, result: &mut Self);

    /// Which of the places from `first` on have this value, as bits. It covers at least `count` of
    /// them, up to 64.
    fn find(&self, s: impl Simd, value: usize, first: usize, count: usize) -> u64;

    /// Gives the places past `values` their own numbers, as a move that leaves them alone has.
    fn new(values: &[u16]) -> Self {
        let mut colors = Self::zeroed();
        for place in 0..Self::PLACES {
            let value = values.get(place).map_or(place, |&value| value.into());
            colors.set(place, value % Self::BLOCK);
        }
        colors
    }

    /// The reverse of [`new`](Self::new).
    fn values(&self, size: usize) -> Vec<u16> {
        (0..size).map(|place| (place - place % Self::BLOCK + self.get(place)) as u16).collect()
    }

    /// Writes the inverse of a permutation to `result`.
    #[inline(always)]
    fn invert(&self, size: usize, result: &mut Self) {
        for place in 0..size.min(Self::PLACES) {
            let offset = place % Self::BLOCK;
            result.set(place - offset + self.get(place) % Self::BLOCK, offset);
        }
    }

    /// A hash that is the same on every platform, since tables on disk depend on it.
    #[inline(always)]
    fn key(&self, size: usize) -> u64 {
        let bytes = size * (size_of::<Self>() / Self::PLACES);
        let mut sum = 0_u64;
        let mut salt = 0x243f_6a88_85a3_08d3_u64;
        let chunks = bytes_of(self).as_chunks::<32>().0;
        for chunk in chunks.iter().take(bytes.div_ceil(32)) {
            let mut word = |index: usize| {
                salt = salt.wrapping_add(0x9e37_79b9_7f4a_7c15);
                u64::from_le_bytes(chunk.as_chunks().0[index]) ^ salt
            };
            sum = sum.wrapping_add(fold(word(0), word(1))).wrapping_add(fold(word(2), word(3)));
        }
        sum
    }
}

/// 64 bytes that share a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub [Bytes; 2]);

/// Up to `COUNT` blocks of 64 stickers, a byte each.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Blocks<const COUNT: usize>([CacheLine; COUNT]);

impl<const COUNT: usize> Colors for Blocks<COUNT> {
    const BLOCK: usize = BLOCK;
    const PLACES: usize = COUNT * BLOCK;

    #[inline(always)]
    fn get(&self, place: usize) -> usize {
        cast_slice::<_, u8>(&self.0)[place % Self::PLACES].into()
    }

    #[inline(always)]
    fn set(&mut self, place: usize, value: usize) {
        cast_slice_mut(&mut self.0)[place % Self::PLACES] = value as u8;
    }

    #[inline(always)]
    fn permute(&self, s: impl Simd, sources: &Self, size: usize, result: &mut Self) {
        if COUNT == 1 && size <= BLOCK / 2 {
            result.0[0].0[0] = s.lookup_32(&self.0[0].0[0], sources.0[0].0[0]);
            return;
        }
        let used = if COUNT <= 2 { COUNT } else { COUNT.min(size.div_ceil(BLOCK)) };
        for index in 0..used {
            let CacheLine([low, high]) = sources.0[index];
            let CacheLine(block) = &self.0[index];
            result.0[index] = CacheLine([s.lookup_64(block, low), s.lookup_64(block, high)]);
        }
    }

    #[inline(always)]
    fn find(&self, s: impl Simd, value: usize, first: usize, _: usize) -> u64 {
        let CacheLine([low, high]) = self.0[first / BLOCK % COUNT];
        let value = s.splat(value as u8);
        (u64::from(s.equal(low, value)) | u64::from(s.equal(high, value)) << 32) >> (first % BLOCK)
    }
}

/// One block for the largest puzzles, with two bytes a sticker.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wide([u16; MOST_STICKERS]);

impl Colors for Wide {
    const BLOCK: usize = MOST_STICKERS;
    const PLACES: usize = MOST_STICKERS;

    #[inline(always)]
    fn get(&self, place: usize) -> usize {
        u16::from_le(self.0[place % MOST_STICKERS]).into()
    }

    #[inline(always)]
    fn set(&mut self, place: usize, value: usize) {
        self.0[place % MOST_STICKERS] = (value as u16).to_le();
    }

    fn permute(&self, _: impl Simd, sources: &Self, size: usize, result: &mut Self) {
        for (place, value) in result.0[..size].iter_mut().enumerate() {
            *value = self.0[sources.get(place) % MOST_STICKERS];
        }
    }

    fn find(&self, _: impl Simd, value: usize, first: usize, count: usize) -> u64 {
        let places = self.0[first..first + count].iter().rev();
        places.fold(0, |bits, &other| bits << 1 | u64::from(other == (value as u16).to_le()))
    }
}

/// Compares and hashes whole arrays of bytes, which is quicker than the derived code.
macro_rules! compare_bytes {
    ([$($parameters:tt)*] $type:ty) => {
        impl<$($parameters)*> PartialEq for $type {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                bytes_of(self) == bytes_of(other)
            }
        }

        impl<$($parameters)*> Eq for $type {}

        impl<$($parameters)*> Hash for $type {
            #[inline(always)]
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                hasher.write(&self.key(Self::PLACES).to_le_bytes());
            }
        }
    };
}

compare_bytes!([const COUNT: usize] Blocks<COUNT>);
compare_bytes!([] Wide);
