//! Dividing a dataset so that each part has its share of every depth, and no symmetry class lies
//! in two parts.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::domain::Instance;
use crate::records::dataset::Claim;

pub const PART_NAMES: [&str; 3] = ["train", "validation", "test"];

/// The parts that are to be filled, each with its share in percent.
#[derive(Clone, Debug, PartialEq)]
pub struct Shares(pub Vec<(&'static str, f64)>);

impl FromStr for Shares {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let expected = "expected shares of train, validation and test, as 80/10/10";
        let share =
            |text: &str| text.trim().trim_end_matches('%').parse().ok().filter(|&n| n >= 0.0);
        let shares: Vec<f64> =
            text.split('/').map(share).collect::<Option<_>>().context(expected)?;
        let shares = match shares[..] {
            [train, test] => [train, 0.0, test],
            [train, validation, test] => [train, validation, test],
            _ => bail!(expected),
        };
        let sum: f64 = shares.iter().sum();
        let scale = if (sum - 1.0).abs() < 1e-9 { 100.0 } else { 1.0 };
        ensure!((sum * scale - 100.0).abs() < 1e-6, "the shares add up to {sum}, not 100");
        // Rounded, so that 0.07 and 7 are one share.
        let percents = shares.map(|share| (share * scale * 1e9).round() / 1e9);
        Ok(Self(PART_NAMES.into_iter().zip(percents).filter(|&(_, share)| share > 0.0).collect()))
    }
}

impl Display for Shares {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let share = |name| self.0.iter().find(|part| part.0 == name).map_or(0.0, |part| part.1);
        formatter.write_str(&PART_NAMES.map(|name| share(name).to_string()).join("/"))
    }
}

/// The rows among which the parts are balanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stratum {
    pub puzzle: &'static str,
    pub metric: Option<&'static str>,
    pub depth: Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Exact(u32),
    AtMost(u32),
    Above(u32),
    Unproven(Option<u32>),
}

impl Display for Depth {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exact(depth) => write!(formatter, "{depth}"),
            Self::AtMost(depth) => write!(formatter, "at most {depth}"),
            Self::Above(limit) => write!(formatter, "unsolvable in {limit}"),
            Self::Unproven(Some(depth)) => write!(formatter, "{depth}, unproven"),
            Self::Unproven(None) => write!(formatter, "unknown"),
        }
    }
}

impl Stratum {
    fn of(Instance { puzzle, claim, limit, .. }: &Instance) -> Self {
        let depth = match *claim {
            Claim::Exact(depth) => Depth::Exact(depth),
            Claim::UpperBound(depth) => Depth::AtMost(depth),
            Claim::Unsolvable => Depth::Above(limit.unwrap_or(0)),
            Claim::Unlabeled(depth) => Depth::Unproven(depth),
        };
        Self { puzzle: puzzle.name, metric: puzzle.metric, depth }
    }

    /// `cube qtm`, `mayan`.
    pub fn kind(&self) -> String {
        self.metric.map_or(self.puzzle.to_owned(), |metric| format!("{} {metric}", self.puzzle))
    }
}

pub struct Count {
    pub stratum: Stratum,
    pub classes: usize,
    /// In each part.
    pub rows: Vec<usize>,
}

pub struct Part {
    pub name: &'static str,
    /// In the dataset's order.
    pub rows: Vec<usize>,
}

pub struct Division {
    pub parts: Vec<Part>,
    pub counts: Vec<Count>,
}

/// For each row, the number of its class. The seed shuffles these numbers, and the order of the
/// rows has no effect on them. One position has one class in every metric.
fn class_numbers(instances: &[Instance], seed: u64) -> Vec<usize> {
    let key = |(row, Instance { puzzle, state, .. }): (usize, &Instance)| {
        let class = [puzzle.name.as_bytes(), (puzzle.canonical)(state).bytes()].concat();
        (xxh3_128_with_seed(&class, seed), row)
    };
    let mut keys: Vec<_> = instances.par_iter().enumerate().map(key).collect();
    keys.par_sort_unstable();
    let mut numbers = vec![0; instances.len()];
    for (number, class) in keys.chunk_by(|a, b| a.0 == b.0).enumerate() {
        class.iter().for_each(|&(_, row)| numbers[row] = number);
    }
    numbers
}

