//! Vector and bit operations for the searches, implemented three times: with AVX2 and BMI2, with
//! NEON, and portably. Each implementation is called a *path*.
//!
//! Search code is generic over [`Simd`] and marked `#[inline(always)]`, so that [`Simd::enter`]
//! compiles a copy of it for each path. [`dispatch!`] picks the path at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod extract_bits;
mod half;
#[cfg(target_arch = "aarch64")]
mod neon;
mod operations;
mod portable;
mod prefetch;
mod shuffle;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use operations::{Bytes, Simd};
pub use portable::Portable;

use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl InstructionSet {
    /// Returns the fastest path that this processor supports, unless one of the environment variables
    /// `PRUNELAB_PORTABLE` and `PRUNELAB_NO_PEXT` is set.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<InstructionSet> = LazyLock::new(|| {
            if std::env::var_os("PRUNELAB_PORTABLE").is_some() {
                InstructionSet::Portable
            } else if std::env::var_os("PRUNELAB_NO_PEXT").is_some() {
                InstructionSet::detect().without_pext()
            } else {
                InstructionSet::detect()
            }
        });
        *BEST
    }

    /// Every path that this processor can run, for tests.
    #[cfg(test)]
    pub fn all() -> [Self; 3] {
        [Self::detect(), Self::detect().without_pext(), Self::Portable]
    }

    fn without_pext(self) -> Self {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Self::Avx2(Avx2 { uses_pext: false }),
            other => other,
        }
    }

    fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Avx2::detect().map_or(Self::Portable, Self::Avx2);
        #[cfg(target_arch = "aarch64")]
        return Self::Neon;
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        return Self::Portable;
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(Avx2 { uses_pext: true }) => "avx2+bmi2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }
}

/// `dispatch!(|s| work(s))` runs `work` on the best path; `dispatch!(path, |s| ..)` on a given one.
macro_rules! dispatch {
    (|$s:ident| $work:expr) => {
        $crate::simd::dispatch!($crate::simd::InstructionSet::best(), |$s| $work)
    };
    ($path:expr, |$s:ident| $work:expr) => {
        match $path {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::InstructionSet::Avx2($s) => $crate::simd::Simd::enter(
                $s,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::InstructionSet::Neon => {
                let $s = $crate::simd::Neon;
                $work
            }
            $crate::simd::InstructionSet::Portable => {
                let $s = $crate::simd::Portable;
                $work
            }
        }
    };
}
pub(crate) use dispatch;
