//! Finds the cubes that match a target in which some stickers may have any color.
//!
//! Such a cube is a perfect matching of pieces to slots whose twists, flips and parities add up as
//! on a real cube. The edges and the corners are each matched by dynamic programming over the set
//! of pieces that fill the first slots.

use anyhow::{Result, bail, ensure};

use crate::puzzles::cube::cubies::{CORNERS, EDGES};
use crate::puzzles::cube::reference::{ANY_COLOR, SOLVED, Stickers};

/// The edges or the corners.
#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    /// The number of stickers on a piece.
    pub sides: usize,
    /// The stickers of each slot in turn.
    pub stickers: &'static [usize],
}

pub const SHAPES: [Shape; 2] = [
    Shape { name: "corner", sides: 3, stickers: CORNERS.as_flattened() },
    Shape { name: "edge", sides: 2, stickers: EDGES.as_flattened() },
];

/// One way to fill a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub slot: usize,
    pub piece: usize,
    pub orientation: usize,
}

impl Shape {
    pub fn slots(self) -> usize {
        self.stickers.len() / self.sides
    }

    pub fn stickers_of(self, slot: usize) -> &'static [usize] {
        &self.stickers[slot * self.sides..][..self.sides]
    }

    /// All ways to fill a slot, starting with that of the solved cube.
    pub fn placements(self, slot: usize) -> impl Iterator<Item = Placement> {
        (0..self.stickers.len()).map(move |index| Placement {
            slot,
            piece: (slot + index / self.sides) % self.slots(),
            orientation: index % self.sides,
        })
    }

    /// For each sticker of the piece: where it is on the solved cube, and where it is placed.
    pub fn homes_and_places(self, placement: Placement) -> impl Iterator<Item = (usize, usize)> {
        let Placement { slot, piece, orientation } = placement;
        let places = self.stickers_of(slot).iter().cycle().skip(orientation);
        self.stickers_of(piece).iter().copied().zip(places.copied())
    }

    /// The letters that a cube shows in a slot.
    pub fn letters(self, cube: &Stickers, slot: usize) -> String {
        self.stickers_of(slot).iter().map(|&sticker| char::from(cube.letter(sticker))).collect()
    }
}

/// A set of pairs of an orientation sum and a permutation parity. Bit `2 * sum + parity` stands for
/// a pair.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Sums(u8);

impl Sums {
    const NONE: Self = Self(0);
    const ZERO: Self = Self(1);

    /// Adds an orientation and a parity to each pair.
    fn plus(self, orientation: usize, parity: usize, sides: usize) -> Self {
        let bits = u32::from(self.0);
        let bits = if parity == 1 { (bits & 0b010101) << 1 | bits >> 1 & 0b010101 } else { bits };
        let bits = bits << (2 * orientation);
        Self(((bits | bits >> (2 * sides)) & ((1 << (2 * sides)) - 1)) as u8)
    }

    /// Adds each pair to each of the other set.
    fn plus_each(self, other: Self, sides: usize) -> Self {
        let pairs = (0..2 * sides).filter(|bit| other.0 >> bit & 1 == 1);
        Self(pairs.fold(0, |bits, bit| bits | self.plus(bit / 2, bit % 2, sides).0))
    }

    /// The parities that go with an orientation sum of 0, as two bits.
    fn parities(self) -> u8 {
        self.0 & 0b11
    }
}

/// The perfect matchings of one shape's pieces to the slots of a target.
pub struct Matchings {
    shape: Shape,
    /// For each slot, the placements that show the target's colors.
    fitting: Vec<Vec<Placement>>,
    /// For each set of pieces that fills the first slots, the sums that the other slots can have.
    rest: Vec<Sums>,
}

impl Matchings {
    pub fn new(shape: Shape, target: &Stickers) -> Self {
        let fits = |placement: &Placement| {
            (shape.homes_and_places(*placement))
                .all(|(home, place)| [ANY_COLOR, SOLVED.0[home]].contains(&target.0[place]))
        };
        let fitting = (0..shape.slots()).map(|slot| shape.placements(slot).filter(fits).collect());
        let mut matchings = Self { shape, fitting: fitting.collect(), rest: Vec::new() };
        let all = (1 << shape.slots()) - 1;
        let mut rest = vec![Sums::NONE; all + 1];
        rest[all] = Sums::ZERO;
        for used in (0..all).rev() {
            for next in matchings.next_placements(used) {
                rest[used].0 |= matchings.add(rest[used | 1 << next.piece], used, next).0;
            }
        }
        matchings.rest = rest;
        matchings
    }

