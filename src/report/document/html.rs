//! Blocks as one page that runs no script and asks for no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::block::{Answer, Block, Exhibit, Finding};
use super::table::{Cell, Field, Table};
use crate::records::run_files::{PLOTS, TABLES};
use crate::report::numbers::{range, three_digits};
use crate::report::plot::{self, Figure};
use crate::report::prose::{code, spans};

/// Rows past this many are only in the table's CSV file.
const MOST_ROWS: usize = 80;
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

fn prose(text: &str) -> Markup {
    html! { @for (piece, is_code) in spans(text) { @if is_code { code { (piece) } } @else { (piece) } } }
}

fn cell(cell: &Cell) -> Markup {
    let tint = match cell {
        Cell::Heat(Some(ratio)) if !ratio.is_too_quick => {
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
            @if let Cell::Ratio(Some(ratio)) | Cell::Nodes(ratio) = cell && !ratio.is_too_quick {
                small {
                    (range(ratio).unwrap_or_default())
                    @if let Some(total) = ratio.total { " " span { "Σ" (three_digits(total)) } }
                }
            }
        }
    }
}

fn grid(table: &Table, rows: &[Vec<Field>]) -> Markup {
    let columns = table.columns();
    html! {
        div.scroll tabindex="0" { table {
            thead {
                @if columns.iter().any(|(_, field)| !field.group.is_empty()) {
                    tr.groups { @for alike in columns.chunk_by(|a, b| a.1.group == b.1.group) {
                        th colspan=(alike.len()) { @if !alike[0].1.group.is_empty() { span { (alike[0].1.group) } } }
                    } }
                }
                tr { @for (_, field) in &columns { th.text[field.cell.is_text()] { (field.title) } } }
            }
            tbody { @for row in rows { tr { @for (place, _) in &columns { (cell(&row[*place].cell)) } } } }
        } }
    }
}

fn table(table: &Table) -> Markup {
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
        div.warning[finding.is_warning] { dt { (finding.label) } dd { (prose(&finding.text)) } }
    } } } }
}

fn answer(answer: &Answer) -> Markup {
    html! {
        section {
            h2 { (prose(&answer.title)) }
            (findings(&answer.warnings))
            div.body {
                @if let Some(picture) = &answer.picture { (figure(picture)) }
                (findings(&answer.sentences))
            }
        }
    }
}

fn block(place: usize, block: &Block) -> Markup {
    html! {
        @match block {
            Block::Title(text) => h2 id={ "part-" (place) } { (prose(text)) },
            Block::Heading(text) => h3 { (prose(text)) },
            Block::Paragraph(text) => p { (prose(text)) },
            Block::Findings(own) => (findings(own)),
            Block::Answers(answers) => div.answers { @for own in answers { (answer(own)) } },
            Block::Chart(..) => {},
            Block::Table(own) => (table(own)),
            Block::Figure(own) => (figure(own)),
            Block::Exhibits(exhibits) => div.exhibits { @for own in exhibits { (exhibit(own)) } },
        }
    }
}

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
                    nav { @for (place, block) in blocks.iter().enumerate() {
                        @if let Block::Title(text) = block { a href={ "#part-" (place) } { (prose(text)) } }
                    } }
                }
                main { @for (place, own) in blocks.iter().enumerate() { (block(place, own)) "\n" } }
            }
        }
    };
    page.into_string()
}
