//! Rows from within JSON values, chosen by a dotted path or a JSONPath.

use std::collections::HashSet;
use std::ptr;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use serde_json_path::JsonPath;

use super::raw::{self, File};
use super::record::{COLUMN_ADVICE, Record};
use crate::wording::quoted;

/// A path is followed in a tree, which takes many times the memory of its text.
const MAX_VALUE_BYTES: usize = 64 << 20;

pub struct Path<'a> {
    text: &'a str,
    query: JsonPath,
}

impl<'a> Path<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let query = if text.starts_with('$') {
            text.to_owned()
        } else if text.contains(['[', '*']) {
            format!("${}{text}", if text.starts_with(['[', '.']) { "" } else { "." })
        } else {
            // In brackets, a key may hold any character.
            text.split('.').fold("$".to_owned(), |path, key| format!("{path}[{}]", json!(key)))
        };
        let query = JsonPath::parse(&query)
            .with_context(|| format!("--column {} is no JSONPath", quoted(&query)))?;
        Ok(Self { text, query })
    }

    /// A row for each match, in the file's order.
    pub fn records(&self, file: File) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for text in file.values() {
            let text = text?;
            self.follow(file, text, &mut records).with_context(|| file.place(text))?;
        }
        ensure!(
            records.iter().any(|record| !record.value.is_empty()),
            "{} has nothing at {}; {COLUMN_ADVICE}",
            file.name,
            quoted(self.text)
        );
        Ok(records)
    }

    /// A path that finds nothing from the top of a list starts from each of its items. Whatever
    /// has no match gets a row without the cell, so that it is not lost in silence.
    fn follow(&self, file: File, text: &str, records: &mut Vec<Record>) -> Result<()> {
        ensure!(
            text.len() <= MAX_VALUE_BYTES,
            "this value is larger than a path's limit of {} MiB; save its items as JSON Lines",
            MAX_VALUE_BYTES >> 20
        );
        let tree: Value = serde_json::from_str(text).map_err(|error| raw::cause(&error))?;
        let starts = match (&tree, raw::items(text)) {
            (Value::Array(trees), Some(texts)) if self.query.query(&tree).is_empty() => {
                trees.iter().zip(texts).collect()
            }
            _ => vec![(&tree, text)],
        };
        for (tree, text) in starts {
            let matches: HashSet<_> =
                self.query.query(tree).into_iter().map(ptr::from_ref).collect();
            if matches.is_empty() {
                let start = file.span(text).start;
                records.push(Record { value: start..start, ..Record::default() });
            }
            gather(file, text, tree, &matches, records)?;
        }
        Ok(())
    }
}

/// Walks a value's text beside its tree, to find where the matches stand. A row's other cells are
/// those of the largest object that holds no other match.
fn gather(
    file: File,
    text: &str,
    tree: &Value,
    matches: &HashSet<*const Value>,
    records: &mut Vec<Record>,
) -> Result<()> {
    match tree {
        _ if matches.contains(&ptr::from_ref(tree)) => {
            records.push(Record { value: file.span(text), ..Record::default() })
        }
        Value::Array(trees) => {
            for (text, tree) in raw::items(text).into_iter().flatten().zip(trees) {
                gather(file, text, tree, matches, records)?;
            }
        }
        Value::Object(trees) => {
            let (members, before) = (raw::members(text)?, records.len());
            ensure!(members.len() == trees.len(), "an object has the same key twice");
            for (key, text) in members {
                gather(file, text, &trees[&key], matches, records)?;
            }
            if let [only] = &mut records[before..] {
                only.object = file.span(text);
            }
        }
        _ => {}
    }
    Ok(())
}
