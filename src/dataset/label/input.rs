//! The options for reading `label`'s input, and the instances that are collected from it, whatever
//! its form.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::lookalikes::Lookalikes;
use crate::dataset::generate::MAX_INSTANCES;
use crate::dataset::variants::folder_of_definitions;
use crate::domain::notation::Entry;
use crate::domain::variant::VariantRequest;
use crate::domain::{Domain, Instance, Registry, Replay, definition_file};
use crate::records::dataset::Claim;
use crate::records::extras::{Extras, TextColumn};
use crate::records::variant::StoredVariant;
use crate::search::Move;

/// A solution from the input is dropped if it is longer than this, since it would only take memory.
const LONGEST_USEFUL_SOLUTION: usize = 200;

/// The format of an input that is text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One puzzle on each line.
    List,
    Csv,
    Json,
    /// The input format of a programming contest.
    Judge,
}

/// What a line break or a tab between the moves of one scramble means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breaks {
    /// Another scramble starts there.
    Split,
    /// It is only white space.
    Join,
}

/// What the user has said about the input. Each option overrides what the file says.
pub struct Options<'a> {
    pub registry: &'static Registry,
    pub form: Option<Form>,
    pub column: Option<&'a str>,
    pub event_column: Option<&'a str>,
    pub breaks: Option<Breaks>,
    /// A name, or the path of a definition.
    pub puzzle: Option<&'a str>,
    pub metric: Option<&'a str>,
    pub variant: VariantRequest<'a>,
    pub limit: Option<u32>,
    /// The folder in which the input's `puzzle_variant` column finds its definitions.
    pub folder: PathBuf,
    /// See [`Registry::guessable`].
    pub guessable: Vec<&'static Domain>,
    /// The puzzle of each name, metric and variant that the file has given so far.
    pub known: RefCell<Vec<([String; 3], &'static Domain)>>,
}

