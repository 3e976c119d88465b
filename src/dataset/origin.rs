//! Ids that record the options of `generate`, so that any copy of a dataset can say how to make it
//! again: `mayan-d05-slack1-seed42-colors4-0001`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::instance::Instance;
use crate::puzzles::{PUZZLES, Puzzle};
use crate::records::dataset::Claim;

const RANDOM: &str = " --random";

/// What stands in an id between its generator's prefix and its number.
#[derive(Clone, Default)]
pub struct Tag(String);

impl Tag {
    pub fn with(mut self, name: &str, value: Option<impl Display>) -> Self {
        if let Some(value) = value {
            self.0 += &format!("-{name}{value}");
        }
        self
    }

    pub fn followed_by(self, other: &Self) -> Self {
        Self(self.0 + &other.0)
    }

    /// Where a generator lists its whole `population`, the rows depend on the count asked for.
    pub fn with_count(self, count: u64, population: Option<u64>) -> Self {
        match population {
            Some(all) if all <= count => self.with("all", Some(all)),
            _ => self.with("count", population.and(Some(count))),
        }
    }

    /// The rule set comes last, since it may hold hyphens.
    pub fn with_ranking(self, pool: u64, memory: Option<u64>, rules: &str) -> Self {
        let rules = rules.replace(char::is_whitespace, "").to_lowercase();
        let by = Some(rules).filter(|rules| rules != "all");
        self.with("hardest", Some(pool)).with("memory", memory).with("by-", by)
    }

    pub fn put_on(&self, mut instance: Instance) -> Instance {
        let (prefix, number) = instance.id.split_at(instance.id.rfind('-').unwrap_or(0));
        instance.id = [prefix, &self.0, number].concat().into();
        instance
    }
}

pub enum Origin {
    /// The rows, in order, are the output of these commands, which lack only their `-o`.
    Generated(Vec<String>),
    /// Some ids are generated ones, but rows are missing, moved, relabeled or added.
    Altered,
    Unknown,
}

/// One or more depths of one `generate` command.
struct Batch {
    /// The command without its depths and count.
    options: String,
    depths: RangeInclusive<u32>,
    /// The counts that give these rows: any from its size up for a depth that is listed whole.
    counts: RangeInclusive<u64>,
}

/// `seed42` as `("seed", Some(42))`.
fn name_and_number(word: &str) -> Option<(&str, Option<u64>)> {
    let (name, digits) =
        word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
    Some((name, if digits.is_empty() { None } else { Some(digits.parse().ok()?) }))
}

/// The puzzle that an id starts with, how its rows were made, and the depth asked for.
fn kind_of(id: &str) -> Option<(&'static dyn Puzzle, &str, u32)> {
    let mut words = id.split('-');
    let (kind, (method, depth)) = (words.next()?, name_and_number(words.next()?)?);
    let puzzle = PUZZLES.into_iter().find(|p| p.metric().unwrap_or(p.name()) == kind)?;
    let is_known = matches!((method, depth), ("d" | "scramble", Some(0..=255)) | ("random", None));
    (is_known && id.contains("-seed")).then_some((puzzle, method, depth.unwrap_or(0) as u32))
}

pub fn is_generated(instance: &Instance) -> bool {
    kind_of(&instance.id).is_some()
}

impl Batch {
    /// Reads the ids' common `prefix`, and holds the rows against it.
    fn of(prefix: &str, rows: &[Instance]) -> Option<Self> {
        let (prefix, ranking) = prefix.split_once("-by-").unwrap_or((prefix, "all"));
        let ((puzzle, method, depth), size) = (kind_of(prefix)?, rows.len() as u64);
        let mut options = puzzle.name().to_owned();
        options.extend(puzzle.metric().map(|metric| format!(" --metric {metric}")));
        let (mut claim, flag) = match method {
            "d" => (Some(Claim::Exact(depth)), ""),
            "scramble" => (Some(Claim::UpperBound(depth)), " --unproven"),
            _ => (None, RANDOM),
        };
        options += flag;
        let (mut slack, mut counts) = (0, size..=size);
        for word in prefix.split('-').skip(2) {
            options += &match name_and_number(word)? {
                ("all", Some(all)) if all == size => {
                    counts = size..=u64::MAX;
                    continue;
                }
                ("count", Some(count)) if count == size => continue,
                ("hardest", Some(pool)) => format!(" --hardest-of {pool}"),
                (name @ ("seed" | "colors" | "blocks" | "memory" | "slack"), Some(number)) => {
                    slack = if name == "slack" { number } else { slack };
                    format!(" --{name} {number}")
                }
                (name @ ("unique" | "unsolvable"), None) => {
                    claim = if name == "unsolvable" { Some(Claim::Unsolvable) } else { claim };
                    format!(" --{name}")
                }
                _ => return None,
            };
        }
        options.extend((ranking != "all").then(|| format!(" --rank-by {ranking}")));
        let is_set = ranking.bytes().all(|b| b.is_ascii_lowercase() || b"_+-".contains(&b));
        let limit = puzzle.metric().is_none().then_some(slack.saturating_add(depth.into()));
        let agrees = |(row, number): (&Instance, u64)| {
            row.puzzle == puzzle
                && row.claim == claim.unwrap_or(Claim::UpperBound(row.solution.len() as u32))
                && row.limit.map(u64::from) == limit
                && row.id.rsplit('-').next().and_then(|own| own.parse().ok()) == Some(number)
        };
        let is_whole = is_set && rows.iter().zip(1..).all(agrees);
        is_whole.then_some(Self { options, depths: depth..=depth, counts })
    }

    /// Takes in the next batch if one command makes both.
    fn join(&mut self, next: &Self) -> bool {
        let counts = *self.counts.start().max(next.counts.start())
            ..=*self.counts.end().min(next.counts.end());
        let follows = self.depths.end() + 1 == *next.depths.start();
        let joins = follows && self.options == next.options && !counts.is_empty();
        if joins {
            (self.depths, self.counts) = (*self.depths.start()..=*next.depths.end(), counts);
        }
        joins
    }

    fn command(&self) -> String {
        let (puzzle, options) = self.options.split_once(' ').expect("at least a seed");
        let (low, high, count) = (self.depths.start(), self.depths.end(), self.counts.start());
        let depths = match low == high {
            _ if options.contains(RANDOM) => String::new(),
            true => format!(" --depth {low}"),
            false => format!(" --depth {low}-{high}"),
        };
        format!("prunelab generate {puzzle}{depths} --count {count} {options}")
    }
}

/// What the ids say about where these rows came from.
pub fn of(instances: &[Instance]) -> Origin {
    fn prefix(instance: &Instance) -> &str {
        instance.id.rsplit_once('-').map_or("", |(prefix, _)| prefix)
    }
    let groups = instances.chunk_by(|a, b| prefix(a) == prefix(b));
    match groups.map(|rows| Batch::of(prefix(&rows[0]), rows)).collect::<Option<Vec<_>>>() {
        Some(mut batches) => {
            batches.dedup_by(|next, earlier| earlier.join(next));
            Origin::Generated(batches.iter().map(Batch::command).collect())
        }
        None if instances.iter().any(is_generated) => Origin::Altered,
        None => Origin::Unknown,
    }
}