    /// The ways to fill the next slot once the pieces in the set `used` fill the first ones.
    fn next_placements(&self, used: usize) -> impl Iterator<Item = Placement> {
        let placements = self.fitting[used.count_ones() as usize].iter().copied();
        placements.filter(move |placement| used >> placement.piece & 1 == 0)
    }

    /// Adds what the next placement contributes. Each higher piece before it is an inversion.
    fn add(&self, sums: Sums, used: usize, next: Placement) -> Sums {
        sums.plus(
            next.orientation,
            (used >> next.piece).count_ones() as usize % 2,
            self.shape.sides,
        )
    }

    /// The placements of the matchings whose sums pass a test. Some are listed many times.
    fn placements_where(&self, is_wanted: &dyn Fn(Sums) -> bool) -> Vec<Placement> {
        let mut first = vec![Sums::NONE; self.rest.len()];
        first[0] = Sums::ZERO;
        let mut found = Vec::new();
        for used in 0..first.len() - 1 {
            if first[used] == Sums::NONE {
                continue;
            }
            for next in self.next_placements(used) {
                let after = used | 1 << next.piece;
                let sums = self.add(first[used], used, next);
                first[after].0 |= sums.0;
                if is_wanted(sums.plus_each(self.rest[after], self.shape.sides)) {
                    found.push(next);
                }
            }
        }
        found
    }

    /// The placements of all perfect matchings, even of those that no real cube has.
    pub fn possible_placements(&self) -> Vec<Placement> {
        self.placements_where(&|sums| sums != Sums::NONE)
    }

    /// The first matching with an orientation sum of 0 and this parity, which must exist.
    fn first_with(&self, parity: u32) -> Vec<Placement> {
        let mut used = 0;
        let mut sums = Sums::ZERO;
        let place_next = |_| {
            let can_finish = |next: &Placement| {
                let rest = self.rest[used | 1 << next.piece];
                let total = self.add(sums, used, *next).plus_each(rest, self.shape.sides);
                total.parities() >> parity & 1 == 1
            };
            let next = self.next_placements(used).find(can_finish).expect("a matching");
            sums = self.add(sums, used, next);
            used |= 1 << next.piece;
            next
        };
        (0..self.shape.slots()).map(place_next).collect()
    }

    /// The parities that the pieces can have on a real cube, as two bits. Fails if there is none.
    fn parities(&self, target: &Stickers) -> Result<u8> {
        let Shape { name, sides, .. } = self.shape;
        if let Some(slot) = self.fitting.iter().position(Vec::is_empty) {
            let [slot, colors] = [&SOLVED, target].map(|cube| self.shape.letters(cube, slot));
            bail!("the {slot} {name} has the colors of {colors}, which no {name} has");
        }
        ensure!(self.rest[0] != Sums::NONE, "it needs some {name} in two places");
        let fault = if sides == 2 { "flipped" } else { "twisted" };
        ensure!(self.rest[0].parities() != 0, "it has a {fault} {name}");
        Ok(self.rest[0].parities())
    }
}

/// The real cubes that match a target. There is at least one.
pub struct MatchingCubes {
    matchings: [Matchings; 2],
    /// The parities that both the corners and the edges can have, as two bits.
    parities: u8,
}

impl MatchingCubes {
    /// Fails with the reason why no real cube matches.
    pub fn new(target: &Stickers) -> Result<Self> {
        let matchings = SHAPES.map(|shape| Matchings::new(shape, target));
        let parities = matchings[0].parities(target)? & matchings[1].parities(target)?;
        ensure!(parities != 0, "it has a swapped pair of pieces");
        Ok(Self { matchings, parities })
    }

    /// The colors on which all these cubes agree. Targets that mean the same have the same ones.
    pub fn common_colors(&self) -> Stickers {
        let mut colors = SOLVED.0.map(|_| None);
        for matchings in &self.matchings {
            let is_real = |sums: Sums| sums.parities() & self.parities != 0;
            for placement in matchings.placements_where(&is_real) {
                for (home, place) in matchings.shape.homes_and_places(placement) {
                    if *colors[place].get_or_insert(SOLVED.0[home]) != SOLVED.0[home] {
                        colors[place] = Some(ANY_COLOR);
                    }
                }
            }
        }
        Stickers(std::array::from_fn(|sticker| colors[sticker].unwrap_or(SOLVED.0[sticker])))
    }

    /// One of these cubes, which is the solved cube if that matches.
    pub fn example(&self) -> Stickers {
        let mut cube = SOLVED;
        for matchings in &self.matchings {
            for placement in matchings.first_with(self.parities.trailing_zeros()) {
                for (home, place) in matchings.shape.homes_and_places(placement) {
                    cube.0[place] = SOLVED.0[home];
                }
            }
        }
        cube
    }
}
