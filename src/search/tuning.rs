//! The named settings of rules, which a sweep varies: `all@memory=10M@perimeter=4`.

use anyhow::{Context, Result, ensure};

use super::memory::{self, SMALLEST_BUDGET};
use super::query::{MAX_LENGTH, Query};
use crate::wording::unknown_name;

const SMALLEST_TRANSPOSITION_TABLE: u64 = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Knob {
    Memory,
    Perimeter,
    Transposition,
}

impl Knob {
    const ALL: [Self; 3] = [Self::Memory, Self::Perimeter, Self::Transposition];

    pub fn name(self) -> &'static str {
        ["memory", "perimeter", "transposition"][self as usize]
    }

    /// The knob and the rest of `NAME=VALUE`.
    pub fn parse(text: &str) -> Result<(Self, &str)> {
        let (name, value) = text.split_once('=').context("expected NAME=VALUE, as memory=10M")?;
        let knob = Self::ALL.into_iter().find(|knob| knob.name().eq_ignore_ascii_case(name.trim()));
        Ok((knob.with_context(|| unknown_name("setting", name, Self::ALL.map(Self::name)))?, value))
    }

    pub fn value(self, text: &str) -> Result<u64> {
        let (least, needs) = match self {
            Self::Memory => (SMALLEST_BUDGET, "the smallest tables need"),
            Self::Transposition => (SMALLEST_TRANSPOSITION_TABLE, "a transposition table needs"),
            Self::Perimeter => {
                let depth =
                    text.trim().parse().ok().filter(|depth| (1..=MAX_LENGTH).contains(depth));
                return depth.map(u64::from).context("expected a depth of 1 move or more");
            }
        };
        let bytes = memory::parse_size(text)?;
        ensure!(bytes >= least, "{needs} {}", memory::size_text(least));
        Ok(bytes)
    }
}

/// The settings that differ from the usual, each with its value as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tuning(pub Vec<(Knob, u64, String)>);

impl Tuning {
    pub fn with(mut self, knob: Knob, text: &str) -> Result<Self> {
        ensure!(self.0.iter().all(|setting| setting.0 != knob), "`{}` is set twice", knob.name());
        let value = knob.value(text).with_context(|| format!("{}={text}", knob.name()))?;
        self.0.push((knob, value, text.split_whitespace().collect()));
        Ok(self)
    }

    /// The set and the settings of `SET@NAME=VALUE…`.
    pub fn split(text: &str) -> Result<(&str, Self)> {
        let mut parts = text.split('@');
        let set = parts.next().unwrap_or_default();
        let add = |tuning: Self, part| {
            Knob::parse(part).and_then(|(knob, value)| tuning.with(knob, value))
        };
        Ok((set, parts.try_fold(Self::default(), add)?))
    }

    /// What follows a set's name.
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
            }
        }
        query
    }
}
