//! Gives all symmetric positions the same hash, or the same representative, without computing each
//! of their images.
//!
//! Every image has a *score* of one byte: the sum of a random number for each of some stickers'
//! place and color. One vector addition a piece updates the scores of 32 images. Symmetric positions
//! have the same set of images, so they agree on those with the least score. That is usually just
//! one, and only these are computed.

use std::ops::Range;

use bytemuck::{bytes_of, cast_slice};

use super::layout::{Component, Layout, inverted};
use super::relabelings::{self, MOST_SYMMETRIES, Relabeling};
use super::state::{CacheLine, Colors};
use crate::search::hash::{fold, hash};
use crate::simd::{Bytes, Simd, dispatch};
use crate::sorting;

/// Stickers are scored until they have this many bits of arrangements, so that few positions are
/// symmetric in those stickers alone.
const SCORED_BITS: u32 = 24;
/// The most vectors of scores. A larger table would not stay in the processor's cache.
const MOST_SCORES: usize = 1 << 15;

/// The word that a key belongs to in a table of so many words.
#[inline(always)]
pub fn word_of(key: u64, words: usize) -> usize {
    ((u128::from(key) * words as u128) >> 64) as usize
}

struct Symmetry<C> {
    sources: C,
    colors: C,
}

pub struct Symmetries<C> {
    all: Vec<Symmetry<C>>,
    size: usize,
    /// The vectors that hold a score for each symmetry: 1, 2 or 4.
    vectors: usize,
    /// The first place of each scored piece, and where its rows would start if colors began at 0.
    pieces: Vec<(usize, usize)>,
    /// For each scored piece and each color on its first sticker, a row of `vectors` vectors.
    scores: Vec<CacheLine>,
}

impl<C: Colors> Symmetries<C> {
    pub fn new(layout: &Layout) -> Self {
        let group = relabelings::find(layout);
        let color_image =
            |symmetry: &Relabeling, color: usize| layout.goal[usize::from(symmetry.places[color])];
        let all = group.iter().map(|symmetry| {
            let colors = Vec::from_iter((0..layout.size).map(|color| color_image(symmetry, color)));
            Symmetry { sources: C::new(&inverted(&symmetry.places)), colors: C::new(&colors) }
        });
        let vectors = group.len().div_ceil(32).next_power_of_two();
        let mut pieces = Vec::new();
        let mut scores = Vec::<u8>::new();
        for component in scored_components(layout, &group, vectors) {
            for first in component.places().take(component.slots) {
                let rows = scores.len() / (32 * vectors);
                pieces.push((first, rows.wrapping_sub(component.first % C::BLOCK)));
                for first_color in component.places() {
                    // The lanes past the last symmetry repeat the first ones.
                    for symmetry in group.iter().cycle().take(32 * vectors) {
                        let (mut place, mut home, mut score) = (first, first_color, 0_u8);
                        for _ in 0..component.twists {
                            let sticker = [symmetry.places[place], color_image(symmetry, home)];
                            let sticker = u64::from(sticker[0]) << 16 | u64::from(sticker[1]);
                            score = score.wrapping_add(hash(&hash(&sticker)) as u8);
                            (place, home) = (component.next(place), component.next(home));
                        }
                        scores.push(score);
                    }
                }
            }
        }
        let scores = bytemuck::pod_collect_to_vec(&scores);
        Self { all: all.collect(), size: layout.size, vectors, pieces, scores }
    }

    /// The number of symmetries, with the identity, which is the first.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The color that a symmetry turns this one into. Both are given as places.
    pub fn color_image(&self, symmetry: usize, color: usize) -> usize {
        color - color % C::BLOCK + self.all[symmetry].colors.get(color)
    }

    /// Writes a position's image to `scratch[0]`. Both of `scratch` must hold positions already.
    #[inline(always)]
    pub fn image(&self, s: impl Simd, symmetry: usize, state: &C, scratch: &mut [C; 2]) {
        let Symmetry { sources, colors } = &self.all[symmetry];
        let [image, recolored] = scratch;
        colors.permute(s, state, self.size, recolored);
        recolored.permute(s, sources, self.size, image);
    }

    /// The symmetries whose images have the least score, as bits.
    #[inline(always)]
    fn least_scored(&self, s: impl Simd, state: &C) -> u128 {
        let lanes = match self.vectors {
            1 => self.least_of::<1>(s, state),
            2 => self.least_of::<2>(s, state),
            _ => self.least_of::<4>(s, state),
        };
        lanes & u128::MAX >> (MOST_SYMMETRIES - self.all.len())
    }

