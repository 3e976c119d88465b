//! Reads puzzles from a table. One column holds them, and the other columns are copied to the
//! output.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};

use super::cell::puzzles_in;
use super::events::{EventColumns, event_of};
use super::input::{Input, InputItem, Options, check_count, refuse_blank};
use crate::dataset::generate::MAX_INSTANCES;
use crate::domain::notation::{Entry, Event};
use crate::domain::{Domain, Replay};
use crate::input::json::{self, joined};
use crate::input::rows::{Wanted, column_index};
use crate::input::sheet::{Sheet, whole_number};
use crate::input::text::Source;
use crate::input::{csv, parquet};
use crate::progress::warn;
use crate::records::dataset::{COLUMNS, Claim};
use crate::records::extras::Extras;
use crate::records::variant;
use crate::wording::{counted, quoted, unknown_name};

/// The columns that hold the puzzles unless the user names one. The first that exists is taken.
const SOURCES: [&str; 5] = ["state", "scramble", "scrambles", "facelets", "board"];
/// If a row holds several puzzles, each gets a copy of the row's other cells. A cell larger than
/// this goes only to the first, or the output could grow with the square of the input.
const MOST_COPIED_BYTES: usize = 1000;

const MOST_NAMED_EVENTS: usize = 20;

const NO_COLUMN: &str = "has no column `state` or `scramble`";
const NAME_ADVICE: &str = "name the one to read with --column";
pub const CSV_ADVICE: &str =
    "name the column of the puzzles with --column, or give its number if there is no header";

/// The column of a CSV file that holds the puzzles, if the user or the header names one.
pub fn csv_column<'a>(source: &Source, options: &Options<'a>) -> Option<&'a str> {
    options.column.or_else(|| SOURCES.into_iter().find(|name| csv::has_column(source, name)))
}

pub fn read_csv(source: Source, options: &Options, input: &mut Input) -> Result<()> {
    let column = csv_column(&source, options)
        .with_context(|| format!("{} {NO_COLUMN}; {CSV_ADVICE}", source.name))?;
    let is_data = |cells: &[&str]| count_puzzles(cells[0], options) > 0;
    let open = |source| csv::read_column(source, &Wanted { columns: &[column], is_data: &is_data });
    read(source, &open, CSV_ADVICE, options, input)
}

pub fn read_json(mut source: Source, options: &Options, input: &mut Input) -> Result<()> {
    if json::has_more_rows(source.text()?, MAX_INSTANCES as usize) {
        check_count(usize::MAX).context(source.name.clone())?;
    }
    let is_one_puzzle =
        |cell: &str| puzzles_in(options.registry, cell).is_ok_and(|puzzles| puzzles.len() == 1);
    let is_event = |name: &str| event_of(options.registry, name).is_some();
    let open = |source| json::read_column(source, options.column, &is_one_puzzle, &is_event);
    read(source, &open, json::COLUMN_ADVICE, options, input)
}

pub fn read_parquet(source: Source, options: &Options, input: &mut Input) -> Result<()> {
    read(source, &|source| parquet::read(source, &[]), NAME_ADVICE, options, input)
}

/// How many puzzles can be read from a cell.
fn count_puzzles(cell: &str, options: &Options) -> usize {
    let parse = |text: &str| parse_entry(options.puzzle_of(text, "")?, text);
    puzzles_in(options.registry, cell).iter().flatten().filter(|text| parse(text).is_ok()).count()
}

