//! States and moves as text: 54 facelet symbols, `R U' F2`.

use anyhow::{Context, Result, bail, ensure};

use super::Metric;
use super::cubies::Cube;
use super::moves::NAMES;
use crate::puzzles::State;
use crate::search::Move;

pub fn parse_state(text: &str) -> Result<State> {
    let symbols: Vec<char> = text.chars().filter(|symbol| !symbol.is_whitespace()).collect();
    let count = symbols.len();
    state_from_symbols(
        symbols.try_into().ok().with_context(|| format!("a cube has 54 stickers, not {count}"))?,
    )
}

/// Reads stickers in the order U R F D L B. The centers name the faces.
pub fn state_from_symbols(symbols: [char; 54]) -> Result<State> {
    let centers: [char; 6] = std::array::from_fn(|face| symbols[9 * face + 4]);
    if let Some(face) = (1..6).find(|&face| centers[..face].contains(&centers[face])) {
        bail!("wrong stickers: two centers are `{}`", centers[face]);
    }
    let (mut state, mut counts) = (State([0; 54]), [0; 6]);
    for (sticker, symbol) in state.0.iter_mut().zip(symbols) {
        // Letter case matters only where it tells two centers apart.
        let face = (centers.iter().position(|&center| center == symbol))
            .or_else(|| centers.iter().position(|center| center.eq_ignore_ascii_case(&symbol)))
            .with_context(|| format!("wrong stickers: `{symbol}` is on no center"))?;
        *sticker = face as u8;
        counts[face] += 1;
    }
    for (center, count) in centers.into_iter().zip(counts) {
        ensure!(count == 9, "wrong stickers: `{center}` occurs {count} times, not 9");
    }
    Cube::from_stickers(&state)?.check_solvable()?;
    Ok(state)
}

pub fn state_text(state: &State) -> String {
    state.0.iter().map(|&face| char::from(b"URFDLB"[usize::from(face)])).collect()
}

/// In the quarter-turn metric, a half turn is read as two moves.
pub fn parse_moves(text: &str, metric: Metric) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    for word in text.split_whitespace() {
        let played = (NAMES.iter().position(|&name| name == word))
            .with_context(|| format!("`{word}` is not a move: write them as R, U' or F2"))?
            as Move;
        if metric.moves().has(played) {
            moves.push(played);
        } else {
            moves.extend([played - 2; 2]);
        }
    }
    Ok(moves)
}
