//! Renders a report as GitHub Flavored Markdown.

use super::block::{Block, Finding};
use super::table::{ProseColumn, ReportTable};
use crate::report::prose::spans;

fn prose(text: &str) -> String {
    let mut output = String::new();
    for (piece, is_code) in spans(text) {
        // Code cannot hold a backtick, or a `|`, which ends a table's cell even there. Such names
        // are escaped as ordinary text instead.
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

fn table(table: &ReportTable) -> String {
    let columns = table.text_columns(false);
    let line = |cell: &dyn Fn(&ProseColumn) -> String| {
        let cells: Vec<String> = columns.iter().map(cell).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let mut output = format!("{}\n\n", prose(&table.caption));
    output += &line(&|column| prose(&column.title));
    output += &line(&|column| if column.is_text { ":--" } else { "--:" }.to_owned());
    for row in 0..table.rows.len() {
        output += &line(&|column| prose(&column.cells[row]));
    }
    output
}

pub fn render(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) => Some(format!("## {}\n", prose(text))),
        Block::Heading(text) => Some(format!("### {}\n", prose(text))),
        Block::Paragraph(text) => Some(prose(text) + "\n"),
        Block::Findings(findings) => {
            let item =
                |finding: &Finding| format!("- **{}:** {}\n", finding.label, prose(&finding.text));
            Some(findings.iter().map(item).collect())
        }
        Block::Table(content) => Some(table(content)),
        Block::Chart(chart) => Some(table(&chart.to_table())),
        Block::Folded { .. } | Block::Figure(_) | Block::Exhibits(_) => None,
    };
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::prose::code;

    #[test]
    fn names_cannot_inject_markup() {
        let text = format!("<b> {} {} {}", code("<i>_"), code("a|`<u>"), code("x\n# y"));
        assert_eq!(prose(&text), "\\<b\\> `<i>_` a\\|\\`\\<u\\> `x\u{fffd}# y`");
    }
}
