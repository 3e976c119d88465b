//! Renders a report as LaTeX, to be included with `\input` in a document that loads `booktabs`.

use std::ops::Range;

use super::block::{Block, Finding};
use super::table::{ProseColumn, ReportTable};
use crate::report::prose::{MARK, code, plain, spans};

/// One column of a two-column paper is at least 229 points wide. In `\scriptsize`, a character
/// takes about 4.2 points, and the gap between two columns as much as one and a half.
const LINE_CHARACTERS: f64 = 53.0;
const GAP: f64 = 1.5;
/// Cells of the first column are wrapped at this many characters.
const LONGEST_FIRST_CELL: usize = 20;
/// Cells of the other columns are wrapped at this many characters.
const LONGEST_CELL: usize = 30;
/// A table shows no more rows than would fill a page if each took one line.
const MOST_ROWS: usize = 48;
/// The lines of text that fit on a page, apart from a table's caption and titles.
const LINES_PER_PAGE: usize = 52;

fn escaped(text: &str) -> String {
    let mut output = String::new();
    for symbol in text.chars() {
        let command = match symbol {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => &format!("\\{symbol}"),
            // After `\\` or `\item`, these would start an argument.
            '[' | ']' | '*' => &format!("{{{symbol}}}"),
            '\\' => "\\textbackslash{}",
            '^' => "\\textasciicircum{}",
            '~' => "\\textasciitilde{}",
            '<' => "\\textless{}",
            '>' => "\\textgreater{}",
            '|' => "\\textbar{}",
            '≥' => "$\\geq$",
            '≤' => "$\\leq$",
            '≈' => "$\\approx$",
            '×' => "$\\times$",
            '±' => "$\\pm$",
            'µ' => "$\\mu$",
            '–' => "--",
            '…' => "\\dots{}",
            _ => &symbol.to_string(),
        };
        output += command;
    }
    output
}

fn prose(text: &str) -> String {
    let mut output = String::new();
    for (piece, is_code) in spans(text) {
        if is_code {
            // The names of rule sets can be long, so a line may break after each sign.
            let parts: Vec<_> = piece.split_inclusive(['+', '-', '@']).map(escaped).collect();
            output += &format!("\\texttt{{{}}}", parts.join("\\allowbreak{}"));
        } else {
            output += &escaped(piece);
        }
    }
    output
}

/// Wraps prose into lines of at most `width` characters. If it starts as code, every line is code.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in plain(text).split_inclusive([' ', '+', '-', '@']) {
        let characters: Vec<char> = word.chars().collect();
        for piece in characters.chunks(width).map(String::from_iter) {
            if line.chars().count() + piece.trim_end().chars().count() > width {
                lines.push(std::mem::take(&mut line));
            }
            line += &piece;
        }
    }
    lines.push(line);
    let is_code = text.starts_with(MARK);
    lines
        .iter()
        .map(|line| if is_code { code(line.trim()) } else { line.trim().to_owned() })
        .collect()
}

/// Renders a cell. Several lines become a nested table, which `position` aligns with its row: `t`
/// by its top line, `b` by its bottom line.
fn cell(lines: &[String], alignment: char, position: char) -> String {
    if let [only] = lines {
        return prose(only);
    }
    let lines: Vec<String> = lines.iter().map(|line| prose(line)).collect();
    format!(
        "\\begin{{tabular}}[{position}]{{@{{}}{alignment}@{{}}}}{}\\end{{tabular}}",
        lines.join("\\\\")
    )
}

struct LatexColumn {
    alignment: char,
    /// The rendered title, followed by the rendered cell of each row.
    cells: Vec<String>,
    /// The number of lines in the cell of each row.
    heights: Vec<usize>,
    /// The width in characters, including the gap to the next column.
    width: f64,
}

impl LatexColumn {
    fn new(column: &ProseColumn, longest_cell: usize) -> Self {
        let cells: Vec<Vec<String>> =
            column.cells.iter().map(|text| wrapped(text, longest_cell)).collect();
        // The title is wrapped to the width of the cells, but if possible not within a word.
        let longest_word =
            column.title.split(' ').map(|word| word.chars().count()).max().unwrap_or(0);
        let mut width = longest_word.clamp(1, LONGEST_FIRST_CELL);
        for line in cells.iter().flatten() {
            width = width.max(plain(line).chars().count());
        }
        let alignment = if column.is_text { 'l' } else { 'r' };
        let mut rendered = vec![cell(&wrapped(&column.title, width), alignment, 'b')];
        for lines in &cells {
            rendered.push(cell(lines, alignment, 't'));
        }
        let heights = cells.iter().map(Vec::len).collect();
        Self { alignment, cells: rendered, heights, width: width as f64 + GAP }
    }
}

/// Splits the columns into parts that each fit the line. Every part starts with the first column.
fn split_to_fit(columns: &[LatexColumn]) -> Vec<Vec<&LatexColumn>> {
    let mut parts = Vec::<Vec<&LatexColumn>>::new();
    for column in columns.iter().skip(1) {
        let has_room = |part: &[&LatexColumn]| {
            let used: f64 = part.iter().map(|column| column.width).sum();
            used + column.width - GAP <= LINE_CHARACTERS
        };
        match parts.last_mut() {
            Some(part) if has_room(part) => part.push(column),
            _ => parts.push(vec![&columns[0], column]),
        }
    }
    parts
}