    #[inline(always)]
    fn least_of<const VECTORS: usize>(&self, s: impl Simd, state: &C) -> u128 {
        let rows = cast_slice::<_, Bytes>(&self.scores).as_chunks::<VECTORS>().0;
        let mut sums = [Bytes::ZERO; VECTORS];
        for &(place, first_row) in &self.pieces {
            let row = &rows[first_row.wrapping_add(state.get(place))];
            for index in 0..VECTORS {
                sums[index] = s.add(sums[index], row[index]);
            }
        }
        let mut least = sums[0];
        for &sum in &sums[1..] {
            least = s.min(least, sum);
        }
        let least = s.least(least);
        let mut lanes = 0;
        for (index, &sum) in sums.iter().enumerate() {
            lanes |= u128::from(s.equal(sum, least)) << (32 * index);
        }
        lanes
    }

    /// Computes for each of `states[indices]` a hash that symmetric positions share, and starts to
    /// fetch its [word](word_of) of the table at `words`.
    #[inline(never)]
    pub fn class_keys(&self, states: &[C], indices: &[u16], words: *const [u64], keys: &mut [u64]) {
        dispatch!(|s| self.class_keys_with(s, states, indices, words, keys));
    }

    #[inline(always)]
    fn class_keys_with(
        &self,
        s: impl Simd,
        states: &[C],
        indices: &[u16],
        words: *const [u64],
        keys: &mut [u64],
    ) {
        const AT_ONCE: usize = 32;
        let Some(&first) = states.first() else { return };
        let mut scratch = [first; 2];
        // With the scores in a loop of their own, the number of ties is known before it is needed.
        let mut ties = [1; AT_ONCE];
        for (indices, keys) in indices.chunks(AT_ONCE).zip(keys.chunks_mut(AT_ONCE)) {
            if self.all.len() > 1 {
                for (tied, &index) in ties.iter_mut().zip(indices) {
                    *tied = self.least_scored(s, &states[usize::from(index)]);
                }
            }
            for ((&(mut tied), &index), class_key) in ties.iter().zip(indices).zip(keys) {
                let state = &states[usize::from(index)];
                let mut key = u64::MAX;
                if self.all.len() == 1 {
                    (key, tied) = (state.key(self.size), 0);
                }
                while tied != 0 {
                    self.image(s, tied.trailing_zeros() as usize, state, &mut scratch);
                    key = key.min(scratch[0].key(self.size));
                    tied &= tied - 1;
                }
                *class_key = fold(key, 0x9e37_79b9_7f4a_7c15);
                s.prefetch_far(words.cast::<u64>().wrapping_add(word_of(*class_key, words.len())));
            }
        }
    }

    /// Returns the position that stands for all symmetric ones, and how many those are.
    #[inline(never)]
    pub fn representative(&self, state: &C) -> (C, usize) {
        dispatch!(|s| self.representative_with(s, state))
    }

    #[inline(always)]
    fn representative_with(&self, s: impl Simd, state: &C) -> (C, usize) {
        if self.all.len() == 1 {
            return (*state, 1);
        }
        let mut tied = self.least_scored(s, state);
        let mut scratch = [*state; 2];
        let mut least = *state;
        let mut times = 0;
        while tied != 0 {
            self.image(s, tied.trailing_zeros() as usize, state, &mut scratch);
            if times == 0 || bytes_of(&scratch[0]) < bytes_of(&least) {
                (least, times) = (scratch[0], 1);
            } else if scratch[0] == least {
                times += 1;
            }
            tied &= tied - 1;
        }
        (least, self.all.len() / times)
    }
}

/// Chooses few pieces to score, in a set of components that every symmetry maps to itself and that
/// every move changes. With none, all images tie, which is only slower.
fn scored_components(layout: &Layout, group: &[Relabeling], vectors: usize) -> Vec<Component> {
    let mut candidates = layout.components.clone();
    let bits =
        |component: &Component| arrangement_bits(layout, component.places(), component.twists);
    sorting::by_key(&mut candidates, |component| {
        component.slots * 256 / (1 + bits(component) as usize)
    });
    let mut scored = Vec::<Component>::new();
    for candidate in candidates {
        let is_changed = |sources: &Vec<u16>| {
            scored
                .iter()
                .flat_map(Component::places)
                .any(|place| usize::from(sources[place]) != place)
        };
        let is_enough = scored.iter().map(bits).sum::<u32>() >= SCORED_BITS
            && layout.moves.iter().all(is_changed);
        if is_enough || group.len() == 1 {
            break;
        }
        let images = layout.components.iter().filter(|other| {
            group
                .iter()
                .any(|symmetry| other.places().contains(&symmetry.places[candidate.first].into()))
        });
        let wider =
            Vec::from_iter(scored.iter().chain(images.filter(|c| !scored.contains(c))).copied());
        if wider.iter().map(|c| c.slots * c.size() * vectors).sum::<usize>() <= MOST_SCORES {
            scored = wider;
        }
    }
    scored
}

/// Roughly the binary logarithm of the number of ways in which a component's pieces can lie.
fn arrangement_bits(layout: &Layout, places: Range<usize>, twists: usize) -> u32 {
    let slots = places.len() / twists;
    let colors = places.filter(|&place| usize::from(layout.goal[place]) == place).count();
    slots as u32 * (colors * colors).ilog2().saturating_sub(2).max(1) / 2
}
