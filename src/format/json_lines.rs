//! Reading JSON Lines as a table: an object a line, a column a key.

use std::collections::HashMap;
use std::fmt;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

const MAX_KEYS: usize = 1000;

/// An object's members in their order, repeated keys too, with each value as it was written.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

fn objects(text: &str) -> impl Iterator<Item = (u64, Result<Members<'_>>)> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| {
        let members = serde_json::from_str(line).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            anyhow!("column {}: {cause}; JSON Lines has one object a line", error.column().max(1))
        });
        (number, members)
    })
}

pub struct JsonLines<'a> {
    name: &'a str,
    text: &'a str,
    /// The keys of all lines, as first spelled.
    pub titles: Vec<String>,
    places: HashMap<String, usize>,
}

impl<'a> JsonLines<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Result<Self> {
        let (mut titles, mut places) = (Vec::new(), HashMap::new());
        for (line, members) in objects(text) {
            for (key, _) in members.map_err(|error| anyhow!("{name}, line {line}, {error}"))?.0 {
                places.entry(key.trim().to_lowercase()).or_insert_with(|| {
                    titles.push(key.trim().to_owned());
                    titles.len() - 1
                });
                ensure!(
                    titles.len() <= MAX_KEYS,
                    "{name}, line {line}: there are more keys than the limit of {MAX_KEYS}"
                );
            }
        }
        Ok(Self { name, text, titles, places })
    }

    /// Hands each row to `visit`, whose errors get the file and line added. A string is its text,
    /// `null` is empty, and any other value stays JSON.
    pub fn read(&self, mut visit: impl FnMut(&[Option<String>], u64) -> Result<()>) -> Result<()> {
        for (line, members) in objects(self.text) {
            let visit_row = || {
                let mut cells = vec![None; self.titles.len()];
                for (key, value) in members?.0 {
                    let text = match value.get() {
                        "null" => String::new(),
                        string if string.starts_with('"') => serde_json::from_str(string)?,
                        other => other.to_owned(),
                    };
                    let earlier = cells[self.places[&key.trim().to_lowercase()]].replace(text);
                    ensure!(earlier.is_none(), "the key `{key}` occurs twice");
                }
                visit(&cells, line)
            };
            visit_row().with_context(|| format!("{}, line {line}", self.name))?;
        }
        Ok(())
    }
}
