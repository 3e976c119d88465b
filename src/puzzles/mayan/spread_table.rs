//! Tables with an entry for each spread, which a search reads without a bounds check.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::census::Spread;
use crate::search::memory;

/// It has room for every value of the index type.
pub type BySpread<T> = [T; 1 << Spread::BITS];

/// Mapped memory, whose pages cost nothing until they are written. Most never are.
pub struct SpreadTable<T>(MmapMut, PhantomData<T>);

impl<T> SpreadTable<T> {
    pub fn zeroed() -> Self {
        Self(memory::zeroed(size_of::<BySpread<T>>()), PhantomData)
    }
}

impl<T: Pod> Deref for SpreadTable<T> {
    type Target = BySpread<T>;

    #[inline]
    fn deref(&self) -> &BySpread<T> {
        bytemuck::from_bytes(&self.0)
    }
}

impl<T: Pod> DerefMut for SpreadTable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut BySpread<T> {
        bytemuck::from_bytes_mut(&mut self.0)
    }
}
