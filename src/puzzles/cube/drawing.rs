//! Draws a cube as its net: U above, L F R B in a row, and D below.

use super::notation::state_text;
use super::reference::Stickers;
use crate::drawing::Drawing;

/// Where a face lies in the net, and its usual color.
struct NetFace {
    column: f64,
    row: f64,
    color: u32,
}

/// The faces in the order U R F D L B.
const FACES: [NetFace; 6] = [
    NetFace { column: 1.0, row: 0.0, color: 0xffffff },
    NetFace { column: 2.0, row: 1.0, color: 0xb5202a },
    NetFace { column: 1.0, row: 1.0, color: 0x2fb287 },
    NetFace { column: 1.0, row: 2.0, color: 0xf5e342 },
    NetFace { column: 0.0, row: 1.0, color: 0xf29a1f },
    NetFace { column: 3.0, row: 1.0, color: 0x1c5fb0 },
];
const GAP: f64 = 0.2;
/// For a sticker whose color does not matter.
const GRAY: u32 = 0x9a9a9a;

pub fn net(state: &Stickers) -> Drawing {
    let mut net = Drawing::default();
    for (sticker, letter) in state_text(state).chars().enumerate() {
        let face = &FACES[sticker / 9];
        let x = face.column * (3.0 + GAP) + (sticker % 3) as f64;
        let y = face.row * (3.0 + GAP) + (sticker / 3 % 3) as f64;
        let color = FACES.get(usize::from(state.0[sticker])).map_or(GRAY, |face| face.color);
        net = net.square(x, y, color, letter);
    }
    net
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
        assert_eq!(row[0].color, FACES[2].color);
    }
}
