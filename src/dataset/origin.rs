//! Ids that record the options of `generate`, so that any copy of a dataset can say how to make it
//! again: `mayan-d05-slack1-seed42-colors4-0001`.

use std::fmt::Display;

use super::Instance;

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
