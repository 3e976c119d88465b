//! The vector operations for x86-64 processors that have AVX2 and BMI2.

use std::arch::x86_64::*;

use bytemuck::must_cast_ref;

use super::extract_bits::extract_bits;
use super::operations::{Bytes, Simd, operations};

/// Whether to use `pext` is a field, because a second type would compile every search once more. The
/// hottest loops avoid the branch on it with [`Simd::enter_specialized`].
#[derive(Clone, Copy)]
pub struct Avx2 {
    pub(super) uses_pext: bool,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then(|| {
            let (vendor, signature) = (cpuid(0), cpuid(1));
            let vendor = [vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes);
            Self { uses_pext: !has_slow_pext(vendor.as_flattened(), signature.eax) }
        })
    }
}

#[allow(unused_unsafe, reason = "the intrinsic is unsafe in the oldest supported Rust")]
fn cpuid(leaf: u32) -> CpuidResult {
    // SAFETY: every x86-64 processor has this instruction.
    unsafe { __cpuid(leaf) }
}

/// Before Zen 3 (family 19h), AMD's processors run `pext` in microcode, which takes several cycles for
/// each bit of the mask. Hygon's are based on Zen 1.
pub(super) fn has_slow_pext(vendor: &[u8], signature: u32) -> bool {
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && family < 0x19
}

impl Simd for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only where `detect` found these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn enter_specialized<R>(self, work: impl FnOnce(Self) -> R) -> R {
        match self.uses_pext {
            true => self.enter(
                #[inline(always)]
                || work(Self { uses_pext: true }),
            ),
            false => self.enter(
                #[inline(always)]
                || work(Self { uses_pext: false }),
            ),
        }
    }

    operations! {
        fn splat(byte: u8) -> Bytes = Bytes(_mm256_set1_epi8(byte as i8));
        fn and(a: Bytes, b: Bytes) -> Bytes = Bytes(_mm256_and_si256(a.0, b.0));
        fn or(a: Bytes, b: Bytes) -> Bytes = Bytes(_mm256_or_si256(a.0, b.0));
        fn xor(a: Bytes, b: Bytes) -> Bytes = Bytes(_mm256_xor_si256(a.0, b.0));
        fn add(a: Bytes, b: Bytes) -> Bytes = Bytes(_mm256_add_epi8(a.0, b.0));
        fn sub(a: Bytes, b: Bytes) -> Bytes = Bytes(_mm256_sub_epi8(a.0, b.0));
        fn min(a: Bytes, b: Bytes) -> Bytes = Bytes(_mm256_min_epu8(a.0, b.0));
        fn equal(a: Bytes, b: Bytes) -> u32 =
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(a.0, b.0)) as u32;
        fn greater(a: Bytes, b: Bytes) -> u32 =
            _mm256_movemask_epi8(_mm256_cmpgt_epi8(a.0, b.0)) as u32;
        fn bit_plane(a: Bytes, bit: u32) -> u32 =
            _mm256_movemask_epi8(_mm256_sll_epi64(a.0, _mm_cvtsi32_si128(7 - bit as i32))) as u32;
        fn shuffle(table: Bytes, indices: Bytes) -> Bytes =
            Bytes(_mm256_shuffle_epi8(table.0, indices.0));
        fn lookup_32(table: &Bytes, indices: Bytes) -> Bytes = {
            let [low, high] = *must_cast_ref::<_, [__m128i; 2]>(table);
            let low = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(low), indices.0);
            let high = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(high), indices.0);
            Bytes(_mm256_blendv_epi8(low, high, _mm256_slli_epi16::<3>(indices.0)))
        };
        fn lookup_64(table: &[Bytes; 2], indices: Bytes) -> Bytes = {
            let low = Self { uses_pext: false }.lookup_32(&table[0], indices);
            let high = Self { uses_pext: false }.lookup_32(&table[1], indices);
            Bytes(_mm256_blendv_epi8(low.0, high.0, _mm256_slli_epi16::<2>(indices.0)))
        };
        fn shift_left(a: Bytes, bits: [u64; 4]) -> Bytes =
            Bytes(_mm256_sllv_epi64(a.0, Bytes::from_words(bits).0));
        fn shift_right(a: Bytes, bits: [u64; 4]) -> Bytes =
            Bytes(_mm256_srlv_epi64(a.0, Bytes::from_words(bits).0));
        fn rotate_words(a: Bytes) -> Bytes = Bytes(_mm256_permute4x64_epi64::<0b00_11_10_01>(a.0));
    }

    #[inline(always)]
    fn extract_bits(self, value: u64, mask: u64) -> u64 {
        if !self.uses_pext {
            // Keeps the longer code out of the loops that most processors run.
            mark_as_cold();
            return extract_bits(value, mask);
        }
        // SAFETY: `self` exists only where `detect` found BMI2.
        unsafe { _pext_u64(value, mask) }
    }
}

#[cold]
#[inline]
fn mark_as_cold() {}
