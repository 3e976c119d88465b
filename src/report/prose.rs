//! Users' text and names within a report's sentences.

pub const MARK: char = '\u{1f}';

pub const LONGEST_NAME: usize = 200;

/// Without characters that a terminal would obey or XML would refuse, and at most so long.
pub fn printable(text: &str, longest: usize) -> String {
    let is_barred = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut symbols = text.chars().map(|c| if is_barred(c) { '\u{fffd}' } else { c });
    let mut kept: String = symbols.by_ref().take(longest).collect();
    if symbols.next().is_some() {
        kept.pop();
        kept.push('…');
    }
    kept
}

/// Marks a name, an id or a command within prose.
pub fn code(name: &str) -> String {
    format!("{MARK}{}{MARK}", printable(name, LONGEST_NAME))
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

/// The pieces of prose, each with whether it is code.
pub fn spans(prose: &str) -> impl Iterator<Item = (&str, bool)> {
    let pieces = prose.split(MARK).zip([false, true].into_iter().cycle());
    pieces.filter(|(piece, _)| !piece.is_empty())
}

pub fn plain(prose: &str) -> String {
    prose.replace(MARK, "")
}
