//! Telling the forms of `label`'s input apart, and gathering instances from any of them.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::{list, table};
use crate::dataset::generate::MAX_INSTANCES;
use crate::dataset::{Instance, check_ids};
use crate::format::dataset::Claim;
use crate::format::extras::{Extras, TextColumn};
use crate::format::text::{MAX_INPUT_BYTES, Source};
use crate::input::json::is_json;
use crate::puzzles::{self, Entry, PUZZLES, Puzzle};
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
    fn keep_scrambles(&mut self) {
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

/// Reads a file, or standard input.
pub fn read(path: Option<&Path>, options: &Options) -> Result<Input> {
    let mut source = Source::open(path, MAX_INPUT_BYTES)?;
    let name = source.name.clone();
    let mut input = Input {
        instances: Vec::new(),
        scramble_lengths: Vec::new(),
        extras: Extras::default(),
        scrambles: TextColumn::new("scramble"),
    };
    if source.is_parquet() {
        table::read_parquet(source, options, &mut input)?;
    } else {
        match options.form.map_or_else(|| form_of(&mut source, options), Ok)? {
            Form::List => list::read(&name, source.text()?, options, &mut input)?,
            Form::Judge => read_judge(&name, source.text()?, options, &mut input)?,
            Form::Json => table::read_json(source, options, &mut input)?,
            Form::Csv => table::read_csv(source, options, &mut input)?,
        }
    }
    ensure!(!input.instances.is_empty(), "{name} holds no puzzles");
    check_ids(&name, &input.instances)?;
    input.keep_scrambles();
    Ok(input)
}

/// A board in the judge format has fewer numbers than one cube has stickers.
fn is_judged_board(text: &str) -> bool {
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace()).take(54);
    text.split_whitespace().take(54).all(|word| word.len() <= 2)
        && symbols.clone().all(|symbol| symbol.is_ascii_digit())
        && symbols.nth(53).is_none()
}

fn form_of(source: &mut Source, options: &Options) -> Result<Form> {
    let (is_json, has_column) = (is_json(source), table::csv_column(source, options).is_some());
    let text = source.text()?;
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    let is_count = first_line.len() < 10 && first_line.bytes().all(|byte| byte.is_ascii_digit());
    Ok(if first_line.is_empty() {
        Form::List
    } else if is_json {
        Form::Json
    } else if options.column.is_some() || has_column && !list::starts_with_a_puzzle(text, options) {
        Form::Csv
    } else if is_count || is_judged_board(text) {
        Form::Judge
    } else {
        Form::List
    })
}

fn read_judge(name: &str, text: &str, options: &Options, input: &mut Input) -> Result<()> {
    let puzzle = options.puzzle_of("", if is_judged_board(text) { "mayan" } else { "cube" }, "")?;
    for case in puzzle.read_judge_input(text).map_err(|error| anyhow!("{name}, {error:#}"))? {
        let (line, limit) = (case.line as u64, Some(case.limit));
        let pushed = case.state.and_then(|state| {
            let entry = Entry { state, scramble: None };
            let item = Item { id: "", puzzle, text: "", entry, limit, solution: Vec::new(), line };
            input.push(item, options)
        });
        if let Err(cause) = pushed {
            bail!("{name}, line {line}: {cause:#}");
        }
    }
    Ok(())
}
