//! Finds the columns that name each row's event, such as `333` or `222` in the export of a
//! speedcubing timer or competition. Rows of other events can then be left out, and are not misread
//! as scrambles of a supported puzzle.

use anyhow::{Context, Result};

use super::input::{Options, check_count};
use crate::domain::Registry;
use crate::domain::notation::Event;
use crate::input::rows::column_index;
use crate::input::sheet::Sheet;
use crate::wording::unknown_name;

/// Columns with these names are always checked for events, though they may also hold other text,
/// such as the name of a competition.
const USUAL_NAMES: [&str; 5] = ["puzzle", "event", "eventId", "event_id", "event id"];
/// Columns with these names are not taken for events, since their numbers may happen to be one,
/// such as 222.
const NUMERIC_NAMES: [&str; 3] = ["id", "limit", "depth"];
/// The value of `--event-column` which says that no column holds events.
const NO_COLUMN: &str = "none";

pub fn event_of(registry: &Registry, name: &str) -> Option<Event> {
    registry.domains.iter().find_map(|puzzle| puzzle.notation.event(name))
}

struct EventColumn {
    /// The column's index, or `None` for the name that encloses the row in a JSON file: see
    /// [`Sheet::outer_name`].
    index: Option<usize>,
    /// Whether an unknown value here is assumed to be an event too, so that its row is left out.
    holds_only_events: bool,
}

fn cell(sheet: &Sheet, index: Option<usize>) -> &str {
    index.map_or_else(|| sheet.outer_name(), |index| sheet.cell(index))
}

pub struct EventColumns(Vec<EventColumn>);

impl EventColumns {
    /// Reads the whole sheet to find the event columns: the one that the user chose, or else those
    /// that have a usual name or in which at least half of the filled cells are events. `source` is
    /// the index of the column that holds the puzzles.
    pub fn find(mut sheet: Sheet, source: usize, options: &Options) -> Result<Self> {
        let titles = sheet.titles().to_vec();
        let is_among = |names: &[&str], index: usize| {
            names.iter().any(|name| column_index(name, &titles) == Some(index))
        };
        let candidates: Vec<Option<usize>> = match options.event_column {
            Some(NO_COLUMN) => Vec::new(),
            Some(name) => {
                let unknown = || unknown_name("column", name, titles.iter().map(String::as_str));
                let index = column_index(name, &titles).with_context(unknown);
                vec![Some(index.with_context(|| sheet.name().to_owned())?)]
            }
            None => (0..titles.len())
                .filter(|&index| index != source && !is_among(&NUMERIC_NAMES, index))
                .map(Some)
                .chain([None])
                .collect(),
        };
        // For each candidate column, count the cells that name an event and the other filled ones.
        // A row without an outer name counts among the others.
        let mut counts = vec![[0_usize; 2]; candidates.len()];
        let mut rows = 0;
        while sheet.advance()? {
            rows += 1;
            check_count(rows).map_err(|cause| sheet.fault(cause))?;
            for (&index, [events, others]) in candidates.iter().zip(&mut counts) {
                match cell(&sheet, index) {
                    "" => *others += usize::from(index.is_none()),
                    name if event_of(options.registry, name).is_some() => *events += 1,
                    _ => *others += 1,
                }
            }
        }
        let is_chosen = options.event_column.is_some();
        let mut columns = Vec::new();
        for (index, [events, others]) in candidates.into_iter().zip(counts) {
            let is_usual = index.is_some_and(|index| is_among(&USUAL_NAMES, index));
            let has_events = events > 0 && events >= others;
            if is_usual || is_chosen || has_events {
                columns.push(EventColumn { index, holds_only_events: is_chosen || !is_usual });
            }
        }
        Ok(Self(columns))
    }

    /// The event of the sheet's current row, if it is not one of the supported puzzles.
    pub fn foreign_event<'a>(&self, sheet: &'a Sheet, options: &Options) -> Option<&'a str> {
        let registry = options.registry;
        let chosen = options.puzzle.and_then(|_| options.candidates().next());
        self.0.iter().find_map(|column| {
            let name = cell(sheet, column.index);
            let is_foreign = match event_of(registry, name) {
                _ if chosen.is_some_and(|puzzle| puzzle.name.eq_ignore_ascii_case(name)) => false,
                Some(event) => event == Event::OtherPuzzle,
                None if !column.holds_only_events || name.is_empty() => false,
                None => registry.find(name, "").is_err(),
            };
            is_foreign.then_some(name)
        })
    }

    /// Whether the current row names the event of a supported puzzle.
    pub fn names_supported_event(&self, sheet: &Sheet, registry: &Registry) -> bool {
        self.0
            .iter()
            .any(|column| event_of(registry, cell(sheet, column.index)) == Some(Event::ThisPuzzle))
    }
}
