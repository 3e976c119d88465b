//! Chooses the column that holds the answers, when the user has not named it.
//!
//! A dataset has a column `solution` too. If a model's answers were added to a copy of the dataset,
//! scoring `solution` would give any model full marks, so this module looks for that mistake.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::input::rows::column_index;
use crate::progress::warn;
use crate::records::dataset::COLUMNS;
use crate::records::variant;
use crate::wording::quoted;

pub const RESPONSE: &str = "response";
pub const SOLUTION: &str = "solution";

/// Columns that never hold a model's answers: those that `label` and `export` add to a dataset, and
/// the solver's reported cost.
const NON_ANSWER_COLUMNS: [&str; 9] = [
    "prompt",
    "first_moves",
    "scramble",
    "judge_input",
    "input_solution",
    "input_label",
    "input_state",
    "nodes",
    "seconds",
];
/// Parts of the names that tools give to a model's output.
const ANSWER_WORDS: [&str; 12] = [
    "answer", "complet", "content", "generat", "message", "moves", "output", "pred", "reply",
    "resp", "solution", "text",
];

fn is_dataset(keys: &[String]) -> bool {
    ["state", "label"].iter().any(|name| column_index(name, keys).is_some())
}

/// The column to read by default, for a file whose first rows have these keys.
pub fn default(file: &str, keys: &[String]) -> Result<&'static str> {
    let has = |name| column_index(name, keys).is_some();
    match (has(RESPONSE), has(SOLUTION)) {
        (true, false) => Ok(RESPONSE),
        (true, true) if is_dataset(keys) => Ok(RESPONSE),
        (_, true) => Ok(SOLUTION),
        (false, false) => bail!(
            "{file}: there is no column `solution` or `response`; name the one that holds the \
             answers with --column. It has {}",
            Vec::from_iter(keys.iter().take(20).map(quoted)).join(", ")
        ),
    }
}

/// How much a column looks like a model's answers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The column holds single words, so it may be only a name, such as the solver's.
    Slight,
    Strong,
}

/// Finds the column, other than `solution`, that most likely holds this row's answer.
/// `dataset_columns` are the columns of the dataset that is judged.
pub fn likeliest_other_column(
    row: &Value,
    id_column: &str,
    dataset_columns: &[String],
) -> Option<(Likeness, String)> {
    let likeness = |key: &str, value: &Value| {
        let name = key.trim().to_lowercase();
        let is_number =
            value.as_str().is_some_and(|text| text.replace(',', ".").parse::<f64>().is_ok());
        let is_known = COLUMNS
            .iter()
            .chain(&NON_ANSWER_COLUMNS)
            .chain(&[variant::COLUMN])
            .any(|known| *known == name);
        if is_known || is_number || key.eq_ignore_ascii_case(id_column) {
            return None;
        }
        let is_word =
            |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_-+./:".contains(c));
        match value {
            Value::Number(_) | Value::Bool(_) => None,
            _ if ANSWER_WORDS.iter().any(|word| name.contains(word)) => Some(Likeness::Strong),
            _ if column_index(key, dataset_columns).is_some() => None,
            Value::Null => Some(Likeness::Slight),
            Value::String(text) if is_word(text) => Some(Likeness::Slight),
            _ => Some(Likeness::Strong),
        }
    };
    let members = row.as_object()?.iter().filter(|(key, _)| !key.is_empty());
    let (likeness, key) =
        members.filter_map(|(key, value)| Some((likeness(key, value)?, key))).max()?;
    Some((likeness, key.clone()))
}

/// The signs that a file's `solution` column is copied from the dataset, and is not the solver's.
#[derive(Default)]
pub struct CopySigns {
    pub other_column: Option<(Likeness, String)>,
    /// Whether some row's answer is the dataset's solution.
    pub repeats: bool,
    /// Whether some row's answer is not the dataset's solution.
    pub differs: bool,
}

impl CopySigns {
    /// Fails if it is unclear which column holds the answers, and warns if another column might.
    pub fn check(&self, file: &str, keys: &[String]) -> Result<()> {
        let Some((likeness, other_column)) = &self.other_column else { return Ok(()) };
        let is_copy = self.repeats && !self.differs;
        let is_ambiguous = match likeness {
            Likeness::Strong => is_copy || is_dataset(keys),
            Likeness::Slight => is_copy && is_dataset(keys),
        };
        let flag = format!(
            "--column {}",
            shlex::try_quote(other_column).unwrap_or_default().escape_debug()
        );
        let other_column = quoted(other_column);
        if is_ambiguous {
            bail!(
                "{file}: its `solution` may be the dataset's own, and the column {other_column} may hold \
                 the answers; choose with {flag} or --column solution"
            );
        }
        if *likeness == Likeness::Strong {
            warn(format_args!("{file}: scoring `solution`; to score {other_column}, add {flag}"));
        }
        Ok(())
    }
}