impl Options<'_> {
    /// The options for this file, or for standard input, with which everything is detected.
    pub fn new(registry: &'static Registry, path: Option<&Path>) -> Self {
        Self {
            registry,
            form: None,
            column: None,
            event_column: None,
            breaks: None,
            puzzle: None,
            metric: None,
            variant: VariantRequest::default(),
            limit: None,
            folder: path.map(folder_of_definitions).unwrap_or_default(),
            guessable: registry.guessable(),
            known: RefCell::default(),
        }
    }

    /// The puzzle that `text` belongs to. `name` is what the file says, and may be empty.
    pub(super) fn puzzle_of(&self, text: &str, name: &str) -> Result<&'static Domain> {
        self.puzzle_of_row(text, [name, "", ""])
    }

    /// The same, for a row that may also give a metric and a variant.
    pub(super) fn puzzle_of_row(
        &self,
        text: &str,
        mut cells: [&str; 3],
    ) -> Result<&'static Domain> {
        if self.puzzle.is_some() {
            cells[0] = "";
        } else if cells[0].is_empty() {
            cells[0] = self.recognize(text).unwrap_or_else(|| self.fallback_puzzle()).name;
        }
        let known = self.known.borrow().iter().find(|(known, _)| *known == cells).map(|row| row.1);
        if let Some(puzzle) = known {
            return Ok(puzzle);
        }
        let puzzle = self.open(cells)?;
        self.known.borrow_mut().push((cells.map(str::to_owned), puzzle));
        Ok(puzzle)
    }

    fn open(&self, [name, metric, variant]: [&str; 3]) -> Result<&'static Domain> {
        let registry = self.registry;
        let mut variant: StoredVariant = variant.parse()?;
        let name = self.puzzle.unwrap_or(name);
        let is_defined = match self.puzzle {
            Some(chosen) => definition_file::is_path(chosen),
            None => !variant.definition.is_empty(),
        };
        let has_metric = is_defined || registry.find(name, "")?.metric.is_some();
        let metric = self.metric.filter(|_| has_metric).unwrap_or(metric);
        // Only a target that the user gives may be a path, so the row's is applied apart from it.
        let row_target = std::mem::take(&mut variant.target);
        if let Some(moves) = self.variant.moves {
            ensure!(!moves.trim().is_empty(), "--moves is empty");
            moves.clone_into(&mut variant.moves);
        }
        let puzzle = match self.puzzle {
            Some(chosen) => registry.open(chosen, metric, VariantRequest::of(&variant))?,
            None => registry.restore(name, metric, &variant, Some(&self.folder))?,
        };
        // A mistyped board of tiles can look like one of Mayan.
        ensure!(
            puzzle.vary.is_some() || self.puzzle.is_some() || self.variant.target.is_none(),
            "the input looks like {}, which takes no --target; if it is of another puzzle, name that \
             with --puzzle",
            puzzle.name
        );
        let with_target = |target| VariantRequest { moves: None, target: Some(target) };
        match self.variant.target {
            Some(target) => registry.vary(puzzle, with_target(target)),
            None if row_target.is_empty() => Ok(puzzle),
            None => registry.vary_by_text(puzzle, with_target(&row_target)),
        }
    }

    /// The puzzles that the input may hold: all that can be guessed, unless `--puzzle` names one.
    pub(super) fn candidates(&self) -> impl Iterator<Item = &'static Domain> {
        let chosen = self.puzzle.and_then(|_| self.puzzle_of("", "").ok());
        let guessable = if self.puzzle.is_none() { &self.guessable[..] } else { &[] };
        guessable.iter().copied().chain(chosen)
    }

    /// Rewrites a list whose entries span several lines, such as grids of tiles.
    pub(super) fn one_entry_per_line(&self, text: &str) -> Option<String> {
        self.candidates().find_map(|puzzle| puzzle.notation.one_entry_per_line(text))
    }

    /// The puzzle whose notation recognizes the text. If several do, the first that can parse it is
    /// chosen.
    pub(super) fn recognize(&self, text: &str) -> Option<&'static Domain> {
        let recognized = self.candidates().filter(|puzzle| puzzle.notation.claims(text));
        recognized.reduce(|first, next| {
            // Whether a position is valid depends on the target.
            let reads = |puzzle: &Domain| {
                let variant = self.puzzle_of(text, puzzle.name);
                variant.is_ok_and(|variant| variant.model.parse_state(text).is_ok())
            };
            if !reads(first) && reads(next) { next } else { first }
        })
    }

    /// Splits a text that holds several scrambles, separated by line breaks or tabs. Any other text
    /// is returned whole. Such a text could also be one long scramble, so it is an error unless
    /// `--breaks` says which it is.
    pub(super) fn pieces<'a>(&self, text: &'a str) -> Result<Vec<&'a str>> {
        let scramble_length = |text: &str| {
            let entry = self.puzzle_of(text, "").ok()?.notation.parse_entry(text).ok()?;
            Some(entry.scramble?.length)
        };
        if !text.contains(['\n', '\t']) || self.breaks == Some(Breaks::Join) {
            return Ok(vec![text]);
        }
        // A tab within a comment does not separate scrambles.
        let split_line = |line: &'a str| {
            let tabs = line.split("//").next().unwrap_or_default().matches('\t').count();
            line.splitn(tabs + 1, '\t').map(str::trim)
        };
        let pieces = text.lines().flat_map(split_line);
        let pieces = Vec::from_iter(pieces.filter(|piece| scramble_length(piece) != Some(0)));
        let is_several = pieces.len() > 1 && scramble_length(text).is_some() && {
            let words = Vec::from_iter(pieces.iter().map(|&piece| piece.to_owned()));
            pieces.iter().all(|piece| scramble_length(piece).is_some())
                && !self.candidates().any(|puzzle| puzzle.notation.is_one_entry(&words))
        };
        ensure!(
            !is_several || self.breaks == Some(Breaks::Split),
            "line breaks or tabs divide this into {} pieces, which may be one scramble or \
             several; say which with --breaks join or --breaks split",
            pieces.len()
        );
        Ok(if is_several { pieces } else { vec![text] })
    }

    /// The puzzle for text that no notation recognizes.
    fn fallback_puzzle(&self) -> &'static Domain {
        let domains = &self.registry.domains;
        domains.iter().find(|puzzle| puzzle.notation.is_fallback()).unwrap_or(&domains[0])
    }
}

