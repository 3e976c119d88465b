//! The prompt that explains the cube and a position to someone who has never seen one, and the
//! functions that interpret the wording of their answer.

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

/// The parts of the prompt that depend on the target and on the moves that may be played.
pub struct Task {
    /// The first sentence.
    pub request: &'static str,
    /// Says when the cube counts as solved.
    pub goal: &'static str,
    /// Paragraphs that come just before the position, each followed by an empty line.
    pub conditions: String,
}

impl Task {
    /// The task of solving a cube with all moves.
    pub fn usual() -> Self {
        Self {
            request: "Solve this Rubik's cube.",
            goal: "The cube is solved when each face shows only its own letter.",
            conditions: String::new(),
        }
    }
}

/// Lists the stickers on one line, and then again by face and row.
pub fn stickers_by_face(state: &Stickers) -> String {
    let text = state_text(state);
    let row = |face: usize, row: usize| &text[9 * face + 3 * row..][..3];
    let face = |n: usize| format!("{}: {} {} {}", FACES[n], row(n, 0), row(n, 1), row(n, 2));
    format!(
        "{text}\n\nThe same, by face and row:\n\n{}",
        Vec::from_iter((0..6).map(face)).join("\n")
    )
}

pub fn of(state: &Stickers, metric: Metric, task: &Task) -> String {
    let Task { request, goal, conditions } = task;
    let half_turns = match metric {
        Metric::Qtm => {
            "Each of these is one move. There are no half turns: write R R, which is two."
        }
        Metric::Htm => "With a 2, as R2, it is a half turn. Each of these is one move.",
    };
    format!(
        "{request}\n\n\
         It has six faces: U (up), R (right), F (front), D (down), L (left) and B (back). Each has \
         nine stickers, numbered 1 to 9 row by row as you look at that face: R, F, L and B with U \
         on top, U with B on top, and D with F on top. A sticker's color is written as the letter of \
         the face whose center has that color. {goal}\n\n\
         A face's letter, as R, turns that face a quarter turn clockwise. With an apostrophe, as R', \
         it turns counterclockwise. {half_turns} A clockwise turn moves stickers in these cycles, \
         where (a b c d) takes the sticker at a to b, b to c, c to d and d to a:\n\n{}\n\
         {conditions}The stickers of all faces, in the order U, R, F, D, L, B:\n\n{}",
        *CYCLES,
        stickers_by_face(state)
    )
}

/// Translates a move in words into notation. It accepts a face's name alone (`up`), or its name or
/// letter followed by a direction (`r prime`).
pub fn move_in_words(words: &[&str]) -> Option<String> {
    const FACE_NAMES: [&str; 6] = ["up", "right", "front", "down", "left", "back"];
    let (&face, way) = words.split_first()?;
    let suffix = match way {
        [] | ["clockwise"] => "",
        [
            "counterclockwise" | "counter-clockwise" | "anticlockwise" | "anti-clockwise" | "prime",
        ]
        | ["counter", "clockwise"] => "'",
        ["half" | "twice"] => "2",
        _ => return None,
    };
    let letter = face.strip_suffix(suffix).unwrap_or(face);
    let by_letter = FACES.iter().position(|face_letter| face_letter.eq_ignore_ascii_case(letter));
    let by_name = FACE_NAMES.iter().position(|&name| name == face);
    let index = by_name.or(by_letter.filter(|_| !way.is_empty()))?;
    Some(format!("{}{suffix}", FACES[index]))
}

/// Whether the text describes stickers instead of moves: by name, as in `R3 F4`, or by color, as in
/// `UUF UUF UUF`. Text such as `R2 U2` could be either, and then `lead_in`, the words before it,
/// decides.
pub fn lists_stickers(lead_in: &str, text: &str) -> bool {
    let is_face = |byte: &u8| b"URFDLB".contains(byte);
    let is_name = |pair: &[u8]| is_face(&pair[0]) && matches!(pair[1], b'1' | b'3'..=b'9');
    let is_colors =
        |word: &str| [3, 9].contains(&word.len()) && word.as_bytes().iter().all(is_face);
    if text.as_bytes().windows(2).any(is_name)
        || text.split(' ').count() >= 3 && text.split(' ').all(is_colors)
    {
        return true;
    }
    let lead_in = lead_in.to_lowercase();
    let mentions = |stems: &[&str]| stems.iter().any(|stem| lead_in.contains(stem));
    text.bytes().all(|byte| is_face(&byte) || b" 2()".contains(&byte))
        && mentions(&["sticker", "facelet", "color", "colour", "cycle"])
        && !mentions(&["moves", "turn", "solution", "solve", "answer", "sequence", "fix"])
}
