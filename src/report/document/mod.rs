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
use crate::drawing::Drawing;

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
