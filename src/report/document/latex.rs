//! Blocks as LaTeX, to be read with `\input` into a document that loads `booktabs`.

use super::table::Table;
use super::{Block, Finding};
use crate::report::prose::spans;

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
    let span = |(piece, is_code)| match is_code {
        true => format!("\\texttt{{{}}}", escaped(piece)),
        false => escaped(piece),
    };
    spans(text).map(span).collect()
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let (header, rows) = table.lines();
    let alignment: String =
        header.iter().map(|(_, is_text)| if *is_text { 'l' } else { 'r' }).collect();
    let body = rows.iter().map(|row| line(row.iter().map(|cell| prose(cell)).collect()));
    format!(
        "\\begin{{table}}[htbp]\n\\centering\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\n\
         \\caption{{{}}}\n\\begin{{tabular}}{{{alignment}}}\n\
         \\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n\\end{{table}}\n",
        prose(&table.caption),
        line(header.iter().map(|(title, _)| prose(title)).collect()),
        body.collect::<String>()
    )
}

pub fn render(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Title(text) => Some(format!("\\subsection*{{{}}}\n", prose(text))),
        Block::Heading(text) => Some(format!("\\subsubsection*{{{}}}\n", prose(text))),
        Block::Paragraph(text) => Some(prose(text) + "\n"),
        Block::Findings(findings) => {
            let item = |one: &Finding| format!("\\item[{}:] {}\n", one.label, prose(&one.text));
            let items: String = findings.iter().map(item).collect();
            Some(format!("\\begin{{description}}\n{items}\\end{{description}}\n"))
        }
        Block::Table(own) => Some(table(own)),
        Block::Figure(_) | Block::Exhibits(_) => None,
    };
    let body = blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n");
    format!("% For \\input into a document that has \\usepackage{{booktabs}}.\n\n{body}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::prose::code;

    #[test]
    fn names_stay_text() {
        assert_eq!(
            prose(&format!("≥2× 5% {}", code("\\input{a_b}"))),
            "$\\geq$2$\\times$ 5\\% \\texttt{\\textbackslash{}input\\{a\\_b\\}}"
        );
    }
}
