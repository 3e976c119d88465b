//! Words for messages: counts, tables, users' text, and names that are not known.

use std::fmt::Display;

const MOST_SHOWN_CHARACTERS: usize = 100;

/// Text that is safe to print: invisible characters are spelled out, and a long text is cut short.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for (place, symbol) in text.chars().enumerate() {
        match symbol {
            _ if place == MOST_SHOWN_CHARACTERS => return shown + "…",
            '\'' | '"' | '\\' => shown.push(symbol),
            _ => shown.extend(symbol.escape_debug()),
        }
    }
    shown
}

/// A user's text as a message shows it.
pub fn quoted(text: impl Display) -> String {
    format!("`{}`", printable(&text.to_string()))
}

/// "unknown rule `sprad`; did you mean `spread`?", or the known names if none is near.
pub fn unknown_name<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let mut seen = std::collections::HashSet::new();
    let known: Vec<&str> = known.into_iter().filter(|name| seen.insert(*name)).collect();
    let hint = match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean {}?", quoted(nearest)),
        None => {
            let known: Vec<_> = known.into_iter().map(printable).collect();
            format!("expected one of {}", known.join(", "))
        }
    };
    format!("unknown {kind} {}; {hint}", quoted(name))
}

/// The known name that takes the fewest edits, if they change at most half of it.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(64).collect();
    let distances = known.into_iter().map(|known| (strsim::osa_distance(&name, known), known));
    distances.filter(|(edits, known)| 2 * edits <= known.len()).min().map(|(_, known)| known)
}

/// `1 board`, `2,500 boards`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A table without lines. Its first `text_columns` are aligned left, the others right.
pub fn plain_table(header: &[&str], text_columns: usize, rows: Vec<Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header).add_rows(rows);
    for column in table.column_iter_mut().skip(text_columns) {
        column.set_cell_alignment(comfy_table::CellAlignment::Right);
    }
    table.trim_fmt() + "\n"
}
