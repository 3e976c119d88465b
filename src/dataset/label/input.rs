//! The instances that `label` gathers, from input of any form.

use anyhow::{Result, anyhow, ensure};

use crate::dataset::generate::MAX_INSTANCES;
use crate::dataset::instance::Instance;
use crate::puzzles::{self, Entry, PUZZLES, Puzzle};
use crate::records::dataset::Claim;
use crate::records::extras::{Extras, TextColumn};
use crate::search::Move;

/// A known solution that is longer than this is not worth its memory.
const LONGEST_USEFUL_SOLUTION: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// One scramble, state or board a line
    List,
    /// A table with commas, semicolons or tabs
    Csv,
    /// JSON, as lines or a whole file; also called json
    #[value(name = "jsonl", alias = "json")]
    Json,
    /// Either puzzle's judge format
    Judge,
}

/// What the user has said about the input. Each part overrides what the file says.
#[derive(Default)]
pub struct Options<'a> {
    pub form: Option<Form>,
    pub column: Option<&'a str>,
    pub puzzle: Option<&'a str>,
    pub metric: Option<&'a str>,
    pub limit: Option<u32>,
}

impl Options<'_> {
    /// The puzzle that `text` belongs to. `name` and `metric` are the file's, or empty.
    pub(super) fn puzzle_of(
        &self,
        text: &str,
        name: &str,
        metric: &str,
    ) -> Result<&'static dyn Puzzle> {
        let claimed = || PUZZLES.into_iter().find(|puzzle| puzzle.claims(text));
        let name = (self.puzzle.or((!name.is_empty()).then_some(name)))
            .unwrap_or_else(|| claimed().unwrap_or(PUZZLES[0]).name());
        let has_metric = puzzles::find(name, "")?.metric().is_some();
        puzzles::find(name, self.metric.filter(|_| has_metric).unwrap_or(metric))
    }
}

/// Refuses what would be the solved cube only because nothing is written, such as `3. // later`.
pub(super) fn parse_entry(puzzle: &dyn Puzzle, text: &str) -> Result<Entry> {
    let entry = puzzle.parse_entry(text)?;
    let has_letters =
        text.split("//").next().is_some_and(|moves| moves.contains(char::is_alphabetic));
    let is_empty = entry.scramble.as_ref().is_some_and(|scramble| scramble.length == 0);
    ensure!(has_letters || !is_empty, "there are no moves here");
    Ok(entry)
}

/// One puzzle of the input.
pub(super) struct Item<'a> {
    /// Empty if the file gives none.
    pub id: &'a str,
    pub puzzle: &'static dyn Puzzle,
    pub text: &'a str,
    pub entry: Entry,
    pub limit: Option<u32>,
    /// A solution from the file that has been replayed, or nothing.
    pub solution: Vec<Move>,
    pub line: u64,
}

pub struct Input {
    /// Without labels. A solution here is known to solve its instance.
    pub instances: Vec<Instance>,
    /// For each instance that came as a scramble.
    pub scramble_lengths: Vec<Option<u32>>,
    pub extras: Extras,
    scrambles: TextColumn,
}

impl Input {
    pub(super) fn new() -> Self {
        let (extras, scrambles) = (Extras::default(), TextColumn::new("scramble"));
        Self { instances: Vec::new(), scramble_lengths: Vec::new(), extras, scrambles }
    }

    pub(super) fn push(&mut self, item: Item, options: &Options) -> Result<()> {
        let Item { id, puzzle, text, entry: Entry { state, scramble }, .. } = item;
        let number = self.instances.len() + 1;
        ensure!(
            number as u64 <= MAX_INSTANCES,
            "there are more instances than the limit of {MAX_INSTANCES}; split the file"
        );
        let limit = options.limit.or(item.limit);
        puzzle.check_limit(limit).map_err(|cause| anyhow!("{cause}; set it with --limit"))?;
        self.scrambles.push(if scramble.is_some() { text } else { "" });
        self.scramble_lengths.push(scramble.as_ref().map(|scramble| scramble.length));
        let solution =
            (scramble.map(|scramble| scramble.undone).into_iter().chain([item.solution]))
                .filter(|moves| (1..=LONGEST_USEFUL_SOLUTION).contains(&moves.len()))
                .min_by_key(Vec::len);
        self.instances.push(Instance {
            id: if id.is_empty() { number.to_string().into() } else { id.into() },
            puzzle,
            state,
            limit,
            claim: Claim::Unlabeled(None),
            solution: solution.unwrap_or_default().into(),
            line: item.line as u32,
        });
        Ok(())
    }

    /// Adds the scrambles and their lengths as columns, unless the file has its own.
    pub(super) fn keep_scrambles(&mut self) {
        if self.scramble_lengths.iter().all(Option::is_none) {
            return;
        }
        let mut lengths = TextColumn::new("scramble_length");
        for length in &self.scramble_lengths {
            lengths.push(&length.map(|length| length.to_string()).unwrap_or_default());
        }
        for column in [std::mem::take(&mut self.scrambles), lengths] {
            if !column.is_blank() && !self.extras.has(&column.name) {
                self.extras.columns.push(column);
            }
        }
    }
}
