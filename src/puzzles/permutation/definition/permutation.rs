//! The arithmetic of permutations, in which the moves of a definition are held.

use crate::puzzles::permutation::stickers::Place;

/// After the permutation, place `i` has what was at place `self.0[i]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation(pub Vec<Place>);

impl Permutation {
    pub fn identity(places: usize) -> Self {
        Self((0..places as Place).collect())
    }

    pub fn is_identity(&self) -> bool {
        self.0.iter().enumerate().all(|(place, &source)| usize::from(source) == place)
    }

    /// Rearranges what lies at the places.
    pub fn apply(&self, items: &[u16]) -> Vec<u16> {
        self.0.iter().map(|&source| items[usize::from(source)]).collect()
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(next.apply(&self.0))
    }

    /// Calls `visit` with each cycle. Each place in a cycle is followed by its source.
    fn for_each_cycle(&self, visit: &mut dyn FnMut(&[Place])) {
        let mut seen = vec![false; self.0.len()];
        let mut cycle = Vec::new();
        for start in 0..self.0.len() {
            cycle.clear();
            let mut place = start;
            while !std::mem::replace(&mut seen[place], true) {
                cycle.push(place as Place);
                place = self.0[place].into();
            }
            if !cycle.is_empty() {
                visit(&cycle);
            }
        }
    }

    /// Takes the same time for any exponent.
    pub fn power(&self, exponent: i64) -> Self {
        let mut power = self.clone();
        if exponent != 1 {
            self.for_each_cycle(&mut |cycle| {
                let (start, end) = cycle.split_at(exponent.rem_euclid(cycle.len() as i64) as usize);
                for (&place, &source) in cycle.iter().zip(end.iter().chain(start)) {
                    power.0[usize::from(place)] = source;
                }
            });
        }
        power
    }

    /// The least power that is the identity. On 1,024 places it can exceed 64 bits.
    pub fn order(&self) -> u128 {
        let mut order = 1;
        self.for_each_cycle(&mut |cycle| order = least_common_multiple(order, cycle.len() as u128));
        order
    }

    pub fn is_odd(&self) -> bool {
        let mut is_odd = false;
        self.for_each_cycle(&mut |cycle| is_odd ^= cycle.len().is_multiple_of(2));
        is_odd
    }
}

pub fn greatest_common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

pub fn least_common_multiple(a: u128, b: u128) -> u128 {
    (a / greatest_common_divisor(a, b)).saturating_mul(b)
}
