//! Renders a report as one self-contained HTML page, which runs no script and loads no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::block::{Block, Chart, Exhibit, Finding};
use super::table::{Field, ReportTable, TableCell};
use crate::records::run_files::{PLOTS, TABLES};
use crate::report::numbers::{range, three_digits, times};
use crate::report::plot::{self, Figure};
use crate::report::prose::{code, spans};
use crate::report::ratio::Ratio;

/// Rows past this many are only in the table's CSV file.
const MOST_ROWS: usize = 80;
/// The page's Content Security Policy.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

fn prose(text: &str) -> Markup {
    html! { @for (piece, is_code) in spans(text) { @if is_code { code { (piece) } } @else { (piece) } } }
}

/// A title whose lines break after its commas, if they must break.
fn column_title(title: &str) -> Markup {
    html! { @for part in title.split_inclusive(", ") { span { (part) } " " } }
}

fn cell(cell: &TableCell) -> Markup {
    let tint = match cell {
        TableCell::Heat(Some(ratio)) if !ratio.is_too_quick => {
            Some(format!("background:{}", plot::tint(ratio.value, 10.0)))
        }
        _ => None,
    };
    html! {
        td.text[cell.is_text()] style=[tint] {
            @match cell.shown() {
                Some(text) => (prose(&text)),
                None => @if !cell.is_text() { "–" },
            }
            @if let TableCell::Ratio(Some(ratio)) | TableCell::Nodes(ratio) = cell && !ratio.is_too_quick {
                small {
                    (range(ratio).unwrap_or_default())
                    @if let Some(total) = ratio.total { " " span { "Σ" (three_digits(total)) } }
                }
            }
        }
    }
}

/// Renders some of a table's rows under its header.
fn grid(table: &ReportTable, rows: &[Vec<Field>]) -> Markup {
    let columns = table.columns();
    html! {
        div.scroll tabindex="0" { table {
            thead {
                @if columns.iter().any(|column| !column.header.group.is_empty()) {
                    tr.groups { @for group in columns.chunk_by(|a, b| a.header.group == b.header.group) {
                        @let name = group[0].header.group;
                        th colspan=(group.len()) { @if !name.is_empty() { span { (name) } } }
                    } }
                }
                tr { @for column in &columns {
                    th.text[column.header.cell.is_text()] { (column_title(&column.header.title)) }
                } }
            }
            tbody { @for row in rows {
                tr { @for column in &columns { (cell(&row[column.index].cell)) } }
            } }
        } }
    }
}

fn table(table: &ReportTable) -> Markup {
    let shown = &table.rows[..table.rows.len().min(MOST_ROWS)];
    let (lead, folded) = shown.split_at(table.lead.min(shown.len()));
    html! {
        figure.table {
            figcaption {
                (prose(&table.caption)) " "
                a.file href={ (TABLES) "/" (table.name) ".csv" } { "CSV" } " "
                a.tex href={ (TABLES) "/" (table.name) ".tex" } { "LaTeX" }
            }
            @if !lead.is_empty() { (grid(table, lead)) }
            @if !folded.is_empty() {
                details {
                    summary {
                        "Show " (folded.len()) @if lead.is_empty() { " rows" } @else { " more" }
                        @if shown.len() < table.rows.len() { " (the CSV file has all " (table.rows.len()) ")" }
                    }
                    (grid(table, folded))
                }
            }
        }
    }
}

fn figure(figure: &Figure) -> Markup {
    html! {
        figure.plot {
            div.panels { @for panel in &figure.panels { (PreEscaped(panel.inline())) } }
            figcaption {
                (prose(&figure.caption)) " "
                a.file href={ (PLOTS) "/" (figure.name) ".svg" } { "SVG" }
            }
        }
    }
}

fn exhibit(exhibit: &Exhibit) -> Markup {
    html! {
        article {
            @if let Some(drawing) = &exhibit.drawing { (PreEscaped(plot::position(drawing))) }
            div {
                h4 { (prose(&code(&exhibit.id))) }
                @for line in &exhibit.lines { p { (prose(line)) } }
            }
            @if let Some(command) = &exhibit.command {
                // A box for each word keeps lines from breaking at a flag's hyphens.
                pre { @for word in command.split(' ') { span { (word) } " " } }
            }
        }
    }
}

fn findings(findings: &[Finding]) -> Markup {
    html! { @if !findings.is_empty() { dl { @for finding in findings {
        div.warning[finding.is_warning()] { dt { (finding.label) } dd { (prose(&finding.text)) } }
    } } } }
}

/// A bar on a logarithmic scale, with a line for its interval, followed by its figure.
fn bar(chart: &Chart, ratio: &Ratio) -> Markup {
    let (low, high) = ratio.interval_or_value();
    let [length, low, high] = [ratio.value, low, high].map(|at| 100.0 * chart.length_of(at));
    let interval = range(ratio).map(|range| format!("95% interval: {range}"));
    html! {
        span.figure title=[interval] { (times(ratio)) }
        span.track {
            span.bar style={ (format!("width:{length:.1}%")) } {}
            span.whisker style={ (format!("left:{low:.1}%;width:{:.1}%", high - low)) } {}
        }
    }
}

fn chart(chart: &Chart) -> Markup {
    html! {
        p.caption { (prose(&chart.caption)) " Bars are logarithmic, and lines are 95% intervals." }
        table.chart style={ "--columns:" (chart.columns.len()) } {
            thead { tr { td {} @for title in &chart.columns { th { (column_title(title)) } } } }
            tbody { @for row in &chart.rows { tr {
                th { (prose(&code(&row.rule))) }
                @for factor in &row.factors { td.bars {
                    @match factor { Some(ratio) => (bar(chart, ratio)), None => span.figure { "–" } }
                } }
                td.explanation { (prose(&row.explanation)) }
            } } }
        }
    }
}

fn block(index: usize, content: &Block) -> Markup {
    html! {
        @match content {
            Block::Title(text) => h2 id={ "part-" (index) } { (prose(text)) },
            Block::Heading(text) => h3 { (prose(text)) },
            Block::Paragraph(text) => p { (prose(text)) },
            Block::Findings(list) => (findings(list)),
            Block::Folded { title, blocks } => details.part {
                summary { (prose(title)) }
                @for item in blocks { (block(index, item)) "\n" }
            },
            Block::Chart(content) => (chart(content)),
            Block::Table(content) => (table(content)),
            Block::Figure(content) => (figure(content)),
            Block::Exhibits(exhibits) => div.exhibits { @for item in exhibits { (exhibit(item)) } },
        }
    }
}

/// Whether this is the start of a page that prunelab wrote.
pub fn is_ours(page: &str) -> bool {
    page.contains(&format!("content=\"{POLICY}\"><link rel=\"icon\" href=\"data:,\">"))
}

pub fn render(title: &str, subtitle: &str, blocks: &[Block]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    p { (prose(subtitle)) }
                    nav { @for (index, block) in blocks.iter().enumerate() {
                        @if let Block::Title(text) = block { a href={ "#part-" (index) } { (prose(text)) } }
                    } }
                }
                main { @for (index, item) in blocks.iter().enumerate() { (block(index, item)) "\n" } }
            }
        }
    };
    page.into_string()
}
