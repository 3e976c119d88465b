//! Reads the tables for many positions at once. Each read first starts to fetch all its entries,
//! so that the waits for memory overlap.

use smallvec::SmallVec;

use super::super::state::Colors;
use super::super::symmetries::word_of;
use super::filter::bits_of;
use super::store::{PatternTable, Tables};
use crate::simd::{Simd, dispatch};

/// The most entries that are fetched together.
const AT_ONCE: usize = 256;
/// The most inverses that are held at a time.
const INVERSES: usize = 64;

/// Some positions to bound: `states[indices[i]]` for each `i`.
#[derive(Clone, Copy)]
pub struct Positions<'a, C> {
    pub states: &'a [C],
    pub indices: &'a [u16],
    pub left: u32,
}

/// Fills no more of a buffer than will be used, since estimates ask about one position at a time.
#[inline(always)]
fn buffer<T: Copy, const MOST: usize>(filler: T, count: usize) -> SmallVec<[T; MOST]> {
    SmallVec::from_elem(filler, count.min(MOST))
}

impl<C: Colors> Tables<C> {
    /// Gives the bound `left + 1` to each position that the filter of the radius `left` lacks.
    pub fn read_filter(&self, words: &[u64], positions: Positions<C>, bounds: &mut [f32]) {
        let too_far = positions.left + 1;
        let mut keys = buffer::<_, AT_ONCE>(0, bounds.len());
        for (indices, bounds) in positions.indices.chunks(AT_ONCE).zip(bounds.chunks_mut(AT_ONCE)) {
            self.derived.symmetries().class_keys(positions.states, indices, words, &mut keys);
            for (&key, bound) in keys.iter().zip(bounds) {
                let is_missing = bits_of(key) & !words[word_of(key, words.len())] != 0;
                *bound = (too_far * u32::from(is_missing)) as f32;
            }
        }
    }

    /// Raises each bound that does not yet exceed `left` to the table's entry for the position's
    /// image under a symmetry.
    #[inline(never)]
    pub fn read_pattern(
        &self,
        table: &PatternTable,
        symmetry: usize,
        positions: Positions<C>,
        bounds: &mut [f32],
    ) {
        for (indices, bounds) in positions.indices.chunks(AT_ONCE).zip(bounds.chunks_mut(AT_ONCE)) {
            let positions = Positions { indices, ..positions };
            dispatch!(|s| self.read_pattern_with(s, table, symmetry, positions, bounds));
        }
    }

    #[inline(always)]
    fn read_pattern_with(
        &self,
        s: impl Simd,
        &PatternTable { pattern, distances, .. }: &PatternTable,
        symmetry: usize,
        Positions { states, indices, left }: Positions<C>,
        bounds: &mut [f32],
    ) {
        let mut open = [0_u8; AT_ONCE];
        let mut count = 0;
        for (number, &bound) in bounds.iter().enumerate() {
            open[count % AT_ONCE] = number as u8;
            count += usize::from(bound <= left as f32);
        }
        let open = open[..count].iter().map(|&number| usize::from(number));
        let symmetries = self.derived.symmetries();
        let mut scratch = [states[0]; 2];
        let mut entries = buffer::<_, AT_ONCE>(0, count);
        for (number, entry) in open.clone().zip(&mut entries) {
            let mut state = &states[usize::from(indices[number])];
            if symmetry != 0 {
                symmetries.image(s, symmetry, state, &mut scratch);
                state = &scratch[0];
            }
            *entry = pattern.index(s, state);
            s.prefetch_far(distances.as_ptr().wrapping_add(*entry));
        }
        for (number, &entry) in open.zip(&entries) {
            let distance = f32::from(distances[entry]);
            // This compiles to one instruction, unlike `f32::max`.
            bounds[number] = if distance > bounds[number] { distance } else { bounds[number] };
        }
    }

    /// Reads the given tables for the positions' inverses. `bounds` must be 0.
    #[inline(never)]
    pub fn read_inverses(
        &self,
        filter: Option<&[u64]>,
        pattern: Option<&PatternTable>,
        positions: Positions<C>,
        bounds: &mut [f32],
    ) {
        let model = &self.derived.model;
        let mut inverses = buffer::<_, INVERSES>(model.goal, bounds.len());
        let numbers: [u16; INVERSES] = std::array::from_fn(|number| number as u16);
        for (indices, bounds) in positions.indices.chunks(INVERSES).zip(bounds.chunks_mut(INVERSES))
        {
            for (&index, inverse) in indices.iter().zip(&mut inverses) {
                positions.states[usize::from(index)].invert(model.size, inverse);
            }
            let inverses =
                Positions { states: &inverses, indices: &numbers[..indices.len()], ..positions };
            if let Some(words) = filter {
                self.read_filter(words, inverses, bounds);
            }
            if let Some(table) = pattern {
                self.read_pattern(table, 0, inverses, bounds);
            }
        }
    }
}
