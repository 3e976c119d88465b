//! Reads a list that has one scramble, state or board on each line, with optional line numbers and
//! `//` comments.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow};

use super::input::{Input, InputItem, Options, check_count, refuse_blank};
use super::table::CSV_ADVICE;
use crate::dataset::generate::MAX_INSTANCES;
use crate::input::position::{ParseError, without_comment, without_line_number};
use crate::records::dataset::Claim;

const LIST_ADVICE: &str = "\nEach line of a list must be one scramble, state or board, perhaps \
    after its number. Remove anything else, such as a title or times, or put it after `// `.";

/// Whether the text after `//` is surely a comment, and not the rest of a board.
fn reads_as_comment(rest: &str) -> bool {
    rest.chars().next().is_none_or(char::is_whitespace)
}

/// The lines that are neither empty nor comments, each with its line number.
fn entries<'a>(text: &'a str, options: &Options) -> impl Iterator<Item = (u64, &'a str)> + use<'a> {
    // A board whose first two columns are empty starts with `//`. In a list of boards, a comment
    // therefore needs a space after the slashes, so that a mistyped board is not skipped.
    let has_boards = options
        .candidates()
        .filter(|puzzle| puzzle.notation.may_start_like_a_comment())
        .any(|puzzle| {
            let mut lines = text.lines().filter(|line| line.contains('/'));
            options.puzzle.is_some()
                || lines.any(|line| puzzle.notation.claims(without_line_number(line).1))
        });
    let is_blank = move |line: &str| match line.strip_prefix("//") {
        Some(rest) => !has_boards || reads_as_comment(rest),
        None => line.is_empty() || line == "\"\"",
    };
    (1..).zip(text.lines()).filter(move |(_, line)| !is_blank(line.trim()))
}

fn parse<'a>(line: u64, whole: &'a str, options: &Options) -> Result<InputItem<'a>> {
    // A spreadsheet quotes a line that holds a comma.
    let quoted = whole.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let unquoted = quoted.unwrap_or(whole);
    let start = if quoted.is_some() { 1 } else { 0 };
    let (number, body) = without_line_number(unquoted);
    // A line that starts with `//` but is not a comment can only be a board.
    let is_board = body.strip_prefix("//").is_some_and(|rest| !reads_as_comment(rest));
    let mut owner = None;
    if is_board {
        owner = options.candidates().find(|puzzle| puzzle.notation.may_start_like_a_comment());
    }
    // In a position that is written as numbers, the first only looks like a line number.
    if owner.is_none() && number.is_some() {
        owner = options.recognize(without_comment(unquoted));
    }
    let puzzle =
        options.puzzle_of(without_comment(body), owner.map_or("", |puzzle| puzzle.name))?;
    let entry =
        puzzle.notation.parse_line(unquoted).and_then(|entry| refuse_blank(entry, unquoted));
    let entry = entry.map_err(|error| ParseError::within(error, whole, start))?;
    // The leading number is an id only if it is not a part of the position.
    let is_line_number = || puzzle.model.parse_state(without_comment(unquoted)).is_err();
    let number = number.filter(|_| entry.scramble.is_some() || is_line_number());
    Ok(InputItem {
        id: number.unwrap_or_default(),
        claim: Claim::Unlabeled(puzzle.notation.claimed_depth(unquoted)),
        ..InputItem::new(puzzle, body.trim_end(), entry, line)
    })
}

pub fn starts_with_a_puzzle(text: &str, options: &Options) -> bool {
    entries(text, options).next().is_some_and(|(line, text)| parse(line, text, options).is_ok())
}

pub fn read(name: &str, text: &str, options: &Options, input: &mut Input) -> Result<()> {
    let rewritten = options.one_entry_per_line(text);
    let text = rewritten.as_deref().unwrap_or(text);
    if let Some((line, _)) = entries(text, options).nth(MAX_INSTANCES as usize) {
        check_count(usize::MAX).with_context(|| format!("{name}, line {line}"))?;
    }
    let mut numbers = HashSet::new();
    for (line, text) in entries(text, options) {
        let item = parse(line, text, options).map_err(|error| {
            let mut message = format!("{name}, line {line}, {error:#}");
            if input.instances.is_empty() {
                message += LIST_ADVICE;
                if options.form.is_none() {
                    message += &format!("\nIf this file is a table, {CSV_ADVICE}.");
                }
            }
            anyhow!(message)
        })?;
        if options.puzzle.is_none() && item.entry.scramble.is_some() {
            input.lookalikes.add(options.registry, item.puzzle, without_comment(item.text));
        }
        let location = || format!("{name}, line {line}");
        let pieces = options.pieces(item.text).with_context(location)?;
        if pieces.len() > 1 {
            for piece in pieces {
                let item = parse(line, piece, options).with_context(location)?;
                input.push(item, options).with_context(location)?;
            }
            continue;
        }
        if !item.id.is_empty() {
            numbers.insert(item.id);
        }
        input.push(item, options).with_context(location)?;
    }
    // The lines' numbers serve as ids only if each instance has a different one. They may repeat,
    // as in the rounds of a competition.
    if numbers.len() < input.instances.len() {
        for (instance, number) in input.instances.iter_mut().zip(1_u64..) {
            instance.id = number.to_string().into();
        }
    }
    Ok(())
}
