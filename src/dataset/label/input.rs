//! The instances that `label` gathers, from input of any form.

use anyhow::{Result, anyhow, ensure};

use crate::dataset::generate::MAX_INSTANCES;
use crate::domain::notation::Entry;
use crate::domain::{Domain, Instance, Registry};
use crate::records::dataset::Claim;
use crate::records::extras::{Extras, TextColumn};
use crate::search::Move;

/// A known solution that is longer than this is not worth its memory.
const LONGEST_USEFUL_SOLUTION: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    List,
    Csv,
    Json,
    Judge,
}

/// What the user has said about the input. Each part overrides what the file says.
pub struct Options<'a> {
    pub registry: &'static Registry,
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
    ) -> Result<&'static Domain> {
        let name = match self.puzzle.or((!name.is_empty()).then_some(name)) {
            Some(name) => name,
            None => self.claimant(text).unwrap_or_else(|| self.taker_of_the_rest()).name,
        };
        let has_metric = self.registry.find(name, "")?.metric.is_some();
        self.registry.find(name, self.metric.filter(|_| has_metric).unwrap_or(metric))
    }

    /// The puzzles that the input may be of.
    pub(super) fn candidates(&self) -> impl Iterator<Item = &'static Domain> {
        let domains = self.registry.domains.iter();
        domains.filter(|puzzle| self.puzzle.is_none_or(|name| name == puzzle.name))
    }

    /// The puzzle whose shape the text has. Of several, the first that can read it.
    pub(super) fn claimant(&self, text: &str) -> Option<&'static Domain> {
        let claimants = self.candidates().filter(|puzzle| puzzle.notation.claims(text));
        claimants.reduce(|first, next| {
            let reads = |puzzle: &Domain| puzzle.model.parse_state(text).is_ok();
            if !reads(first) && reads(next) { next } else { first }
        })
    }

    fn taker_of_the_rest(&self) -> &'static Domain {
        let domains = &self.registry.domains;
        domains.iter().find(|puzzle| puzzle.notation.takes_the_rest()).unwrap_or(&domains[0])
    }
}

/// Refuses what would be the solved cube only because nothing is written, such as `3. // later`.
pub(super) fn unless_blank(entry: Entry, text: &str) -> Result<Entry> {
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
    pub puzzle: &'static Domain,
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
        puzzle.model.check_limit(limit).map_err(|cause| anyhow!("{cause}; set it with --limit"))?;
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
