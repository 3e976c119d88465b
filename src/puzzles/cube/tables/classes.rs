//! Sorting the values of a coordinate into classes under symmetry.

use crate::puzzles::cube::cubies::Cubies;
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::simd::{Simd, dispatch};

/// A class, and the upright symmetry that takes a value to that class's representative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member(u16);

impl Member {
    pub const UNSORTED: Self = Self(!0);

    pub fn new(class: usize, symmetry: u8) -> Self {
        Self((class as u16) << 4 | u16::from(symmetry))
    }

    #[inline(always)]
    pub fn class(self) -> usize {
        self.0 as usize >> 4
    }

    #[inline(always)]
    pub fn symmetry(self) -> usize {
        self.0 as usize & 15
    }
}

/// Fills `members` for the `cubes`, one for each value of `coordinate`, under the symmetries of
/// `group`. Each new class appends its representative.
pub fn sort_into_classes(
    cubes: impl Iterator<Item = Cubies>,
    coordinate: impl Fn(Cubies) -> usize,
    group: &[usize],
    members: &mut [Member],
    representatives: &mut Vec<Cubies>,
) {
    for cube in cubes {
        if members[coordinate(cube)] != Member::UNSORTED {
            continue;
        }
        for &symmetry in group {
            let member = &mut members[coordinate(image(cube, symmetry))];
            if *member == Member::UNSORTED {
                *member = Member::new(representatives.len(), SYMMETRIES.inverse[symmetry]);
            }
        }
        representatives.push(cube);
    }
}

pub fn image(cube: Cubies, symmetry: usize) -> Cubies {
    dispatch!(|s| SYMMETRIES.all[symmetry].apply(s, cube))
}

/// The cube that a turn, given by its inverse, and then `symmetry` take to this one.
#[inline(always)]
pub fn preimage<S: Simd>(s: S, cube: Cubies, undoing_turn: Cubies, symmetry: usize) -> Cubies {
    SYMMETRIES.all[usize::from(SYMMETRIES.inverse[symmetry])].apply(s, cube).then(s, undoing_turn)
}

/// All orders of `0..N`, in lexicographic order.
pub fn orders<const N: usize>() -> impl Iterator<Item = [u8; N]> {
    std::iter::successors(Some(std::array::from_fn(|i| i as u8)), |&(mut order): &[u8; N]| {
        let pivot = (0..N - 1).rfind(|&i| order[i] < order[i + 1])?;
        let larger = (pivot..N).rfind(|&i| order[i] > order[pivot])?;
        order.swap(pivot, larger);
        order[pivot + 1..].reverse();
        Some(order)
    })
}
