//! Presents a defined puzzle to people and to language models, from nothing but its definition.

use super::model::DefinedPuzzle;
use super::permutation::Permutation;
use super::pieces::PieceSet;
use crate::domain::{Model, State};
use crate::drawing::Drawing;

pub const NOTATION: &str = "A position lists each set of pieces by name, and then the piece in each \
    of its slots. Pieces with the same number are alike. `3+1` is piece 3 with a twist of 1, `3?` is \
    a piece whose twist does not count, and `3%2` one whose twist counts modulo 2. Of a move `R`, \
    `R'` is the inverse and `R2` the square. In the metric `htm` each power is one move, and in \
    `qtm` only the move and its inverse are.";

const SQUARES_IN_A_ROW: usize = 12;

/// The fills of a piece that lies as in the goal, that is only twisted, and that is misplaced.
const FILLS: [u32; 3] = [0xf3f4f6, 0xf0e442, 0x56b4e9];

/// Lists the slots that a move changes, as in `EDGES 1<-2+1 2<-1`.
fn changes(sets: &[PieceSet], played: &Permutation) -> String {
    let mut text = String::new();
    for set in sets {
        let changed = set.steps(played).enumerate().filter(|&(slot, step)| step != (slot, 0));
        for (index, (slot, (source, twist))) in changed.enumerate() {
            if index == 0 {
                text += &format!(" {}", set.name);
            }
            text += &format!(" {}<-{}", slot + 1, source + 1);
            if twist > 0 {
                text += &format!("+{twist}");
            }
        }
    }
    text
}

pub fn explain(puzzle: &DefinedPuzzle, state: &State) -> String {
    let sets = &puzzle.definition.sets;
    let mut text = String::from(
        "This puzzle has sets of pieces that lie in slots, which are numbered from 1. A position \
         gives the name of each set, and then the number of the piece in each of its slots. Pieces \
         of a set that have the same number are alike.",
    );
    let mut has_twists = false;
    for (set, pieces) in sets.iter().zip(&puzzle.target.pattern) {
        let orientations = set.orbit.orientations;
        if orientations == 1 {
            continue;
        }
        if !std::mem::replace(&mut has_twists, true) {
            text += " A piece can also have a twist: 3+1 is piece 3 with a twist of 1, and 3 alone \
                     has a twist of 0.";
        }
        text += &format!(" Twists in {} count modulo {orientations}.", set.name);
        if pieces.iter().any(|piece| piece.modulus == 1) {
            text += " The twist of a piece with ? does not count.";
        }
        if pieces.iter().any(|piece| (2..orientations).contains(&piece.modulus.into())) {
            text += " The twist of a piece with %n counts only modulo n.";
        }
    }
    text += "\n\nEach line below is one move, with the slots that it changes all at once. 1<-4 means \
             that slot 1 gets the piece that was in slot 4";
    text +=
        if has_twists { ", and 1<-4+2 that this piece's twist also grows by 2.\n" } else { ".\n" };
    for (name, played) in puzzle.moves.names.iter().zip(&puzzle.moves.permutations) {
        text += &format!("\n{name}:{}", changes(sets, played));
    }
    let goal = puzzle.pattern_text(&puzzle.target.pattern);
    format!("{text}\n\nThe goal is:\n{goal}\n\nThe position is:\n{}", puzzle.state_text(state))
}

/// Draws each set as rows of numbered squares. A number of more than two digits does not fit.
pub fn draw(puzzle: &DefinedPuzzle, state: &State) -> Drawing {
    let mut drawing = Drawing::default();
    let mut top = 0.0;
    for (pieces, goal) in puzzle.pattern(state).iter().zip(&puzzle.target.pattern) {
        for (slot, (piece, wanted)) in pieces.iter().zip(goal).enumerate() {
            let fill =
                FILLS[usize::from(piece != wanted) + usize::from(piece.label != wanted.label)];
            let label =
                if piece.label < 99 { (piece.label + 1).to_string() } else { String::new() };
            let (row, column) = (slot / SQUARES_IN_A_ROW, slot % SQUARES_IN_A_ROW);
            drawing = drawing.square(column as f64, top + row as f64, fill, label);
        }
        top += pieces.len().div_ceil(SQUARES_IN_A_ROW) as f64 + 0.5;
    }
    drawing
}