/// Refuses an entry in which no moves are written, such as `3. // later`. It would otherwise pass
/// for the solved position.
pub(super) fn refuse_blank(entry: Entry, text: &str) -> Result<Entry> {
    let has_letters =
        text.split("//").next().is_some_and(|moves| moves.contains(char::is_alphabetic));
    let is_empty = entry.scramble.as_ref().is_some_and(|scramble| scramble.length == 0);
    ensure!(has_letters || !is_empty, "there are no moves here");
    Ok(entry)
}

pub(super) fn check_count(instances: usize) -> Result<()> {
    ensure!(
        instances as u64 <= MAX_INSTANCES,
        "there are more instances than the limit of {MAX_INSTANCES}; split the file"
    );
    Ok(())
}

/// One position from the input, with what the file says about it.
pub(super) struct InputItem<'a> {
    /// Empty if the file gives none.
    pub id: &'a str,
    pub puzzle: &'static Domain,
    /// What the file says of its depth.
    pub claim: Claim,
    /// Whether it is a labeled row of a dataset, whose goal is therefore known.
    pub is_labeled: bool,
    pub text: &'a str,
    pub entry: Entry,
    pub limit: Option<u32>,
    /// A solution from the file that has been checked by replaying it. It is empty if there is
    /// none.
    pub solution: Vec<Move>,
    pub line: u64,
}

impl<'a> InputItem<'a> {
    /// A position about which the file says nothing more.
    pub fn new(puzzle: &'static Domain, text: &'a str, entry: Entry, line: u64) -> Self {
        Self {
            id: "",
            puzzle,
            claim: Claim::Unlabeled(None),
            is_labeled: false,
            text,
            entry,
            limit: None,
            solution: Vec::new(),
            line,
        }
    }
}

/// Everything that has been read from the input.
#[derive(Default)]
pub struct Input {
    /// The file's name, for messages.
    pub name: String,
    /// The instances, which have no labels yet. Any solution here is known to be valid.
    pub instances: Vec<Instance>,
    /// For each instance, the length of its scramble, or `None` if it was given as a position.
    pub scramble_lengths: Vec<Option<u32>>,
    /// What the file says about each instance's depth. The list ends at the last instance for which
    /// the file gives one.
    pub claims: Vec<Claim>,
    pub extras: Extras,
    pub(super) lookalikes: Lookalikes,
    /// The puzzles of the positions for which nothing says what the goal is.
    pub(super) without_goal: Vec<&'static Domain>,
    scrambles: TextColumn,
}

impl Input {
    pub(super) fn new(name: String) -> Self {
        Self { name, scrambles: TextColumn::new("scramble"), ..Self::default() }
    }

    pub(super) fn push(&mut self, item: InputItem, options: &Options) -> Result<()> {
        let InputItem { id, puzzle, text, entry: Entry { state, scramble }, .. } = item;
        let number = self.instances.len() + 1;
        check_count(number)?;
        if item.claim.depth().is_some() {
            self.claims.resize(number - 1, Claim::Unlabeled(None));
            self.claims.push(item.claim);
        }
        let limit = options.limit.or(item.limit);
        puzzle.model.check_limit(limit).map_err(|cause| anyhow!("{cause}; set it with --limit"))?;
        self.scrambles.push(if scramble.is_some() { text } else { "" });
        self.scramble_lengths.push(scramble.as_ref().map(|scramble| scramble.length));
        let shows_goal = scramble.is_some() || !item.solution.is_empty() || item.is_labeled;
        if !shows_goal && options.variant.target.is_none() && !self.without_goal.contains(&puzzle) {
            self.without_goal.push(puzzle);
        }
        // The inverse of the scramble is a solution too. Keep the shorter one.
        let solution =
            (scramble.map(|scramble| scramble.undone).into_iter().chain([item.solution]))
                .filter(|moves| (1..=LONGEST_USEFUL_SOLUTION).contains(&moves.len()))
                // A scramble may use moves that a variant forbids, or start from another goal.
                .filter(|moves| {
                    puzzle.variant.is_plain()
                        || puzzle.model.replay(&state, moves) == Replay::Solved
                })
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

    /// Adds the columns `scramble` and `scramble_length`, unless the file has columns of those
    /// names.
    pub(super) fn add_scramble_columns(&mut self) {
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
