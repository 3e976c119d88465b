//! Blocks as GitHub's Markdown.

use super::block::{Block, Finding, chart_as_table, in_line};
use super::table::Table;
use crate::report::prose::spans;

fn prose(text: &str) -> String {
    let mut output = String::new();
    for (piece, is_code) in spans(text) {
        // A table ends its cell at a bar even within code, and a backtick would end the code.
        if is_code && !piece.contains(['`', '|']) {
            output += &format!("`{piece}`");
            continue;
        }
        for symbol in piece.chars() {
            if "\\`*_[]<>|#&~$@".contains(symbol) {
                output.push('\\');
            }
            output.push(symbol);
        }
    }
    output
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let (header, rows) = table.lines(false);
    let rule = |(_, is_text): &(String, bool)| if *is_text { ":--" } else { "--:" }.to_owned();
    let body = rows.iter().map(|row| line(row.iter().map(|cell| prose(cell)).collect()));
    format!(
        "{}\n\n{}{}{}",
        prose(&table.caption),
        line(header.iter().map(|(title, _)| prose(title)).collect()),
        line(header.iter().map(rule).collect()),
        body.collect::<String>()
    )
}

pub fn render(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) => Some(format!("## {}\n", prose(text))),
        Block::Heading(text) => Some(format!("### {}\n", prose(text))),
        Block::Paragraph(text) => Some(prose(text) + "\n"),
        Block::Findings(findings) => {
            let item = |one: &Finding| format!("- **{}:** {}\n", one.label, prose(&one.text));
            Some(findings.iter().map(item).collect())
        }
        Block::Table(own) => Some(table(own)),
        Block::Chart(caption, bars) => Some(table(&chart_as_table(caption, bars))),
        Block::Answers(_) | Block::Figure(_) | Block::Exhibits(_) => None,
    };
    in_line(blocks).iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::prose::code;

    #[test]
    fn names_stay_text() {
        let text = format!("<b> {} {} {}", code("<i>_"), code("a|`<u>"), code("x\n# y"));
        assert_eq!(prose(&text), "\\<b\\> `<i>_` a\\|\\`\\<u\\> `x\u{fffd}# y`");
    }
}
