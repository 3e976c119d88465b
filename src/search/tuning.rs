//! Numeric settings that follow the name of a rule set, as in `all@memory=10M@perimeter=4`. A sweep
//! repeats a rule set with several values of a setting.

use anyhow::{Context, Result, bail, ensure};

use super::memory::{self, SMALLEST_BUDGET};
use super::query::{MAX_LENGTH, Query};
use crate::wording::unknown_name;

const SMALLEST_TRANSPOSITION_TABLE: u64 = 1 << 10;

/// A setting that the user can vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Knob {
    /// The budget for tables, in bytes.
    Memory,
    /// The depth of the perimeter, in moves.
    Perimeter,
    /// The size of the transposition table, in bytes.
    Transposition,
    /// The number of searches in which a table must pay for itself.
    Searches,
}

impl Knob {
    const ALL: [Self; 4] = [Self::Memory, Self::Perimeter, Self::Transposition, Self::Searches];

    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Perimeter => "perimeter",
            Self::Transposition => "transposition",
            Self::Searches => "searches",
        }
    }

    /// Splits `NAME=VALUE` into the knob and the text of its value.
    pub fn parse(text: &str) -> Result<(Self, &str)> {
        let (name, value) = text.split_once('=').context("expected NAME=VALUE, as memory=10M")?;
        let knob = Self::ALL.into_iter().find(|knob| knob.name().eq_ignore_ascii_case(name.trim()));
        let knob =
            knob.with_context(|| unknown_name("setting", name, Self::ALL.map(Self::name)))?;
        Ok((knob, value))
    }

    /// Parses a value of this knob and checks its range.
    pub fn value(self, text: &str) -> Result<u64> {
        match self {
            Self::Memory => {
                let bytes = memory::parse_size(text)?;
                let smallest = memory::size_text(SMALLEST_BUDGET);
                ensure!(bytes >= SMALLEST_BUDGET, "the smallest tables need {smallest}");
                Ok(bytes)
            }
            Self::Transposition => {
                let bytes = memory::parse_size(text)?;
                let smallest = memory::size_text(SMALLEST_TRANSPOSITION_TABLE);
                ensure!(
                    bytes >= SMALLEST_TRANSPOSITION_TABLE,
                    "a transposition table needs {smallest}"
                );
                Ok(bytes)
            }
            Self::Searches => match text.trim().parse::<u64>() {
                Ok(searches @ 1..) => Ok(searches),
                _ => bail!("expected a whole number of 1 or more"),
            },
            Self::Perimeter => match text.trim().parse::<u32>() {
                Ok(depth @ 1..=MAX_LENGTH) => Ok(depth.into()),
                _ => bail!("expected a depth of 1 move or more"),
            },
        }
    }
}

/// The settings that the user has given. Each has its knob, its value, and the value as the user
/// wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tuning(pub Vec<(Knob, u64, String)>);

impl Tuning {
    pub fn with(mut self, knob: Knob, text: &str) -> Result<Self> {
        ensure!(self.0.iter().all(|&(other, ..)| other != knob), "`{}` is set twice", knob.name());
        let value = knob.value(text).with_context(|| format!("{}={text}", knob.name()))?;
        self.0.push((knob, value, text.split_whitespace().collect()));
        Ok(self)
    }

    /// Splits `SET@NAME=VALUE…` into the name of the rule set and its settings.
    pub fn split(text: &str) -> Result<(&str, Self)> {
        let mut parts = text.split('@');
        let set = parts.next().unwrap_or_default();
        let mut tuning = Self::default();
        for part in parts {
            let (knob, value) = Knob::parse(part)?;
            tuning = tuning.with(knob, value)?;
        }
        Ok((set, tuning))
    }

    /// Writes the settings as they follow the name of a rule set, as in `@memory=10M`.
    pub fn suffix(&self) -> String {
        self.0.iter().map(|(knob, _, text)| format!("@{}={text}", knob.name())).collect()
    }

    #[inline]
    pub fn apply<'a>(&self, mut query: Query<'a>) -> Query<'a> {
        for &(knob, value, _) in &self.0 {
            match knob {
                Knob::Memory => query.memory = value,
                Knob::Perimeter => query.perimeter = Some(value as u32),
                Knob::Transposition => query.transposition = Some(value),
                Knob::Searches => query.searches = Some(value),
            }
        }
        query
    }
}
