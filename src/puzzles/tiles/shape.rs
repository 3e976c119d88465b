//! The geometry of a board of sliding tiles.
//!
//! A *place* is a cell of the board, numbered row by row from 0. A tile's *home* is its place in the
//! goal. Inside the program, each tile and the blank go by the number of their home, whatever is
//! printed on them. So the pruning rules need to know nothing of the goal but the blank's home.

use crate::{Move, Moves};

pub const MOST_SIDE: usize = 5;
pub const MOST_PLACES: usize = MOST_SIDE * MOST_SIDE;
/// The names of the moves, which say where the blank goes. Move `m` takes back move `3 - m`.
pub const MOVE_NAMES: [&str; 4] = ["U", "L", "R", "D"];

/// The tile at each place. Entries past the last place are 0.
pub type Arrangement = [u8; MOST_PLACES];

/// Its tables have 32 entries a side, so that `% 32` can stand in for a bounds check.
#[derive(Clone, Debug)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
    /// The blank's home.
    pub blank: usize,
    /// Whether some reflection of the board leaves the blank's home in place.
    pub has_mirror: bool,
    /// 256 / `columns`, rounded up, which replaces a division.
    reciprocal: usize,
    mirror: [u8; 32],
    /// For each place of the blank, the moves that keep it on the board, as bits.
    moves: [u8; 32],
    steps: [[u8; 32]; 32],
}

impl Shape {
    pub const fn new(rows: usize, columns: usize, blank: usize) -> Self {
        let mut shape = Self {
            rows,
            columns,
            blank,
            has_mirror: true,
            reciprocal: 256_usize.div_ceil(columns),
            mirror: [0; 32],
            moves: [0; 32],
            steps: [[0; 32]; 32],
        };
        let last_row = rows - 1;
        let last_column = columns - 1;
        let blank_row = blank / columns;
        let blank_column = blank % columns;
        let mut place = 0;
        while place < rows * columns {
            let row = place / columns;
            let column = place % columns;
            let (image_row, image_column) = if rows == columns && blank_row == blank_column {
                (column, row)
            } else if rows == columns && blank_row + blank_column == last_row {
                (last_column - column, last_row - row)
            } else if columns > 1 && 2 * blank_column == last_column {
                (row, last_column - column)
            } else if rows > 1 && 2 * blank_row == last_row {
                (last_row - row, column)
            } else {
                shape.has_mirror = false;
                (row, column)
            };
            shape.mirror[place] = (image_row * columns + image_column) as u8;
            shape.moves[place] = (row > 0) as u8
                | ((column > 0) as u8) << 1
                | ((column < last_column) as u8) << 2
                | ((row < last_row) as u8) << 3;
            let mut other = 0;
            while other < rows * columns {
                shape.steps[place][other] =
                    (row.abs_diff(other / columns) + column.abs_diff(other % columns)) as u8;
                other += 1;
            }
            place += 1;
        }
        shape
    }

    #[inline(always)]
    pub const fn places(&self) -> usize {
        self.rows * self.columns
    }

    /// Whether this is the 15-puzzle with the blank's home in a corner, which is the usual one, flipped
    /// and renumbered.
    pub fn is_like_usual_15(&self) -> bool {
        self.places() == 16 && self.moves_from(self.blank).len() == 2
    }

    /// All tiles but the blank.
    #[inline(always)]
    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        (0..self.places()).filter(|&tile| tile != self.blank)
    }

    #[inline(always)]
    pub fn row(&self, place: usize) -> usize {
        (place * self.reciprocal) >> 8
    }

    #[inline(always)]
    pub fn column(&self, place: usize) -> usize {
        place - self.row(place) * self.columns
    }

    /// The Manhattan distance between two places.
    #[inline(always)]
    pub fn steps(&self, from: usize, to: usize) -> usize {
        self.steps[from % 32][to % 32].into()
    }

    /// Reflects a place, or returns it if the shape has no mirror. This also maps a tile to its
    /// counterpart in the reflected board, because tiles have the numbers of their homes.
    #[inline(always)]
    pub fn mirrored(&self, place: usize) -> usize {
        self.mirror[place % 32].into()
    }

    /// The moves that keep the blank on the board when it is at this place.
    #[inline(always)]
    pub fn moves_from(&self, place: usize) -> Moves {
        Moves::from_bits(u64::from(self.moves[place % 32] & 15))
    }

    /// The moves that the blank can make from some place.
    pub fn all_moves(&self) -> Moves {
        self.moves_from(0) | self.moves_from(self.places() - 1)
    }

    /// What a move adds to the blank's place.
    #[inline(always)]
    pub fn offset(&self, played: Move) -> isize {
        let columns = self.columns as isize;
        [-columns, -1, 1, columns][usize::from(played % 4)]
    }

    pub fn arrangement(&self, tile_at: impl Fn(usize) -> usize) -> Arrangement {
        std::array::from_fn(|place| if place < self.places() { tile_at(place) as u8 } else { 0 })
    }

    pub fn place_of_blank(&self, tiles: &Arrangement) -> usize {
        tiles.iter().position(|&tile| usize::from(tile) == self.blank).expect("a board has a blank")
    }

    /// Each move flips both the parity of the permutation and the parity of the blank's distance
    /// from home, so the two must be equal, as they are in the goal. With all four moves and at
    /// least two rows and columns, every such board can be solved.
    pub fn has_goal_parity(&self, tiles: &Arrangement) -> bool {
        let mut seen = 0_u32;
        let mut inversions = 0;
        for &tile in &tiles[..self.places()] {
            inversions += (seen >> tile).count_ones() as usize;
            seen |= 1 << tile;
        }
        inversions % 2 == self.steps(self.place_of_blank(tiles), self.blank) % 2
    }

    /// Shuffles the tiles until the board has the goal's parity, as half of all boards do.
    pub fn shuffled(&self, below: &mut dyn FnMut(usize) -> usize) -> Arrangement {
        let mut tiles = self.arrangement(|place| place);
        loop {
            for place in 1..self.places() {
                tiles.swap(place, below(place + 1));
            }
            if self.has_goal_parity(&tiles) {
                return tiles;
            }
        }
    }
}
