//! The vector operations that the searches use. Each instruction set, or *path*, implements them.

use super::prefetch;

// A vector type keeps the compiler from splitting values into single bytes.
#[cfg(target_arch = "x86_64")]
type Storage = std::arch::x86_64::__m256i;
#[cfg(target_arch = "aarch64")]
type Storage = [std::arch::aarch64::uint8x16_t; 2];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type Storage = [u64; 4];

/// A vector of 32 bytes. Some operations treat it as two halves of 16 bytes, or as four
/// little-endian 64-bit words.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Bytes(pub(super) Storage);

impl Bytes {
    pub const ZERO: Self = Self::new([0; 32]);

    #[inline(always)]
    pub const fn new(bytes: [u8; 32]) -> Self {
        bytemuck::must_cast(bytes)
    }

    #[inline(always)]
    pub const fn from_words(words: [u64; 4]) -> Self {
        bytemuck::must_cast(words)
    }

    #[inline(always)]
    pub const fn bytes(&self) -> &[u8; 32] {
        bytemuck::must_cast_ref(self)
    }

    #[inline(always)]
    pub const fn words(self) -> [u64; 4] {
        bytemuck::must_cast(self)
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::ZERO
    }
}

/// The operations of one instruction set. A value of an implementing type exists only if the
/// processor supports that set, which makes the methods safe to call.
pub trait Simd: Copy + Send + Sync {
    /// Whether [`shuffle`](Self::shuffle) is one instruction, and not a loop over the bytes.
    const HAS_SHUFFLE: bool = true;

    /// Runs `work` in a function of its own, compiled with this path's instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Like [`enter`](Self::enter), for a hot loop that calls [`extract_bits`](Self::extract_bits). Where
    /// that chooses its instructions at run time, `work` is compiled for each choice.
    #[inline(always)]
    fn enter_specialized<R>(self, work: impl FnOnce(Self) -> R) -> R {
        self.enter(
            #[inline(always)]
            || work(self),
        )
    }

    fn splat(self, byte: u8) -> Bytes;
    fn and(self, a: Bytes, b: Bytes) -> Bytes;
    fn or(self, a: Bytes, b: Bytes) -> Bytes;
    fn xor(self, a: Bytes, b: Bytes) -> Bytes;
    /// Adds each pair of bytes, wrapping on overflow.
    fn add(self, a: Bytes, b: Bytes) -> Bytes;
    /// Subtracts each pair of bytes, wrapping on overflow.
    fn sub(self, a: Bytes, b: Bytes) -> Bytes;
    /// Takes the unsigned minimum of each pair of bytes.
    fn min(self, a: Bytes, b: Bytes) -> Bytes;
    /// Returns a mask whose bit `i` is set if byte `i` is the same in both.
    fn equal(self, a: Bytes, b: Bytes) -> u32;
    /// Returns a mask whose bit `i` is set if byte `i` is greater in `a` than in `b`, as a signed
    /// number.
    fn greater(self, a: Bytes, b: Bytes) -> u32;
    /// Returns a mask whose bit `i` is bit number `bit` of byte `i`.
    fn bit_plane(self, a: Bytes, bit: u32) -> u32;
    /// Looks up each byte of `indices` in the same half of `table`, using the low four bits of the
    /// index. No index may have its top bit set.
    fn shuffle(self, table: Bytes, indices: Bytes) -> Bytes;
    /// Looks up each byte of `indices` in a table of 32 bytes. Every index must be below 32.
    fn lookup_32(self, table: &Bytes, indices: Bytes) -> Bytes;
    /// Looks up each byte of `indices` in a table of 64 bytes. Every index must be below 64.
    fn lookup_64(self, table: &[Bytes; 2], indices: Bytes) -> Bytes;
    /// Shifts each word left by its own count, which is below 64.
    fn shift_left(self, a: Bytes, bits: [u64; 4]) -> Bytes;
    /// Shifts each word right by its own count, which is below 64.
    fn shift_right(self, a: Bytes, bits: [u64; 4]) -> Bytes;
    /// Returns words 1, 2, 3 and 0, in that order.
    fn rotate_words(self, a: Bytes) -> Bytes;
    /// Packs the bits of `value` that `mask` selects into the low bits, like BMI2's `pext`.
    fn extract_bits(self, value: u64, mask: u64) -> u64;

    /// Starts loading the cache line of `item`.
    #[inline(always)]
    fn prefetch<T>(self, item: &T) {
        prefetch::into_cache::<1>(std::ptr::from_ref(item).cast());
    }

    /// Starts loading the cache line of `item` into the level 2 cache only, which allows more
    /// outstanding loads than level 1.
    #[inline(always)]
    fn prefetch_far<T>(self, item: *const T) {
        prefetch::into_cache::<2>(item.cast());
    }

    /// Fills a vector with the least byte of `a`.
    #[inline(always)]
    fn least(self, a: Bytes) -> Bytes {
        let a = self.min(a, self.rotate_words(a));
        let a = self.min(a, self.rotate_words(self.rotate_words(a)));
        let a = self.min(a, self.shift_right(a, [32; 4]));
        let a = self.min(a, self.shift_right(a, [16; 4]));
        self.shuffle(self.min(a, self.shift_right(a, [8; 4])), Bytes::ZERO)
    }

    /// Takes the bits of `chosen` where `mask` has ones, and the bits of `rest` elsewhere.
    #[inline(always)]
    fn select(self, mask: Bytes, chosen: Bytes, rest: Bytes) -> Bytes {
        self.xor(rest, self.and(mask, self.xor(chosen, rest)))
    }
}

/// Implements methods of [`Simd`] with intrinsics. The intrinsics must not access memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operations {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: a path's value exists only where the processor has its instructions.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use operations;
