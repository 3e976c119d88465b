//! The vector and bit operations of both searches: once for AVX2 with BMI2, once portable.
//!
//! Search code is generic over [`Simd`] and `#[inline(always)]`, so that it is compiled for each
//! path inside [`Simd::enter`]. [`dispatch!`] picks the path at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod operations;
mod portable;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use operations::{Bytes, Simd};
pub use portable::Portable;

use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub enum Path {
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
}

impl Path {
    /// The fastest path here, unless `PRUNELAB_PORTABLE` is set.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Path> = LazyLock::new(|| {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = Avx2::detect()
                && std::env::var_os("PRUNELAB_PORTABLE").is_none()
            {
                return Path::Avx2(avx2);
            }
            Path::Portable
        });
        *BEST
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2+bmi2",
            Self::Portable => "portable",
        }
    }
}

/// `dispatch!(|s| work(s))` runs `work` on the best path; `dispatch!(path, |s| ..)` on a given one.
macro_rules! dispatch {
    (|$s:ident| $work:expr) => {
        $crate::simd::dispatch!($crate::simd::Path::best(), |$s| $work)
    };
    ($path:expr, |$s:ident| $work:expr) => {
        match $path {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Path::Avx2($s) => $crate::simd::Simd::enter(
                $s,
                #[inline(always)]
                || $work,
            ),
            $crate::simd::Path::Portable => {
                let $s = $crate::simd::Portable;
                $work
            }
        }
    };
}
pub(crate) use dispatch;
