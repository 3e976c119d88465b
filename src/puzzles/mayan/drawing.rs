//! The board as it stands, with row 0 at the bottom.

use super::reference::Grid;
use super::{COLORS, COLUMNS, ROWS};
use crate::drawing::{Drawing, Tile};

/// An empty cell, then the colors `a` to `j`.
const FILLS: [u32; COLORS + 1] = [
    0xf3f4f6, 0x0072b2, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x332288,
    0x999999, 0x661100,
];

pub fn board(grid: &Grid) -> Drawing {
    let tile = |cell: usize| {
        let (column, row) = (cell / ROWS, cell % ROWS);
        let color = grid.0[column][row];
        Tile {
            x: column as f64,
            y: (ROWS - 1 - row) as f64,
            color: FILLS[usize::from(color)],
            letter: (color != 0).then(|| char::from(b'a' + color - 1)),
        }
    };
    let tiles = (0..COLUMNS * ROWS).map(tile).collect();
    Drawing { width: COLUMNS as f64, height: ROWS as f64, tiles }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::mayan::notation::parse_board;

    #[test]
    fn blocks_stand_on_the_floor() {
        let tiles = board(&parse_board("aj////b").unwrap()).tiles;
        let blocks = tiles.iter().filter_map(|tile| Some((tile.letter?, tile.x, tile.y)));
        assert_eq!(Vec::from_iter(blocks), [('a', 0.0, 6.0), ('j', 0.0, 5.0), ('b', 4.0, 6.0)]);
    }
}
