//! The parts that a report is made of.

use super::table::{Cell, Table, field};
use crate::drawing::Drawing;
use crate::report::plot::Figure;
use crate::report::ratio::Ratio;

#[derive(Clone)]
pub enum Block {
    /// A chapter's, which the page's contents list.
    Title(String),
    Heading(String),
    Paragraph(String),
    Findings(Vec<Finding>),
    /// What a reader meets first, for each puzzle.
    Answers(Vec<Answer>),
    Chart(String, Vec<(String, Ratio)>),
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

#[derive(Clone)]
pub struct Answer {
    pub title: String,
    /// They come before any figure.
    pub warnings: Vec<Finding>,
    /// It has one panel.
    pub picture: Option<Figure>,
    /// The same for formats without pictures: names and factors, under a caption.
    pub chart: Option<(String, Vec<(String, Ratio)>)>,
    pub sentences: Vec<Finding>,
}

impl Answer {
    /// For formats without pictures.
    fn blocks(&self) -> impl Iterator<Item = Block> {
        let findings = |own: &Vec<Finding>| (!own.is_empty()).then(|| Block::Findings(own.clone()));
        let chart = self.chart.clone().map(|(caption, bars)| Block::Chart(caption, bars));
        [
            Some(Block::Heading(self.title.clone())),
            findings(&self.warnings),
            chart,
            findings(&self.sentences),
        ]
        .into_iter()
        .flatten()
    }
}

/// The blocks, with each answer taken apart.
pub fn in_line(blocks: &[Block]) -> Vec<Block> {
    let apart = |block: &Block| match block {
        Block::Answers(answers) => answers.iter().flat_map(Answer::blocks).collect(),
        other => vec![other.clone()],
    };
    blocks.iter().flat_map(apart).collect()
}

pub fn chart_as_table(caption: &str, bars: &[(String, Ratio)]) -> Table {
    let row = |(name, ratio): &(String, Ratio)| {
        vec![
            field("name", "", Cell::name(name)),
            field("factor", "factor", Cell::Ratio(Some(*ratio))),
        ]
    };
    Table::new(String::new(), caption.to_owned(), bars.iter().map(row).collect())
}

/// An instance on show.
pub struct Exhibit {
    pub id: String,
    pub drawing: Option<Drawing>,
    /// Its depth, cost and answer.
    pub lines: [String; 3],
    pub command: Option<String>,
}