/// Reads the table twice: first to find out what its columns mean, and then for its puzzles.
/// `advice` explains how to use `--column` with this format.
fn read(
    mut source: Source,
    open: &dyn Fn(Source) -> Result<Sheet>,
    advice: &str,
    options: &Options,
    input: &mut Input,
) -> Result<()> {
    // The first reading also refuses too many rows, before any of them takes memory.
    let (layout, extras) =
        TableLayout::new(open(source.copy()?)?.without_warnings(), advice, options)?;
    input.extras = extras;
    let mut sheet = open(source)?;
    let mut foreign = BTreeMap::<String, usize>::new();
    while sheet.advance()? {
        let event = layout.events.foreign_event(&sheet, options);
        if let Some(event) = event.filter(|_| !layout.is_dataset_row(&sheet, options)) {
            *foreign.entry(event.to_lowercase()).or_default() += 1;
        } else if let Err(cause) = layout.push_row(&sheet, options, input) {
            let may_be_header = input.instances.is_empty() && layout.is_by_number;
            let hint = "; if this is a header, give --column the name instead of the number";
            return Err(sheet.fault(if may_be_header {
                anyhow!("{cause:#}{hint}")
            } else {
                cause
            }));
        }
    }
    if !foreign.is_empty() {
        let rows = counted(foreign.values().sum::<usize>(), "row");
        let events =
            foreign.keys().take(MOST_NAMED_EVENTS).map(|event| event.escape_debug().to_string());
        warn(format_args!(
            "{}: left out {rows} of other events: {}. If those are no events, add --event-column none",
            sheet.name(),
            Vec::from_iter(events).join(", ")
        ));
    }
    input.extras = std::mem::take(&mut input.extras).finish(&COLUMNS);
    Ok(())
}

fn parse_entry(puzzle: &Domain, text: &str) -> Result<Entry> {
    refuse_blank(puzzle.notation.parse_entry(text)?, text)
}

/// The indices of the columns that `label` understands.
struct TableLayout {
    /// The column that holds the puzzles.
    source: usize,
    /// Whether the user chose that column by its number, in a file without a header.
    is_by_number: bool,
    id: Option<usize>,
    puzzle: Option<usize>,
    metric: Option<usize>,
    variant: Option<usize>,
    limit: Option<usize>,
    scramble: Option<usize>,
    solution: Option<usize>,
    depth: Option<usize>,
    label: Option<usize>,
    events: EventColumns,
}

impl TableLayout {
    fn new(sheet: Sheet, advice: &str, options: &Options) -> Result<(Self, Extras)> {
        let file = sheet.name();
        let titles = sheet.titles();
        let unnamed = sheet.unnamed();
        let index_of = |name: &str| column_index(name, titles);
        let source = match options.column {
            Some(name) => index_of(name).with_context(|| {
                let unknown = unknown_name("column", name, titles.iter().map(String::as_str));
                format!("{file}: {unknown}")
            })?,
            None => (SOURCES.into_iter().find_map(index_of).or(unnamed))
                .with_context(|| format!("{file} {NO_COLUMN}; {advice}"))?,
        };
        let other = |name: &str| index_of(name).filter(|&index| index != source);
        // Labeling a dataset again replaces its labels. Other files keep theirs, renamed.
        let is_dataset = COLUMNS.into_iter().all(|name| index_of(name).is_some());
        let keep = |title: &str| match title.to_lowercase().as_str() {
            "id" | "puzzle" | "metric" | "limit" | variant::COLUMN => false,
            "state" => !is_dataset && other("state").is_some(),
            "depth" | "label" | "solution" => !is_dataset,
            _ => unnamed.is_none_or(|index| titles[index] != title),
        };
        let extras = Extras::new(titles, keep);
        let layout = Self {
            source,
            is_by_number: unnamed.is_some() && titles[source].parse::<usize>().is_ok(),
            id: other("id"),
            puzzle: other("puzzle"),
            metric: other("metric"),
            variant: other(variant::COLUMN),
            limit: other("limit"),
            scramble: other("scramble").filter(|_| options.column.is_none()),
            solution: other("solution"),
            depth: other("depth"),
            label: other("label"),
            events: EventColumns::find(sheet, source, options)?,
        };
        Ok((layout, extras))
    }

    /// Whether the row is a state of a puzzle that it names as a dataset does. Such a name may also be
    /// that of an event, as `skewb` is, but a timer's scrambles need not fit our definition.
    fn is_dataset_row(&self, sheet: &Sheet, options: &Options) -> bool {
        let cell = |index: Option<usize>| index.map_or("", |index| sheet.cell(index));
        !cell(self.variant).is_empty()
            || sheet.titles()[self.source].eq_ignore_ascii_case("state")
                && options.registry.find(cell(self.puzzle), "").is_ok()
    }

