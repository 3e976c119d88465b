//! Blocks for the terminal.

use super::block::{Block, in_line};
use super::table::Table;
use crate::report::numbers::{range, times};
use crate::report::prose::{plain, printable};
use crate::report::ratio::Ratio;
use crate::wording::plain_table;

const WIDTH: usize = 100;
const BAR: f64 = 32.0;

fn wrapped(prose: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&plain(prose), options) + "\n"
}

fn table(table: &Table) -> String {
    let (header, rows) = table.lines(false);
    let titles: Vec<&str> = header.iter().map(|(title, _)| title.as_str()).collect();
    let text_columns = header.iter().take_while(|(_, is_text)| *is_text).count();
    let rows = rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    wrapped(&table.caption, "") + &plain_table(&titles, text_columns, rows)
}

/// Bars on a logarithmic scale.
fn chart(bars: &[(String, Ratio)]) -> String {
    let names = Vec::from_iter(bars.iter().map(|(name, _)| printable(name, 40)));
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let longest = bars.iter().map(|(_, ratio)| ratio.value.ln()).fold(1.0, f64::max);
    let line = |(name, (_, ratio)): (&String, &(String, Ratio))| {
        let bar = "█".repeat((BAR * ratio.value.ln() / longest).round() as usize);
        let range = range(ratio).map(|range| format!(" ({range})")).unwrap_or_default();
        format!("  {name:width$} ▕{bar} {}{range}\n", times(ratio))
    };
    names.iter().zip(bars).map(line).collect()
}

pub fn render(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) | Block::Heading(text) => plain(text) + "\n",
        Block::Paragraph(text) => wrapped(text, "") + "\n",
        Block::Findings(findings) => {
            let lines = findings.iter().map(|finding| {
                let label = finding.label.to_owned();
                // Wrong answers must not be overlooked among the other lines.
                let label = if label == "Wrong" { label.to_uppercase() } else { label };
                wrapped(&format!("{label}: {}", finding.text), "  ")
            });
            lines.collect::<String>() + "\n"
        }
        Block::Table(own) => table(own) + "\n",
        Block::Chart(caption, bars) => wrapped(caption, "") + &chart(bars) + "\n",
        Block::Answers(_) | Block::Figure(_) | Block::Exhibits(_) => String::new(),
    };
    in_line(blocks).iter().map(block).collect::<String>().trim_end().to_owned() + "\n"
}
