//! Checks a puzzle and its rules when they are registered, so that their names and positions can be
//! written in command lines and files.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use crate::domain::Domain;
use crate::search::{Moves, Puzzle, RuleSet, Setting};
use crate::wording::quoted;

fn check_name(kind: &str, name: &str) -> Result<()> {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    ensure!(
        name.starts_with(|first: char| first.is_ascii_lowercase()) && name.bytes().all(is_plain),
        "the {kind} {} needs a name of small letters, digits and `_` that starts with a letter",
        quoted(name)
    );
    Ok(())
}

pub fn puzzle(puzzle: &impl Puzzle) -> Result<()> {
    let name = puzzle.name();
    let moves = puzzle.move_names();
    let solved = puzzle.solved();
    check_name("puzzle", name)?;
    ensure!(name != "help", "a puzzle cannot be called `help`");
    if let Some(metric) = puzzle.metric() {
        check_name("metric", metric)?;
    }
    let count = moves.len();
    let most = Moves::CAPACITY;
    ensure!(
        (1..=most).contains(&count),
        "{name} names {count} moves, but a puzzle has 1 to {most}"
    );
    let mut seen = HashSet::new();
    let is_word =
        |word: &str| !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c == ',');
    for word in &moves {
        ensure!(
            is_word(word) && seen.insert(word),
            "the move {} of {name} needs a word of its own, with no space or comma",
            quoted(word)
        );
    }
    if let Some(unnamed) = (puzzle.moves(&solved) - Moves::first(count)).next() {
        bail!("{name} allows move number {unnamed}, but names only the moves 0 to {}", count - 1);
    }
    let text = puzzle.text(&solved);
    ensure!(
        !text.trim().is_empty()
            && !text.contains('\n')
            && puzzle.parse(text.trim()).is_ok_and(|read| read == solved),
        "{name} must write a position as one line that it can read, but writes {}",
        quoted(text)
    );
    Ok(())
}

pub fn rules(&Domain { name, rules, .. }: &Domain) -> Result<()> {
    let count = rules.len();
    let most = RuleSet::CAPACITY;
    ensure!(count <= most, "{name} has {count} rules and solvers, but a puzzle has at most {most}");
    let mut seen = HashSet::from(RuleSet::NAMED);
    let mut settings = HashMap::<_, _>::from_iter(Setting::built_in().map(|it| (it.name, it)));
    for rule in rules {
        check_name("rule", rule.name)?;
        ensure!(seen.insert(rule.name), "{name} already has a rule or set called `{}`", rule.name);
        for setting in rule.settings {
            let Setting { name: called, default, .. } = *setting;
            check_name("setting", called)?;
            ensure!(
                *settings.entry(called).or_insert(*setting) == *setting,
                "{name} already has a different setting called `{called}`; declare the same one, such as \
                 `Setting::WEIGHT`, or choose another name"
            );
            setting
                .parse(&default.to_string())
                .with_context(|| format!("the default of `{called}`"))?;
        }
    }
    Ok(())
}