    /// Adds the puzzles of the sheet's current row to `input`.
    fn push_row(&self, sheet: &Sheet, options: &Options, input: &mut Input) -> Result<()> {
        let is_filled = |&index: &usize| !sheet.cell(index).is_empty();
        let name = |index: usize| quoted(&sheet.titles()[index]);
        // A row that has no state may still have a scramble.
        let source = Some(self.source).filter(is_filled).or(self.scramble.filter(is_filled));
        let source =
            source.with_context(|| format!("the column {} is empty", name(self.source)))?;
        let id = self.id.map_or("", |index| sheet.cell(index));
        let in_column = || format!("in {}", name(source));
        let items = puzzles_in(options.registry, sheet.cell(source)).with_context(in_column)?;
        let mut texts = Vec::new();
        for item in &items {
            texts.extend(options.pieces(item).with_context(in_column)?);
        }
        if let [text] = texts[..] {
            let cell = |index| sheet.cell(index);
            return self.push(CellPuzzle { sheet, source, id, text }, &cell, options, input);
        }
        for (text, number) in texts.into_iter().zip(1..) {
            let cell = |index| match sheet.cell(index) {
                _ if index == source => text,
                cell if number > 1 && cell.len() > MOST_COPIED_BYTES => "",
                cell => cell,
            };
            let id = &if id.is_empty() { String::new() } else { format!("{id}-{number}") };
            self.push(CellPuzzle { sheet, source, id, text }, &cell, options, input)
                .with_context(|| format!("item {number} of the list"))?;
        }
        Ok(())
    }

    /// Adds one puzzle to `input`. `cell` gives the text of its other columns, by index.
    fn push<'a>(
        &self,
        part: CellPuzzle,
        cell: &dyn Fn(usize) -> &'a str,
        options: &Options,
        input: &mut Input,
    ) -> Result<()> {
        let CellPuzzle { sheet, source, id, text } = part;
        let optional = |index: Option<usize>| index.map_or("", cell);
        let title = &sheet.titles()[source];
        let name = optional(self.puzzle);
        let by_event = options
            .registry
            .domains
            .iter()
            .find(|puzzle| puzzle.notation.event(name) == Some(Event::ThisPuzzle));
        let by_event = by_event.filter(|_| optional(self.variant).is_empty());
        let name = by_event.map_or(name, |puzzle| puzzle.name);
        let puzzle =
            options.puzzle_of_row(text, [name, optional(self.metric), optional(self.variant)])?;
        let mut entry =
            parse_entry(puzzle, text).with_context(|| format!("in {}", quoted(title)))?;
        let scramble = optional(self.scramble.filter(|&index| index != source));
        if !scramble.is_empty() {
            let advice = "choose one of the two columns with --column";
            let scrambled = (puzzle.notation.parse_entry(&joined(scramble)))
                .map_err(|cause| anyhow!("in `scramble`: {cause:#}; {advice}"))?;
            ensure!(
                scrambled.state == entry.state,
                "the scramble does not make the state; {advice}"
            );
            entry = scrambled;
        }
        // A given solution only shortens the search, so an invalid one is ignored.
        let solution = (puzzle.model.parse_moves(&joined(optional(self.solution))).ok())
            .filter(|moves| puzzle.model.replay(&entry.state, moves) == Replay::Solved)
            .unwrap_or_default();
        let limit = whole_number(optional(self.limit), "limit")?;
        let line = sheet.line();
        let is_named = options.puzzle.is_some()
            || !name.is_empty()
            || self.events.names_supported_event(sheet, options.registry);
        if !is_named && entry.scramble.is_some() {
            input.lookalikes.add(options.registry, puzzle, text);
        }
        // If the source column is copied to the output anyway, the scramble needs no second copy.
        let text = if input.extras.has(title) { "" } else { text };
        // A `depth` column from another program may hold anything, so a bad value is ignored.
        let claim = match whole_number(optional(self.depth), "depth").ok().flatten() {
            Some(depth) if optional(self.label) == Claim::UpperBound(depth).label() => {
                Claim::UpperBound(depth)
            }
            depth => Claim::Unlabeled(depth),
        };
        let is_labeled = matches!(optional(self.label), "exact" | "upper-bound" | "unsolvable");
        let item = InputItem { id, puzzle, claim, is_labeled, text, entry, limit, solution, line };
        input.push(item, options)?;
        input.extras.push_row(cell);
        Ok(())
    }
}

/// One of the puzzles in the column `source` of the sheet's current row.
struct CellPuzzle<'a> {
    sheet: &'a Sheet,
    source: usize,
    id: &'a str,
    text: &'a str,
}
