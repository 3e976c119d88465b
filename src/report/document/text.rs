//! Renders a report as plain text for the terminal.

use textwrap::fill;

use super::block::{Block, Chart, Severity};
use super::table::{ReportTable, TableCell};
use crate::report::prose::{plain, printable};
use crate::wording::plain_table;

const WIDTH: usize = 100;
/// The widths at which the titles and the text of a table are wrapped, if it is too wide.
const NARROW_TITLE: usize = 11;
const NARROW_TEXT: usize = 70;
/// The characters that the bars of a chart's row may take together.
const BAR_CHARACTERS: f64 = 32.0;

fn wrapped(prose: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    fill(&plain(prose), options) + "\n"
}

fn table(table: &ReportTable) -> String {
    let columns = table.text_columns(false);
    let left_aligned = columns.iter().take_while(|column| column.is_text).count();
    // Lays the table out with its titles and its last column of text wrapped at these widths.
    let laid_out = |title_width: usize, text_width: usize| {
        let titles = Vec::from_iter(columns.iter().map(|column| fill(&column.title, title_width)));
        let mut rows = Vec::new();
        for row in 0..table.rows.len() {
            let mut cells = Vec::from_iter(columns.iter().map(|column| plain(&column.cells[row])));
            if let Some(last) = cells.last_mut().filter(|_| left_aligned == columns.len()) {
                *last = fill(last, text_width);
            }
            rows.push(cells);
        }
        plain_table(&Vec::from_iter(titles.iter().map(String::as_str)), left_aligned, rows)
    };
    let mut grid = laid_out(WIDTH, WIDTH);
    if grid.lines().any(|line| line.chars().count() > WIDTH) {
        grid = laid_out(NARROW_TITLE, NARROW_TEXT);
    }
    wrapped(&table.caption, "") + &grid
}

/// Draws each rule's bars on one line, and its explanation below them.
fn chart(chart: &Chart) -> String {
    let longest_bar = BAR_CHARACTERS / chart.columns.len() as f64;
    let mut lines = vec![[vec![String::new()], chart.columns.clone()].concat()];
    for row in &chart.rows {
        let mut cells = vec![printable(&row.rule, 40)];
        for factor in &row.factors {
            let length = factor.map_or(0.0, |ratio| chart.length_of(ratio.value));
            let bar = "█".repeat((longest_bar * length).round() as usize);
            cells.push(format!("▕{bar} {}", TableCell::Ratio(*factor).on_one_line()));
        }
        lines.push(cells);
    }
    let width = |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max();
    let mut text = wrapped(&chart.caption, "");
    for (index, cells) in lines.iter().enumerate() {
        let mut line = String::new();
        for (column, cell) in cells.iter().enumerate() {
            line += &format!("  {cell:0$}", width(column).unwrap_or(0));
        }
        text += &format!("{}\n", line.trim_end());
        let explanation = index.checked_sub(1).map_or("", |row| &chart.rows[row].explanation);
        if !explanation.is_empty() {
            text += &wrapped(&format!("      {explanation}"), "      ");
        }
    }
    text
}

pub fn render(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) | Block::Heading(text) => plain(text) + "\n",
        Block::Paragraph(text) => wrapped(text, "") + "\n",
        Block::Findings(findings) => {
            let lines = findings.iter().map(|finding| {
                // Wrong answers must not be overlooked among the other lines.
                let label = match finding.severity {
                    Severity::WrongAnswers => finding.label.to_uppercase(),
                    _ => finding.label.to_owned(),
                };
                wrapped(&format!("{label}: {}", finding.text), "  ")
            });
            lines.collect::<String>() + "\n"
        }
        Block::Table(content) => table(content) + "\n",
        Block::Chart(content) => chart(content) + "\n",
        Block::Folded { .. } | Block::Figure(_) | Block::Exhibits(_) => String::new(),
    };
    blocks.iter().map(block).collect::<String>().trim_end().to_owned() + "\n"
}
