//! Blocks for the terminal.

use super::Block;
use super::table::Table;
use crate::report::prose::plain;
use crate::wording::plain_table;

const WIDTH: usize = 100;

fn wrapped(prose: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&plain(prose), options) + "\n"
}

fn table(table: &Table) -> String {
    let (header, rows) = table.lines();
    let titles: Vec<&str> = header.iter().map(|(title, _)| title.as_str()).collect();
    let text_columns = header.iter().take_while(|(_, is_text)| *is_text).count();
    let rows = rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    wrapped(&table.caption, "") + &plain_table(&titles, text_columns, rows)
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
        Block::Figure(_) | Block::Exhibits(_) => String::new(),
    };
    blocks.iter().map(block).collect::<String>().trim_end().to_owned() + "\n"
}
