//! Reads and writes cubes and moves as text: states as 54 sticker symbols (*facelets*), and moves
//! in cubers' notation, such as `R U' F2`.

mod events;
mod parser;
mod partial;
#[cfg(test)]
mod tests;
mod turns;

pub use events::event;
pub use partial::{has_any_color, parse_partial};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cubies::Cubies;
use super::metric::Metric;
use super::moves::{NAMES, in_metric, undoing};
use super::reference::{self, Stickers};
use crate::domain::notation::{Entry, Scramble};
use crate::input::position::{ParseError, without_line_number};
use crate::search::Move;
use crate::wording::quoted;
use turns::{Held, TurnedLayers, face_turns, simplified};

/// A run of this many letters is taken for a mistyped state, even if it could be read as moves.
const NEARLY_A_STATE: std::ops::RangeInclusive<usize> = 45..=63;

fn symbols(text: &str) -> impl Iterator<Item = char> + Clone {
    text.chars().filter(|symbol| !symbol.is_whitespace())
}

fn lowercase(symbol: char) -> char {
    symbol.to_lowercase().next().unwrap_or(symbol)
}

/// Reads 54 symbols, ignoring white space. Any six symbols will do, since the centers define them.
pub fn parse_state(text: &str) -> Result<Stickers> {
    let mut stickers = [' '; 54];
    let mut count = 0;
    for symbol in symbols(text) {
        stickers[count.min(53)] = symbol;
        count += 1;
    }
    ensure!(count == 54, "a cube has 54 stickers, not {count}");
    // Other programs list the faces in other orders, which shows up here as impossible pieces.
    solvable(named_by_centers(stickers)?).map_err(|cause| {
        anyhow!("{cause}; the faces must come in the order U R F D L B, each row by row")
    })
}

/// Reads stickers in the order U R F D L B.
pub fn state_from_symbols(symbols: [char; 54]) -> Result<Stickers> {
    solvable(named_by_centers(symbols)?)
}

fn solvable(state: Stickers) -> Result<Stickers> {
    Cubies::from_stickers(&state).map(|_| state)
}

/// Replaces each symbol by the face whose center has it.
fn named_by_centers(symbols: [char; 54]) -> Result<Stickers> {
    let centers: [char; 6] = std::array::from_fn(|face| symbols[9 * face + 4]);
    if let Some(face) = (1..6).find(|&face| centers[..face].contains(&centers[face])) {
        bail!("wrong stickers: two centers are {}", quoted(centers[face]));
    }
    let mut state = Stickers([0; 54]);
    let mut counts = [0; 6];
    for (sticker, symbol) in state.0.iter_mut().zip(symbols) {
        // Letter case matters only where it tells two centers apart.
        let face = (centers.iter().position(|&center| center == symbol))
            .or_else(|| centers.iter().position(|&center| lowercase(center) == lowercase(symbol)))
            .with_context(|| format!("wrong stickers: {} is on no center", quoted(symbol)))?;
        *sticker = face as u8;
        counts[face] += 1;
    }
    for (center, count) in centers.into_iter().zip(counts) {
        ensure!(count == 9, "wrong stickers: {} occurs {count} times, not 9", quoted(center));
    }
    Ok(state)
}

pub fn state_text(state: &Stickers) -> String {
    (0..54).map(|sticker| char::from(state.letter(sticker))).collect()
}

/// Reads a solution as face turns. Faces are named as the cube is held before the first move.
pub fn parse_moves(text: &str, metric: Metric) -> Result<Vec<Move>> {
    // Datasets hold millions of plain solutions, which need no parser.
    let plain = |word| NAMES.iter().position(|&name| name == word).map(|played| played as Move);
    let moves = match text.split_ascii_whitespace().map(plain).collect() {
        Some(moves) => moves,
        None => face_turns(&parser::parse(text)?, Held::AsAtTheStart),
    };
    Ok(in_metric(moves, metric))
}

/// Reads a list of face turns, such as `U,R,F2` or `<U, R>`.
pub fn parse_turn_list(text: &str) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    for word in text.split(|symbol: char| symbol.is_whitespace() || ",<>⟨⟩".contains(symbol)) {
        let turns = parser::parse(word).map_err(|_| anyhow!("`{word}` is not a move"))?;
        ensure!(
            turns.iter().all(|turn| turn.layers == TurnedLayers::Outer),
            "`{word}` turns more than a face; the faces are U, R, F, D, L and B, in capitals"
        );
        ensure!(turns.iter().all(|turn| turn.quarters != 0), "`{word}` changes nothing");
        moves.extend(face_turns(&turns, Held::AsAtTheStart));
    }
    Ok(moves)
}

/// Whether the text has six symbols nine times each, with or without regard to letter case.
fn is_facelets(text: &str) -> bool {
    let nine_each = |mut symbols: Vec<char>| {
        symbols.sort_unstable();
        symbols.chunk_by(|a, b| a == b).all(|same| same.len() == 9)
    };
    symbols(text).take(55).count() == 54
        && (nine_each(symbols(text).collect()) || nine_each(symbols(text).map(lowercase).collect()))
}

fn is_mistyped_state(text: &str) -> bool {
    let all = |kind: fn(char) -> bool| symbols(text).all(kind);
    NEARLY_A_STATE.contains(&symbols(text).take(100).count())
        && (all(char::is_numeric)
            || all(char::is_alphabetic) && text.split_whitespace().all(|word| word.len() > 2))
}

/// Whether these items together form one entry: they are single moves, or pieces of one state.
pub fn is_one_entry(items: &[String]) -> bool {
    let is_single = |item: &String| {
        item.chars().count() <= 1 || parser::parse(item).is_ok_and(|turns| turns.len() == 1)
    };
    let text = items.join(" ");
    is_facelets(&text) || is_mistyped_state(&text) || items.iter().all(is_single)
}

/// Reads a state or a scramble. A line number may come before it, and a comment after it.
pub fn parse_entry(text: &str, metric: Metric) -> Result<Entry> {
    let (_, body) = without_line_number(text);
    let uncommented = body.split("//").next().unwrap_or(body);
    let facelets = [text, uncommented].into_iter().find(|text| is_facelets(text));
    let facelets =
        facelets.or([text, uncommented].into_iter().find(|text| is_mistyped_state(text)));
    let start = text.len() - body.len();
    if let Some(facelets) = facelets {
        let state = parse_state(facelets).map_err(|cause| {
            // Point the error at a symbol that occurs only once, which is probably the typo.
            let mut symbols = body.char_indices().filter(|(_, symbol)| !symbol.is_whitespace());
            let stray = symbols.find(|&(_, symbol)| facelets.matches(symbol).count() == 1);
            ParseError::new(text, start + stray.map_or(0, |(at, _)| at), cause.to_string())
        })?;
        return Ok(Entry { state: state.into(), scramble: None });
    }
    let turns = parser::parse(body).map_err(|error| ParseError::within(error, text, start))?;
    let moves = face_turns(&turns, Held::AsAtTheEnd);
    let state = reference::turned(reference::SOLVED, &moves);
    let undone = in_metric(simplified(&undoing(&moves)), metric);
    let length = in_metric(moves, metric).len() as u32;
    Ok(Entry { state: state.into(), scramble: Some(Scramble { length, undone }) })
}
