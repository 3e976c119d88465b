//! A pattern as one line of text, such as `EDGES: 2+1 1 3 CENTERS: 1? 2?`.
//!
//! Each set's name is followed by the piece in each slot, numbered from 1. `+1` is a twist, `?` marks
//! a piece that may lie any way up, and `%2` one whose twist counts modulo 2.

use anyhow::{Context, Result, ensure};

use super::pieces::{Pattern, Piece, PieceSet, number};
use crate::wording::{counted, quoted};

pub fn write(sets: &[PieceSet], pattern: &Pattern) -> String {
    let mut text = String::with_capacity(256);
    let mut digits = itoa::Buffer::new();
    let mut push = |text: &mut String, sign: char, number: u16| {
        text.push(sign);
        text.push_str(digits.format(number));
    };
    for (set, pieces) in sets.iter().zip(pattern) {
        if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&set.name);
        text.push(':');
        for piece in pieces {
            push(&mut text, ' ', piece.label + 1);
            if piece.twist > 0 {
                push(&mut text, '+', piece.twist);
            }
            match piece.modulus {
                modulus if usize::from(modulus) == set.orbit.orientations => {}
                1 => text.push('?'),
                modulus => push(&mut text, '%', modulus),
            }
        }
    }
    text
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '[' | ']' | '(' | ')'))
        .filter(|word| !word.is_empty())
}

/// Whether the text starts with the name of a set, as a state does and no scramble.
pub fn starts_with_a_set(sets: &[PieceSet], text: &str) -> bool {
    let name = text.split_whitespace().next().and_then(|word| word.strip_suffix(':'));
    name.is_some_and(|name| sets.iter().any(|set| set.name.eq_ignore_ascii_case(name)))
}

/// Counts the pieces, if the text looks like a state without the names of its sets.
pub fn count_pieces(text: &str) -> Option<usize> {
    let is_piece = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"+?%".contains(&byte))
    };
    words(text).try_fold(0, |count, word| is_piece(word).then_some(count + 1)).filter(|&n| n > 0)
}

/// Reads what [`write`] writes. The names of the sets may be left out.
pub fn read(sets: &[PieceSet], text: &str) -> Result<Pattern> {
    let mut words = words(text).peekable();
    let mut pattern = Vec::with_capacity(sets.len());
    for (index, set) in sets.iter().enumerate() {
        let name = words.next_if(|word| word.ends_with(':'));
        if let Some(name) = name {
            let is_expected = name[..name.len() - 1].eq_ignore_ascii_case(&set.name);
            ensure!(is_expected, "expected `{}:`, not {}", set.name, quoted(name));
        }
        // Without a name, only the number of pieces tells where the next set starts.
        let is_open_ended = name.is_some() || index + 1 == sets.len();
        let mut pieces = Vec::with_capacity(set.orbit.pieces);
        while (is_open_ended || pieces.len() < set.orbit.pieces)
            && let Some(word) = words.next_if(|word| !word.ends_with(':'))
        {
            pieces.push(read_piece(set, word)?);
        }
        set.check_length(pieces.len())?;
        pattern.push(pieces);
    }
    let extra = words.next().map(quoted);
    ensure!(
        extra.is_none(),
        "the puzzle has {}, but the state goes on with {}",
        counted(sets.len(), "set"),
        extra.unwrap_or_default()
    );
    Ok(pattern)
}

fn read_piece(set: &PieceSet, word: &str) -> Result<Piece> {
    let number = |digits| {
        number(digits).ok().with_context(|| {
            format!("expected a piece of {}, such as `2` or `2+1`, not {}", set.name, quoted(word))
        })
    };
    let (rest, modulus) = match (word.strip_suffix('?'), word.split_once('%')) {
        (Some(rest), _) => (rest, 1),
        (_, Some((rest, modulus))) => (rest, set.modulus(number(modulus)?)?),
        _ => (word, set.orbit.orientations as u16),
    };
    let (label, twist) = match rest.split_once('+') {
        Some((label, twist)) => (label, set.twist(number(twist)?)?),
        None => (rest, 0),
    };
    Ok(Piece { label: set.label(number(label)?, 1)?, twist: twist % modulus, modulus })
}
