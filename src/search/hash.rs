//! A quick hash that is the same in every process and release, since node counts depend on it.

use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

pub type Fixed = BuildHasherDefault<Folding>;

#[inline(always)]
pub fn hash(value: &impl Hash) -> u64 {
    Fixed::default().hash_one(value)
}

/// Both halves of the product, so that every bit of each factor counts.
#[inline(always)]
pub fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[derive(Default)]
pub struct Folding(u64);

impl Hasher for Folding {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let mixed = self.0 ^ u64::from_le_bytes(word) ^ 0x243f_6a88_85a3_08d3;
            self.0 = fold(mixed, 0x9e37_79b9_7f4a_7c15);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
