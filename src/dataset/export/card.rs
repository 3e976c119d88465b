//! Writes the dataset card, the `README.md` that describes an export. It is in Hugging Face's
//! format: YAML that tells the `datasets` library how to load the files, followed by Markdown.

use indexmap::IndexSet;
use serde_json::json;

use super::contents::{Export, Format, PROMPT, WHOLE};
use super::typed::{ColumnType, TypedCell, TypedColumn};
use super::{first_moves, rebuilding};
use crate::domain::recipe::Origin;
use crate::domain::{Domain, Instance};
use crate::input::cell::guard;
use crate::records::variant;
use crate::wording::counted;

pub const FILE: &str = "README.md";
/// This phrase tells a card that prunelab wrote from any other README.
pub const MARK: &str = "Exported by prunelab";

const GUARD_NOTE: &str = "\nSo that no spreadsheet runs it as a formula, text that starts with `=`, \
    `+`, `-` or `@` has an apostrophe before it. prunelab takes that off again, but `datasets` and \
    pandas do not: the id `-a` loads as `'-a`. An export with `--format parquet` has no such guard.\n";

/// The text of the card. `checksums` has the SHA-256 of each part's file, and is empty for the
/// judge format.
pub fn text(export: &Export, checksums: &[String]) -> String {
    let mut puzzles = Instance::puzzles(export.request.registry, &export.instances);
    let variants = variants(&puzzles);
    puzzles.dedup_by_key(|puzzle| puzzle.name);
    let names: Vec<_> = puzzles.iter().map(|puzzle| puzzle.description.title).collect();
    let title = names.join(" and ");
    let columns = &export.columns();
    let contents = match export.request.format {
        Format::Judge => files(export, &puzzles),
        Format::Csv => column_table(export, columns, &puzzles) + GUARD_NOTE,
        _ => column_table(export, columns, &puzzles),
    };
    let sections = [
        front_matter(export, columns, checksums, &title, &puzzles),
        format!(
            "# {title}\n\n{} with their solution depths. {MARK} {}.\n",
            counted(export.instances.len(), "instance"),
            env!("CARGO_PKG_VERSION")
        ),
        variants + &contents,
        counts(export, &puzzles),
        leaks(export),
        rebuilding::section(export, &export.origin),
        bias(export, &export.origin),
    ];
    sections.join("\n")
}

/// The column's type, as the YAML declares it to `datasets`.
fn hub_type(export: &Export, column: &TypedColumn) -> &'static str {
    let is_csv = export.request.format == Format::Csv;
    let has_nulls =
        || (0..export.parts().1).any(|row| matches!((column.cell)(row), TypedCell::Null));
    match column.kind {
        ColumnType::Words if !is_csv => "sequence: string",
        ColumnType::Text | ColumnType::Words => "dtype: string",
        // `datasets` cannot read an empty cell of a CSV file as an integer.
        ColumnType::Integer if !(is_csv && has_nulls()) => "dtype: int64",
        ColumnType::Integer | ColumnType::Real => "dtype: float64",
    }
}