/// Splits the first `rows` rows into ranges that each fit on a page. There is always at least one.
fn split_into_pages(parts: &[Vec<&LatexColumn>], rows: usize) -> Vec<Range<usize>> {
    let mut pages = Vec::new();
    let mut first = 0;
    let mut lines = 0;
    for row in 0..rows {
        let mut height = 0;
        for part in parts {
            height += part.iter().map(|column| column.heights[row]).max().unwrap_or(0);
        }
        if row > first && lines + height > LINES_PER_PAGE {
            pages.push(first..row);
            first = row;
            lines = 0;
        }
        lines += height;
    }
    pages.push(first..rows);
    pages
}

fn tabular(columns: &[&LatexColumn], rows: &Range<usize>) -> String {
    let line = |row: usize| {
        Vec::from_iter(columns.iter().map(|column| &*column.cells[row])).join(" & ") + " \\\\\n"
    };
    format!(
        "\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
        String::from_iter(columns.iter().map(|column| column.alignment)),
        line(0),
        String::from_iter(rows.clone().map(|row| line(row + 1)))
    )
}

/// A float for one column of a two-column paper. Columns that do not fit go into further parts
/// below, each of which repeats the first. Rows that do not fit the page go into further floats.
pub fn table(table: &ReportTable, label: &str) -> String {
    let shown =
        table.rows.len().min(if table.lead == 0 { MOST_ROWS } else { table.lead.min(MOST_ROWS) });
    let brief = ReportTable { lead: shown, ..table.clone() }.brief();
    let mut columns = Vec::new();
    for column in brief.text_columns(true) {
        let longest_cell = if columns.is_empty() { LONGEST_FIRST_CELL } else { LONGEST_CELL };
        columns.push(LatexColumn::new(&column, longest_cell));
    }
    let parts = split_to_fit(&columns);
    let shown = shown.min(MOST_ROWS / parts.len().max(1));
    let rest = if shown < table.rows.len() {
        format!(" The first {shown} of {} rows.", table.rows.len())
    } else {
        String::new()
    };
    let mut floats = String::new();
    for rows in split_into_pages(&parts, shown) {
        let caption = if rows.start == 0 {
            format!("\\caption{{{}{rest}}}\n\\label{{tab:{label}}}", prose(&table.caption))
        } else {
            format!("Table~\\ref{{tab:{label}}}, continued.\\par\\medskip")
        };
        let tabulars = Vec::from_iter(parts.iter().map(|part| tabular(part, &rows)));
        floats += &format!(
            "\\begin{{table}}[tbp]\n\\centering\\sloppy\n{caption}\n\
             \\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\n{}\\end{{table}}\n",
            tabulars.join("\\par\\medskip\n")
        );
    }
    floats
}

pub fn render(blocks: &[Block]) -> String {
    let block = |(index, block): (usize, &Block)| match block {
        Block::Title(text) => Some(format!("\\subsection*{{{}}}\n", prose(text))),
        Block::Heading(text) => Some(format!("\\subsubsection*{{{}}}\n", prose(text))),
        Block::Paragraph(text) => Some(prose(text) + "\n"),
        Block::Findings(findings) => {
            let item = |finding: &Finding| {
                format!("\\item[{}:] {}\n", finding.label, prose(&finding.text))
            };
            let items: String = findings.iter().map(item).collect();
            Some(format!("\\begin{{description}}\n{items}\\end{{description}}\n"))
        }
        Block::Chart(chart) => Some(table(&chart.to_table(), &format!("summary-{index}"))),
        Block::Table(content) => Some(table(content, &format!("summary-{}", content.name))),
        Block::Folded { .. } | Block::Figure(_) | Block::Exhibits(_) => None,
    };
    let body = blocks.iter().enumerate().filter_map(block).collect::<Vec<_>>().join("\n");
    format!(
        "% For \\input into a document that has \\usepackage{{booktabs}}.\n\n{{\\raggedright\n{body}\\par}}\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::prose::code;

    #[test]
    fn rows_of_many_lines_continue_on_further_pages() {
        let column = |height| LatexColumn {
            alignment: 'l',
            cells: Vec::new(),
            heights: vec![height; 12],
            width: 1.0,
        };
        let [short, tall] = [1, 10].map(column);
        assert_eq!(split_into_pages(&[vec![&short, &tall]], 12), [0..5, 5..10, 10..12]);
        assert_eq!(split_into_pages(&[vec![&short], vec![&tall]], 8), [0..4, 4..8]);
    }

    #[test]
    fn names_cannot_inject_latex() {
        assert_eq!(
            prose(&format!("≥2× 5% {}", code("\\input{a_b}"))),
            "$\\geq$2$\\times$ 5\\% \\texttt{\\textbackslash{}input\\{a\\_b\\}}"
        );
    }
}
