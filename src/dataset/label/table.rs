//! A table, as CSV or JSON Lines: one column holds the puzzles, and the others are kept.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::input::{Input, Item, Options, parse_entry};
use crate::format::dataset::COLUMNS;
use crate::format::extras::Extras;
use crate::format::json_lines::JsonLines;
use crate::format::sheet::{Sheet, whole_number};
use crate::format::spelling::unknown_name;
use crate::puzzles::Replay;

/// The columns that hold the puzzles unless the user names one. The first that exists is taken.
pub const SOURCES: [&str; 5] = ["state", "scramble", "scrambles", "facelets", "board"];

pub fn no_column(file: &str) -> String {
    format!("{file} has no column `state` or `scramble`; name the one to read with --column")
}

/// Where the columns that mean something stand.
struct Layout {
    source_name: String,
    source: usize,
    id: Option<usize>,
    puzzle: Option<usize>,
    metric: Option<usize>,
    limit: Option<usize>,
    scramble: Option<usize>,
    solution: Option<usize>,
}

impl Layout {
    fn new(file: &str, titles: &[String], options: &Options) -> Result<(Self, Extras)> {
        let place = |name: &str| {
            titles.iter().position(|title| title.to_lowercase() == name.trim().to_lowercase())
        };
        let source = match options.column {
            Some(name) => place(name).with_context(|| {
                let known = titles.iter().map(String::as_str);
                format!("{file}: {}", unknown_name("column", name, known))
            })?,
            None => SOURCES.into_iter().find_map(place).with_context(|| no_column(file))?,
        };
        let other = |name: &str| place(name).filter(|&place| place != source);
        // Labeling a dataset again replaces its labels. Other files keep theirs, renamed.
        let is_dataset = COLUMNS.into_iter().all(|name| place(name).is_some());
        let keep = |title: &str| match title.to_lowercase().as_str() {
            "id" | "puzzle" | "metric" | "limit" => false,
            "state" => !is_dataset && other("state").is_some(),
            "depth" | "label" | "solution" => !is_dataset,
            _ => true,
        };
        let layout = Self {
            source_name: titles[source].clone(),
            source,
            id: other("id"),
            puzzle: other("puzzle"),
            metric: other("metric"),
            limit: other("limit"),
            scramble: other("scramble").filter(|_| options.column.is_none()),
            solution: other("solution"),
        };
        Ok((layout, Extras::new(titles, keep)))
    }

    fn push<'a>(
        &self,
        cell: impl Fn(usize) -> &'a str,
        line: u64,
        options: &Options,
        input: &mut Input,
    ) -> Result<()> {
        let optional = |place: Option<usize>| place.map_or("", &cell);
        let (name, text, scramble) = match (cell(self.source), optional(self.scramble)) {
            ("", "") => bail!("the column `{}` is empty", self.source_name),
            ("", scramble) => ("scramble", scramble, ""),
            (text, scramble) => (self.source_name.as_str(), text, scramble),
        };
        let text = &*joined(text);
        let puzzle = options.puzzle_of(text, optional(self.puzzle), optional(self.metric))?;
        let mut entry = parse_entry(puzzle, text).with_context(|| format!("in `{name}`"))?;
        if !scramble.is_empty() {
            let advice = "choose one of the two columns with --column";
            let scrambled = (puzzle.parse_entry(&joined(scramble)))
                .map_err(|cause| anyhow::anyhow!("in `scramble`: {cause:#}; {advice}"))?;
            ensure!(
                scrambled.state == entry.state,
                "the scramble does not make the state; {advice}"
            );
            entry = scrambled;
        }
        // A solution is only a head start, so one that fails is no fault.
        let solution = (puzzle.parse_moves(&joined(optional(self.solution))).ok())
            .filter(|moves| puzzle.replay(&entry.state, moves) == Replay::Solved)
            .unwrap_or_default();
        let (id, limit) = (optional(self.id), whole_number(optional(self.limit), "limit")?);
        let text = if input.extras.has(name) { "" } else { text };
        input.push(Item { id, puzzle, text, entry, limit, solution, line }, options)?;
        input.extras.push_row(cell);
        Ok(())
    }
}

/// A JSON list of moves or stickers as their text. No commutator is valid JSON.
fn joined(text: &str) -> Cow<'_, str> {
    let word = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match text.starts_with('[').then(|| serde_json::from_str::<Vec<Value>>(text)) {
        Some(Ok(values)) => values.into_iter().map(word).collect::<Vec<_>>().join(" ").into(),
        _ => text.into(),
    }
}

pub fn read_sheet(
    name: &str,
    mut sheet: Sheet,
    options: &Options,
    input: &mut Input,
) -> Result<()> {
    let layout;
    (layout, input.extras) = Layout::new(name, sheet.titles(), options)?;
    while sheet.advance()? {
        let pushed = layout.push(|place| sheet.cell(place), sheet.line(), options, input);
        pushed.map_err(|cause| sheet.fault(cause))?;
    }
    input.extras = std::mem::take(&mut input.extras).finish();
    Ok(())
}

pub fn read_json_lines(name: &str, text: &str, options: &Options, input: &mut Input) -> Result<()> {
    let layout;
    let table = JsonLines::new(name, text)?;
    (layout, input.extras) = Layout::new(name, &table.titles, options)?;
    table.read(|cells, line| {
        layout.push(
            |place| cells[place].as_deref().unwrap_or_default().trim(),
            line,
            options,
            input,
        )
    })?;
    input.extras = std::mem::take(&mut input.extras).finish();
    Ok(())
}
