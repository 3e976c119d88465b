//! Detects the form of `label`'s input (a list, a table or a contest's input), and reads it.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::input::{Form, Input, InputItem, Options};
use super::{list, table};
use crate::dataset::reading::check_ids;
use crate::dataset::variants;
use crate::domain::notation::Entry;
use crate::input::json::{self, is_json};
use crate::input::position::without_line_number;
use crate::input::text::{MAX_INPUT_BYTES, Source};

/// Reads a file, or standard input.
pub fn read(path: Option<&Path>, options: &Options) -> Result<Input> {
    read_source(Source::open(path, MAX_INPUT_BYTES)?, options)
}

pub fn read_source(mut source: Source, options: &Options) -> Result<Input> {
    if options.puzzle.is_some() {
        // A fault in the definition or the target is not one of the input's first line.
        options.puzzle_of("", "")?;
    }
    let name = source.name.clone();
    let mut input = Input::new(name.clone());
    if source.is_parquet() {
        table::read_parquet(source, options, &mut input)?;
    } else {
        let form = match options.form {
            Some(form) => form,
            None => detect_form(&mut source, options)?,
        };
        let json_below =
            json::fault_above(&source).filter(|_| form != Form::Json && !is_json(&source));
        let read = match form {
            Form::List => list::read(&name, source.text()?, options, &mut input),
            Form::Judge => read_judge(&name, source.text()?, options, &mut input),
            Form::Json => table::read_json(source, options, &mut input),
            Form::Csv => table::read_csv(source, options, &mut input),
        };
        // If not even one puzzle could be read, JSON below other text is the likelier cause.
        read.map_err(|cause| json_below.filter(|_| input.instances.is_empty()).unwrap_or(cause))?;
    }
    ensure!(!input.instances.is_empty(), "{name} holds no puzzles");
    check_ids(&name, &input.instances)?;
    variants::check(&name, &input.instances)?;
    input.without_goal.iter().for_each(|puzzle| puzzle.warn_of_assumed_goal());
    input.lookalikes.warn(&name);
    input.add_scramble_columns();
    Ok(input)
}

fn detect_form(source: &mut Source, options: &Options) -> Result<Form> {
    let is_json = is_json(source);
    let has_column = table::csv_column(source, options).is_some();
    let text = source.text()?;
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    // A KPattern is a JSON object that is one position, and not a table.
    let is_one_object = first_line.starts_with('{') && options.one_entry_per_line(text).is_some();
    Ok(if first_line.is_empty() || is_one_object {
        Form::List
    } else if is_json {
        Form::Json
    } else if options.column.is_some() || has_column && !list::starts_with_a_puzzle(text, options) {
        Form::Csv
    } else if is_judge_input(text, first_line, options) {
        Form::Judge
    } else {
        Form::List
    })
}

/// Whether the text is a contest's input. A list of positions that are written as numbers can look
/// like one, so if it starts with a position, the whole text must parse as such an input.
fn is_judge_input(text: &str, first_line: &str, options: &Options) -> bool {
    let is_list = [first_line, without_line_number(first_line).1]
        .iter()
        .any(|line| options.recognize(line).is_some())
        || options.one_entry_per_line(text).is_some();
    let mut contests = options.registry.domains.iter().map(|puzzle| puzzle.contest);
    contests
        .any(|contest| contest.recognizes(text) && (!is_list || contest.read_input(text).is_ok()))
}

fn read_judge(name: &str, text: &str, options: &Options, input: &mut Input) -> Result<()> {
    let owner = options.candidates().find(|puzzle| puzzle.contest.recognizes(text));
    let puzzle = options.puzzle_of("", owner.map_or("", |puzzle| puzzle.name))?;
    for case in puzzle.contest.read_input(text).map_err(|error| anyhow!("{name}, {error:#}"))? {
        let line = case.line as u64;
        let limit = Some(case.limit);
        let pushed = case.state.and_then(|state| {
            let entry = Entry { state, scramble: None };
            input.push(InputItem { limit, ..InputItem::new(puzzle, "", entry, line) }, options)
        });
        if let Err(cause) = pushed {
            bail!("{name}, line {line}: {cause:#}");
        }
    }
    Ok(())
}
