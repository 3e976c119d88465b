//! Reads facelets in which `?` stands for a sticker of any color.

use anyhow::{Context, Result, bail, ensure};

use crate::puzzles::cube::reference::{ANY_COLOR, SOLVED, Stickers};
use crate::wording::quoted;

/// Whether the text has a `?` outside a comment.
pub fn has_any_color(text: &str) -> bool {
    text.lines().any(|line| line.split("//").next().is_some_and(|code| code.contains('?')))
}

/// Reads 54 symbols, ignoring white space, without testing that a real cube matches them. As in a
/// whole cube, the centers define the symbols. A center that is `?` has its face's letter.
pub fn parse_partial(text: &str) -> Result<Stickers> {
    let symbols = Vec::from_iter(text.chars().filter(|symbol| !symbol.is_whitespace()));
    ensure!(symbols.len() == 54, "a cube has 54 stickers, not {}", symbols.len());
    let centers: [char; 6] = std::array::from_fn(|face| match symbols[9 * face + 4] {
        '?' => char::from(SOLVED.letter(9 * face)),
        symbol => symbol,
    });
    if let Some(face) = (1..6).find(|&face| centers[..face].contains(&centers[face])) {
        bail!(
            "wrong stickers: two centers are {}; the faces must come in the order U R F D L B",
            quoted(centers[face])
        );
    }
    let mut state = SOLVED;
    for (sticker, &symbol) in symbols.iter().enumerate().filter(|(sticker, _)| sticker % 9 != 4) {
        // Letter case matters only where it tells two centers apart.
        let face = (centers.iter().position(|&center| center == symbol))
            .or_else(|| centers.iter().position(|center| center.eq_ignore_ascii_case(&symbol)));
        state.0[sticker] =
            (face.map(|face| face as u8))
                .or((symbol == '?').then_some(ANY_COLOR))
                .with_context(|| format!("wrong stickers: {} is on no center", quoted(symbol)))?;
    }
    Ok(state)
}
