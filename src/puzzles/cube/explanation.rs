//! The cube's rules and a position, for someone who has never seen one.

use std::sync::LazyLock;

use super::metric::Metric;
use super::moves::NAMES;
use super::notation::state_text;
use super::reference::{DESTINATIONS, Stickers};

const FACES: [&str; 6] = ["U", "R", "F", "D", "L", "B"];

/// A line for each face: the cycles of stickers that its clockwise turn makes.
static CYCLES: LazyLock<String> = LazyLock::new(|| {
    let name = |sticker: &usize| format!("{}{}", FACES[sticker / 9], sticker % 9 + 1);
    let line = |face: &str| {
        let to = &DESTINATIONS[NAMES.iter().position(|&name| name == face).expect("a move")];
        let cycle = |start| {
            Vec::from_iter(
                std::iter::successors(Some(start), |&from: &usize| Some(usize::from(to[from])))
                    .take(4),
            )
        };
        let cycles = (0..54).map(cycle).filter(|cycle| cycle[1..].iter().all(|&n| n > cycle[0]));
        let text = |cycle: Vec<usize>| Vec::from_iter(cycle.iter().map(name)).join(" ");
        format!("{face}: ({})\n", Vec::from_iter(cycles.map(text)).join(") ("))
    };
    FACES.map(line).concat()
});

pub fn of(state: &Stickers, metric: Metric) -> String {
    let text = state_text(state);
    let row = |face: usize, row: usize| &text[9 * face + 3 * row..][..3];
    let face = |n: usize| format!("{}: {} {} {}\n", FACES[n], row(n, 0), row(n, 1), row(n, 2));
    let half_turns = match metric {
        Metric::Qtm => {
            "Each of these is one move. There are no half turns: write R R, which is two."
        }
        Metric::Htm => "With a 2, as R2, it is a half turn. Each of these is one move.",
    };
    format!(
        "Solve this Rubik's cube.\n\n\
         It has six faces: U (up), R (right), F (front), D (down), L (left) and B (back). Each has \
         nine stickers, numbered 1 to 9 row by row as you look at that face: R, F, L and B with U \
         on top, U with B on top, and D with F on top. A sticker's color is written as the letter of \
         the face whose center has that color. The cube is solved when each face shows only its own \
         letter.\n\n\
         A face's letter, as R, turns that face a quarter turn clockwise. With an apostrophe, as R', \
         it turns counterclockwise. {half_turns} A clockwise turn moves stickers in these cycles, \
         where (a b c d) takes the sticker at a to b, b to c, c to d and d to a:\n\n{}\n\
         The stickers of all faces, in the order U, R, F, D, L, B:\n\n{text}\n\n\
         The same, by face and row:\n\n{}",
        *CYCLES,
        String::from_iter((0..6).map(face)).trim_end()
    )
}