/// The YAML header. Names that come from users are written as JSON strings, which are valid YAML
/// whatever they contain.
fn front_matter(
    export: &Export,
    columns: &[TypedColumn],
    checksums: &[String],
    title: &str,
    puzzles: &[&Domain],
) -> String {
    let sizes = ["n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M"];
    let size = sizes[(export.parts().1.max(1).ilog10() as usize).clamp(2, 7) - 2];
    let mut yaml = format!("---\npretty_name: {}\nsize_categories:\n- {size}\n", json!(title));
    yaml += "tags:\n- prunelab\n- puzzle\n- search\n";
    for Domain { name, variant, .. } in puzzles {
        // YAML would read a file's stem such as `233` as a number.
        let tag =
            if variant.definition.is_some() { json!(name).to_string() } else { name.to_string() };
        yaml += &format!("- {tag}\n");
    }
    if export.request.format == Format::Judge {
        return yaml + "viewer: false\n---\n";
    }
    // `datasets` finds a column of a CSV file by the name in its header, which includes any
    // apostrophe that guards against formulas.
    let name = |column: &TypedColumn| match export.request.format {
        Format::Csv => json!(guard(column.name)),
        _ => json!(column.name),
    };
    let features = |indent: &str| -> String {
        let feature = |column: &TypedColumn| {
            format!("{indent}- name: {}\n{indent}  {}\n", name(column), hub_type(export, column))
        };
        format!("{indent}features:\n{}", columns.iter().map(feature).collect::<String>())
    };
    // `datasets` caches a folder under a hash of only `configs` and `dataset_info`. With the
    // checksums in there, it notices when the files change.
    yaml += "configs:\n- config_name: default\n  description: |\n";
    for (part, checksum) in export.parts().0.iter().zip(checksums) {
        yaml += &format!("    SHA256 ({}) = {checksum}\n", export.file_of(part));
    }
    yaml += "  data_files:\n";
    // `datasets` refuses a split without rows.
    for part in export.parts().0.iter().filter(|part| !part.rows.is_empty()) {
        let split = if part.name == WHOLE { "train" } else { part.name };
        yaml += &format!("  - split: {split}\n    path: {}\n", export.file_of(part));
    }
    if export.request.format == Format::Csv {
        // Otherwise an id such as `007` comes back as a number, and an empty solution as missing.
        yaml += &features("  ");
        yaml += "  float_precision: round_trip\n  keep_default_na: false\n  na_values:\n";
        for column in columns
            .iter()
            .filter(|column| matches!(column.kind, ColumnType::Integer | ColumnType::Real))
        {
            yaml += &format!("    {}: ['']\n", name(column));
        }
    }
    yaml + "dataset_info:\n" + &features("  ") + "---\n"
}

/// Makes a user's text safe in Markdown: a plain name is set as code, and in any other every symbol
/// becomes a character reference.
fn escaped(text: &str) -> String {
    let is_plain = |symbol: char| symbol.is_alphanumeric() || symbol == ' ';
    let escape = |c: char| if is_plain(c) { c.to_string() } else { format!("&#{};", u32::from(c)) };
    if text.chars().all(|symbol| is_plain(symbol) || "_-".contains(symbol)) {
        format!("`{text}`")
    } else {
        text.chars().map(escape).collect()
    }
}

fn markdown_table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let rows: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(header.len()))
}

fn meaning(export: &Export, column: &str) -> &'static str {
    let is_step = export.steps.is_some();
    match column {
        "id" => "Names one instance of the dataset.",
        "puzzle" => "Which puzzle it is.",
        "metric" => "What counts as one move, where the puzzle leaves a choice.",
        variant::COLUMN => "The puzzle's definition, the moves that may be played, and the target.",
        "state" => "The position.",
        "limit" => "The most moves allowed. Missing: any number.",
        "depth" => "The moves in `solution`. Missing if there is none.",
        "label" => {
            "`exact`: search has shown that no solution is shorter. `upper-bound`: one may be. \
             `unsolvable`: none exists within `limit`, though a longer one may. Empty: nothing is proven."
        }
        "solution" => "One solution, its moves separated by spaces.",
        first_moves::COLUMN => {
            "Every move that starts a shortest solution. Known for `exact` rows only."
        }
        "step" if is_step => "The moves of the instance's solution that lead here, from 0.",
        "distance" if is_step => {
            "The moves in a shortest solution from here. Missing if not proven."
        }
        "move" if is_step => "The next move of the solution. Empty at its end.",
        PROMPT if export.request.has_prompts => {
            "The rules, the position and the form of the answer, for a language model."
        }
        _ => "Kept from the dataset.",
    }
}

fn column_table(export: &Export, columns: &[TypedColumn], puzzles: &[&Domain]) -> String {
    let row = |column: &TypedColumn| {
        let kind = match column.kind {
            ColumnType::Text => "text",
            ColumnType::Integer => "integer",
            ColumnType::Real => "number",
            ColumnType::Words => "list of moves",
        };
        vec![escaped(column.name), kind.to_owned(), meaning(export, column.name).to_owned()]
    };
    let table = markdown_table(&["column", "type", "meaning"], columns.iter().map(row).collect());
    let notation =
        IndexSet::<_>::from_iter(puzzles.iter().map(|puzzle| puzzle.description.notation));
    format!("## Columns\n\n{table}\n{}\n", Vec::from_iter(notation).join("\n\n"))
}

