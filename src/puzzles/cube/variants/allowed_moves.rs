//! Reads and writes the value of `--moves`, the faces that a solution may turn.

use anyhow::{Result, bail, ensure};

use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::moves::{NAMES, TurnSet, face, quarter_turns};
use crate::puzzles::cube::notation::parse_turn_list;

/// The numbers of the faces U R F D L B, the order in which cubers list them.
const LISTED_FACES: [usize; 6] = [4, 2, 1, 5, 0, 3];

/// Returns the listed moves with their powers, as far as the metric has them. An empty text means
/// all moves.
pub fn parse(text: &str, metric: Metric) -> Result<TurnSet> {
    if text.trim().is_empty() {
        return Ok(metric.moves());
    }
    let mut turns = TurnSet::NONE;
    for played in parse_turn_list(text)? {
        let is_half = quarter_turns(played) == 2;
        turns.0 |= if is_half { TurnSet::only(played) } else { TurnSet::of_face(face(played)) }.0;
    }
    ensure!(turns != TurnSet::NONE, "`{text}` names no move");
    let moves = turns.common(metric.moves());
    if let Some(half) = turns.into_iter().find(|&played| !moves.has(3 * face(played) as u8))
        && metric == Metric::Qtm
    {
        let name = NAMES[usize::from(half)];
        bail!("{name} without its quarter turns is not a move in qtm; add --metric htm");
    }
    Ok(moves)
}

/// The text that [`Variant`](crate::domain::variant::Variant) holds.
pub fn spelling(moves: TurnSet, metric: Metric) -> String {
    if moves == metric.moves() {
        return String::new();
    }
    let first_turns = LISTED_FACES.map(|face| moves.common(TurnSet::of_face(face)).next());
    Vec::from_iter(first_turns.into_iter().flatten().map(|played| NAMES[usize::from(played)]))
        .join(",")
}
