//! Telling the forms of `label`'s input apart.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use super::input::{Form, Input, Item, Options};
use super::{list, table};
use crate::dataset::reading::check_ids;
use crate::input::json::is_json;
use crate::input::text::{MAX_INPUT_BYTES, Source};
use crate::puzzles::Entry;

/// Reads a file, or standard input.
pub fn read(path: Option<&Path>, options: &Options) -> Result<Input> {
    let mut source = Source::open(path, MAX_INPUT_BYTES)?;
    let name = source.name.clone();
    let mut input = Input::new();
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