/// The section that says which variants the rows are of. It is empty if there are none.
fn variants(puzzles: &[&Domain]) -> String {
    let mut text = String::new();
    for Domain { name, metric, variant, .. } in puzzles {
        let mut words = variant.stored().arguments(name);
        words.extend(metric.iter().flat_map(|&metric| ["--metric".into(), metric.into()]));
        if !variant.is_plain() {
            let words = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
            text += &format!("    {words}\n");
        }
    }
    if text.is_empty() {
        return text;
    }
    format!(
        "## Puzzles\n\nThe depths and solutions hold for these definitions, moves and targets, \
         given as the arguments that prunelab takes for PUZZLE. Each definition is a file in this \
         folder.\n\n{text}\n"
    )
}

fn files(export: &Export, puzzles: &[&Domain]) -> String {
    let limit = export.request.limit.map(|limit| format!(" --limit {limit}")).unwrap_or_default();
    let formats = Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.contest.summary())).join(" ");
    format!(
        "## Files\n\nEach instance has an input, `NAME.in`, and its answer, `NAME.ans`, named after \
         its id. {formats} The answer is the first in move order, as `{} solve PUZZLE \
         NAME.in{limit}` prints it.\n",
        export.request.registry.program()
    )
}

fn counts(export: &Export, puzzles: &[&Domain]) -> String {
    let (header, rows) = export.count_table();
    let mut symmetries =
        Vec::from_iter(puzzles.iter().filter_map(|puzzle| puzzle.description.symmetry));
    symmetries.dedup();
    let class = if symmetries.is_empty() {
        "one position".to_owned()
    } else {
        format!("a position with all its symmetric images: {}", symmetries.join(", or "))
    };
    let mut text =
        format!("## Counts by depth\n\n{}\nA class is {class}.\n", markdown_table(&header, rows));
    if let Some(shares) = &export.request.shares {
        text += &format!(
            "\nEach depth is split {shares} by whole classes, so no class occurs in two splits.\n"
        );
        text.extend(export.division.gaps().iter().map(|gap| format!("\n- {gap}.\n")));
    }
    text
}

fn leaks(export: &Export) -> String {
    let measured = export.leaks.as_ref().map(|leaks| {
        let (header, rows) = leaks.table(export.plain_leaks.as_ref());
        format!(
            "The held-out rows that are, under symmetry, a training position, the inverse of one, or \
             on the `solution` of one:\n\n{}",
            markdown_table(&header, rows).trim_end()
        )
    });
    let measured = measured.unwrap_or("No rows are held out from train, so none can leak.".into());
    let mut paragraphs = vec![measured];
    paragraphs.extend(export.remarks());
    if !export.request.has_opaque_ids && !export.origin.recipes.is_empty() {
        let ids = "The ids and the order of the rows tell the depth. `--opaque-ids` hides both.";
        paragraphs.push(ids.into());
    }
    format!("## Leaks\n\n{}\n", paragraphs.join("\n\n"))
}

/// The section on how the instances were sampled.
fn bias(export: &Export, origin: &Origin) -> String {
    let mut paragraphs = IndexSet::new();
    if origin.recipes.is_empty() {
        paragraphs.insert(
            "Nothing names a generator. These instances have the bias of their source, which \
             prunelab does not know.",
        );
    } else if !origin.is_unchanged {
        paragraphs.insert(
            "Generated rows were selected, changed or mixed with others, which adds a bias that \
             prunelab does not know. That of the generator follows.",
        );
    }
    for recipe in &origin.recipes {
        let puzzle = export.request.registry.puzzle_of(recipe);
        paragraphs.extend(puzzle.iter().flat_map(|puzzle| puzzle.generators.biases(recipe)));
    }
    if origin.recipes.iter().any(|recipe| recipe.hardest_of.is_some()) {
        paragraphs.insert(
            "`--hardest-of` kept the instances that cost one search the most nodes. They need not \
             be hard for another solver.",
        );
    }
    format!("## Bias\n\n{}\n", Vec::from_iter(paragraphs).join("\n\n"))
}