pub fn divide(instances: &[Instance], shares: &Shares, seed: u64) -> Division {
    let classes = class_numbers(instances, seed);
    let mut strata = BTreeMap::<Stratum, Vec<usize>>::new();
    for (instance, &class) in instances.iter().zip(&classes) {
        strata.entry(Stratum::of(instance)).or_default().push(class);
    }
    let mut part_of_class = vec![None; instances.len()];
    let deal = |(stratum, mut members): (Stratum, Vec<usize>)| {
        members.par_sort_unstable();
        let sizes: Vec<_> = members.chunk_by(|a, b| a == b).map(|c| (c[0], c.len())).collect();
        Count { stratum, classes: sizes.len(), rows: deal(&sizes, shares, &mut part_of_class) }
    };
    let counts = strata.into_iter().map(deal).collect();
    let mut parts: Vec<_> =
        shares.0.iter().map(|&(name, _)| Part { name, rows: Vec::new() }).collect();
    for (row, class) in classes.into_iter().enumerate() {
        parts[usize::from(part_of_class[class].expect("a part for each class"))].rows.push(row);
    }
    Division { parts, counts }
}

/// Gives each of a stratum's classes, as (number, rows), to the part that lags its share the most.
/// Returns the rows in each part.
fn deal(
    classes: &[(usize, usize)],
    shares: &Shares,
    part_of_class: &mut [Option<u8>],
) -> Vec<usize> {
    let mut rows = vec![0; shares.0.len()];
    let mut open = Vec::new();
    for &(class, size) in classes {
        match part_of_class[class] {
            Some(part) => rows[usize::from(part)] += size,
            None => open.push((class, size)),
        }
    }
    for (dealt, &(class, size)) in open.iter().enumerate() {
        // The last classes go to parts that are still empty.
        let is_last_chance = open.len() - dealt == rows.iter().filter(|&&rows| rows == 0).count();
        let fill = |&part: &usize| (rows[part] as f64 + size as f64 / 2.0) / shares.0[part].1;
        let part = if classes.len() < rows.len() {
            0
        } else {
            let parts = (0..rows.len()).filter(|&part| !is_last_chance || rows[part] == 0);
            parts.min_by(|a, b| fill(a).total_cmp(&fill(b))).expect("at least one part")
        };
        part_of_class[class] = Some(part as u8);
        rows[part] += size;
    }
    rows
}

impl Division {
    /// A sentence for each stratum that some part lacks.
    pub fn gaps(&self) -> Vec<String> {
        let gap = |Count { stratum, classes, rows }: &Count| {
            let empty = self.parts.iter().zip(rows).filter(|(_, rows)| **rows == 0);
            let empty: Vec<_> = empty.map(|(part, _)| part.name).collect();
            let cause = match *classes {
                1 => "has only 1 symmetry class, too few to split".to_owned(),
                few if few < rows.len() => {
                    format!("has only {few} symmetry classes, too few to split")
                }
                _ => "shares too many symmetry classes with other rows to be split".to_owned(),
            };
            let (kind, depth, parts) = (stratum.kind(), stratum.depth, empty.join(" or "));
            (!empty.is_empty())
                .then(|| format!("{kind}, depth {depth} {cause}: none of it is in {parts}"))
        };
        self.counts.iter().filter_map(gap).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_percents_or_fractions() {
        let shown = |text: &str| text.parse::<Shares>().map(|shares| shares.to_string()).ok();
        for (text, shares) in
            [("0.86/0.07/0.07", "86/7/7"), ("90/10", "90/0/10"), ("99%/.5/.5", "99/0.5/0.5")]
        {
            assert_eq!(shown(text).as_deref(), Some(shares));
        }
        for text in ["80/10/5", "100", "110/-10", "nan/1", "inf/1", "1/1/1/97", "a/b"] {
            assert_eq!(shown(text), None, "{text}");
        }
    }
}
