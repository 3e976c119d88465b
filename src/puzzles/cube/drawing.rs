//! The cube as its net: U above, L F R B in a row, D below.

use super::notation::state_text;
use super::reference::Stickers;
use crate::drawing::Drawing;

/// In the order U R F D L B: the face's column and row in the net, and its usual color.
const FACES: [(f64, f64, u32); 6] = [
    (1.0, 0.0, 0xffffff),
    (2.0, 1.0, 0xb5202a),
    (1.0, 1.0, 0x2fb287),
    (1.0, 2.0, 0xf5e342),
    (0.0, 1.0, 0xf29a1f),
    (3.0, 1.0, 0x1c5fb0),
];
const GAP: f64 = 0.2;

pub fn net(state: &Stickers) -> Drawing {
    state_text(state).chars().enumerate().fold(Drawing::default(), |net, (sticker, letter)| {
        let (column, row, _) = FACES[sticker / 9];
        let x = column * (3.0 + GAP) + (sticker % 3) as f64;
        let y = row * (3.0 + GAP) + (sticker / 3 % 3) as f64;
        net.square(x, y, FACES[usize::from(state.0[sticker])].2, letter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::tests::scrambled;

    #[test]
    fn a_turn_of_the_top_shifts_the_top_row_of_the_sides() {
        let mut row = net(&(&scrambled("U")).into()).squares;
        row.retain(|tile| tile.y == 3.0 + GAP);
        row.sort_by(|a, b| a.x.total_cmp(&b.x));
        assert_eq!(row.iter().map(|tile| &*tile.label).collect::<String>(), "FFFRRRBBBLLL");
        assert_eq!(row[0].color, FACES[2].2);
    }
}
