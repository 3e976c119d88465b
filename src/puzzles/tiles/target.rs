//! The board to reach, which relates the numbers that are printed on the tiles to their homes.

use super::shape::{Arrangement, MOST_PLACES, Shape};

/// The printed number at each place, with 0 for the blank. Entries past the last place are 0.
pub type Numbers = [u8; MOST_PLACES];

/// The goals that `--target` knows by name, with the default first.
pub const NAMED: [NamedTarget; 3] = [
    NamedTarget { name: "blank-first", phrase: "with the blank first", numbers: blank_first },
    NamedTarget { name: "blank-last", phrase: "with the blank last", numbers: blank_last },
    NamedTarget { name: "spiral", phrase: "with the tiles in a spiral", numbers: spiral },
];

pub struct NamedTarget {
    pub name: &'static str,
    pub phrase: &'static str,
    /// The goal on a board with so many rows and columns.
    pub numbers: fn(usize, usize) -> Numbers,
}

pub const fn blank_first(rows: usize, columns: usize) -> Numbers {
    let mut numbers = [0; MOST_PLACES];
    let mut place = 0;
    while place < rows * columns {
        numbers[place] = place as u8;
        place += 1;
    }
    numbers
}

fn blank_last(rows: usize, columns: usize) -> Numbers {
    std::array::from_fn(|place| if place + 1 < rows * columns { place as u8 + 1 } else { 0 })
}

/// The tiles run clockwise from the top left corner inward, and the blank comes last.
fn spiral(rows: usize, columns: usize) -> Numbers {
    let mut numbers = [0; MOST_PLACES];
    let mut here = (0_usize, 0_usize);
    let mut heading = (0, 1);
    for number in 1..rows * columns {
        numbers[here.0 * columns + here.1] = number as u8;
        let ahead = |(down, right): (isize, isize)| {
            (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(right))
        };
        let (row, column) = ahead(heading);
        if row >= rows || column >= columns || numbers[row * columns + column] != 0 {
            heading = (heading.1, -heading.0);
        }
        here = ahead(heading);
    }
    numbers
}

#[derive(Clone, Debug)]
pub struct Target {
    pub shape: Shape,
    pub numbers: Numbers,
    /// The home of the tile with each printed number.
    homes: [u8; MOST_PLACES],
}

impl Target {
    pub const fn new(rows: usize, columns: usize, numbers: Numbers) -> Self {
        let mut homes = [0; MOST_PLACES];
        let mut place = 0;
        while place < rows * columns {
            homes[numbers[place] as usize] = place as u8;
            place += 1;
        }
        Self { shape: Shape::new(rows, columns, homes[0] as usize), numbers, homes }
    }

    /// The name that `--target` has for this goal.
    pub fn name(&self) -> Option<&'static str> {
        let Shape { rows, columns, .. } = self.shape;
        let named = NAMED.iter().find(|named| (named.numbers)(rows, columns) == self.numbers);
        named.map(|named| named.name)
    }

    pub fn is_default(&self) -> bool {
        self.name() == Some(NAMED[0].name)
    }

    pub fn tiles_of(&self, numbers: &[u8]) -> Arrangement {
        self.shape.arrangement(|place| self.homes[usize::from(numbers[place])].into())
    }

    pub fn numbers_of(&self, tiles: &Arrangement) -> Numbers {
        self.shape.arrangement(|place| self.numbers[usize::from(tiles[place])].into())
    }
}
