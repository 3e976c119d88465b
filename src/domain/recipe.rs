//! The options of `generate` that determine a dataset's rows. They are stored with the dataset, so
//! that it can be generated again.

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::records::variant::StoredVariant;
use crate::search::DEFAULT_MEMORY;
use crate::wording::unknown_name;

/// An option of `generate` that only some puzzles have.
#[derive(Clone, Copy)]
pub struct Flag {
    pub name: &'static str,
    pub help: &'static str,
    /// The name that `--help` shows for the value, which is a whole number. A switch has none.
    pub value_name: Option<&'static str>,
    pub default: Option<&'static str>,
    /// The other flags, or fields of [`Recipe`], that cannot be given with it.
    pub excludes: &'static [&'static str],
}

pub const UNIFORM_DEPTH: Flag =
    Flag::switch("uniform", "Draw every position of a depth with the same chance");

impl Flag {
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, help, value_name: None, default: None, excludes: &[] }
    }

    pub const fn number(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self { value_name: Some(value_name), ..Self::switch(name, help) }
    }

    pub const fn excluding(self, excludes: &'static [&'static str]) -> Self {
        Self { excludes, ..self }
    }

    pub fn replaces_depth(&self) -> bool {
        self.excludes.contains(&"depth")
    }
}

/// Everything that determines the rows of a generated dataset. The field names are part of the file
/// formats of checkpoints, shards and a dataset's record of origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub puzzle: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub metric: String,
    #[serde(rename = "puzzle_variant", default, skip_serializing_if = "StoredVariant::is_plain")]
    pub variant: StoredVariant,
    #[serde(serialize_with = "write_depths", deserialize_with = "read_depths")]
    pub depth: RangeInclusive<u32>,
    pub count: u64,
    pub seed: u64,
    pub hardest_of: Option<u64>,
    pub rank_by: String,
    pub memory: u64,
    /// The values of the puzzle's own flags.
    #[serde(flatten)]
    pub flags: Map<String, Value>,
}

impl Recipe {
    /// Makes a recipe with the defaults of `generate`.
    pub fn new(puzzle: &str, depth: u32, count: u64) -> Self {
        Self {
            puzzle: puzzle.to_owned(),
            metric: String::new(),
            variant: StoredVariant::default(),
            depth: depth..=depth,
            count,
            seed: 1,
            hardest_of: None,
            rank_by: "all".to_owned(),
            memory: DEFAULT_MEMORY,
            flags: Map::new(),
        }
    }

    pub fn with(mut self, flag: &str, value: impl Into<Value>) -> Self {
        self.flags.insert(flag.to_owned(), value.into());
        self
    }

    /// Sets the depth and the puzzle's options, with the checks that the command line would make. A
    /// switch is on unless its value is 0.
    pub fn with_options(
        mut self,
        depth: Option<&str>,
        options: &[(String, u32)],
        flags: &[Flag],
    ) -> Result<Self> {
        let mut given = Vec::new();
        for (name, value) in options {
            let unknown = || unknown_name("option", name, flags.iter().map(|flag| flag.name));
            let flag = flags.iter().find(|flag| flag.name == name).with_context(unknown)?;
            if flag.value_name.is_some() {
                self = self.with(name, *value);
                given.push(flag);
            } else if *value != 0 {
                self = self.with(name, true);
                given.push(flag);
            }
        }
        let mut names = Vec::from_iter(given.iter().map(|flag| flag.name));
        if depth.is_some() {
            names.push("depth");
        }
        for flag in &given {
            if let Some(other) = flag.excludes.iter().find(|other| names.contains(other)) {
                bail!("`{}` cannot be given with `{other}`", flag.name);
            }
        }
        self.depth = match depth {
            Some(text) => depths(text)?,
            None if given.iter().any(|flag| flag.replaces_depth()) => 0..=0,
            None => bail!("`depth` is missing"),
        };
        Ok(self)
    }

    pub fn is_on(&self, flag: &Flag) -> bool {
        self.flags.get(flag.name) == Some(&Value::Bool(true))
    }

    pub fn number(&self, flag: &Flag) -> Option<u32> {
        self.flags.get(flag.name)?.as_u64()?.try_into().ok()
    }

    /// Returns how many distinct positions are generated for each depth, before the hardest are
    /// selected.
    pub fn pool(&self) -> u64 {
        self.hardest_of.unwrap_or(self.count)
    }

    /// Returns the budget for tables if it affects the rows and is not the default. It affects them
    /// only through the ranking of `--hardest-of`.
    pub fn ranking_memory(&self) -> Option<u64> {
        self.hardest_of.and(Some(self.memory)).filter(|&memory| memory != DEFAULT_MEMORY)
    }

    /// Returns the arguments of `generate` that reproduce this recipe, without `-o`.
    pub fn arguments(&self, flags: &[Flag]) -> Vec<String> {
        let mut words = self.variant.arguments(&self.puzzle);
        let option = |name: &str, value: &dyn Display| [format!("--{name}"), value.to_string()];
        if !flags.iter().any(|flag| flag.replaces_depth() && self.is_on(flag)) {
            let low = self.depth.start();
            let high = self.depth.end();
            let depth = if low == high { low.to_string() } else { format!("{low}-{high}") };
            words.extend(option("depth", &depth));
        }
        words.extend(option("count", &self.count));
        if !self.metric.is_empty() {
            words.extend(option("metric", &self.metric));
        }
        words.extend(option("seed", &self.seed));
        for flag in flags {
            if self.is_on(flag) {
                words.push(format!("--{}", flag.name));
            } else if let Some(number) = self.number(flag)
                && flag.default != Some(&number.to_string())
            {
                words.extend(option(flag.name, &number));
            }
        }
        if let Some(pool) = self.hardest_of {
            words.extend(option("hardest-of", &pool));
        }
        if let Some(memory) = self.ranking_memory() {
            words.extend(option("memory", &memory));
        }
        if self.rank_by != "all" {
            words.extend(option("rank-by", &self.rank_by));
        }
        words
    }
}

/// Where a dataset's rows came from.
pub struct Origin {
    /// The recipes that generated the rows. The list is empty if they are not known.
    pub recipes: Vec<Recipe>,
    /// Whether the rows are exactly what the recipes generate, in the same order. It is false if
    /// rows were removed, moved, relabeled or added.
    pub is_unchanged: bool,
}

/// Parses a depth such as `5`, or a range such as `3-7`.
pub fn depths(text: &str) -> Result<RangeInclusive<u32>> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str| {
        text.trim().parse::<u8>().ok().context("expected a depth such as 5, or a range such as 3-7")
    };
    let low = number(low)?;
    let high = number(high)?;
    ensure!(low <= high, "the lower depth comes first, as in {high}-{low}");
    Ok(low.into()..=high.into())
}

fn write_depths<S: Serializer>(depths: &RangeInclusive<u32>, output: S) -> Result<S::Ok, S::Error> {
    output.collect_str(&format_args!("{}-{}", depths.start(), depths.end()))
}

fn read_depths<'a, D: Deserializer<'a>>(input: D) -> Result<RangeInclusive<u32>, D::Error> {
    depths(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}
