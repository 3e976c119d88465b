//! A report as blocks, and the formats that it is written in.
//!
//! Prose is a plain string in which [`code`] marks names. Every format escapes all of it, so
//! users' text stays text wherever it is put.

pub mod html;
pub mod latex;
pub mod markdown;
mod table;
pub mod text;

pub use table::{Cell, Field, Table, field};

use super::plot::Figure;
use crate::format::drawing::Drawing;

const MARK: char = '\u{1f}';
const LONGEST_NAME: usize = 200;

#[derive(Clone)]
pub enum Block {
    /// A chapter's, which the page's contents list.
    Title(String),
    Heading(String),
    Paragraph(String),
    Findings(Vec<Finding>),
    Table(Table),
    Figure(Figure),
    Exhibits(Vec<std::sync::Arc<Exhibit>>),
}

#[derive(Clone)]
pub struct Finding {
    pub label: &'static str,
    pub text: String,
    /// It limits what the other findings can be trusted for.
    pub is_warning: bool,
}

impl Finding {
    pub fn new(label: &'static str, text: String) -> Self {
        Self { label, text, is_warning: false }
    }

    pub fn warning(label: &'static str, text: String) -> Self {
        Self { label, text, is_warning: true }
    }
}

/// An instance on show.
pub struct Exhibit {
    pub id: String,
    pub drawing: Option<Drawing>,
    /// Its depth, cost and answer.
    pub lines: [String; 3],
    pub command: Option<String>,
}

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
fn spans(prose: &str) -> impl Iterator<Item = (&str, bool)> {
    let pieces = prose.split(MARK).zip([false, true].into_iter().cycle());
    pieces.filter(|(piece, _)| !piece.is_empty())
}

fn plain(prose: &str) -> String {
    prose.replace(MARK, "")
}
