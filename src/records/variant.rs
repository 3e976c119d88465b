//! How files name a variant of a puzzle, as in `definition=minx.3fa9c1d2e4b57a60.tws; moves=U,R`.
//! Datasets, recipes and manifests all hold this text beside the puzzle's name and metric.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::wording::quoted;

/// The dataset column that holds the text. It is written only if a row needs it.
pub const COLUMN: &str = "puzzle_variant";

/// The parts of the text, in order. The target is last, so it may hold any character.
const KEYS: [&str; 3] = ["definition=", "moves=", "target="];
const SEPARATOR: &str = "; ";

/// All fields are empty for a puzzle that its name and metric describe fully.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct StoredVariant {
    /// The name of the definition's file, which lies in the same folder as the file that names it.
    pub definition: String,
    pub moves: String,
    pub target: String,
}

impl StoredVariant {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// The words that choose this variant of the puzzle `name` on the command line.
    pub fn arguments(&self, name: &str) -> Vec<String> {
        let puzzle = if self.definition.is_empty() { name } else { &self.definition };
        let mut words = vec![puzzle.to_owned()];
        for (flag, value) in [("--moves", &self.moves), ("--target", &self.target)] {
            if !value.is_empty() {
                words.extend([flag.to_owned(), value.clone()]);
            }
        }
        words
    }
}

impl Display for StoredVariant {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let mut separator = "";
        for (key, value) in KEYS.into_iter().zip([&self.definition, &self.moves, &self.target]) {
            if !value.is_empty() {
                write!(formatter, "{separator}{key}{value}")?;
                separator = SEPARATOR;
            }
        }
        Ok(())
    }
}

impl FromStr for StoredVariant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rest = text;
        let [definition, moves, target] = KEYS.map(|key| {
            let Some(after_key) = rest.strip_prefix(key) else { return String::new() };
            let split = after_key.split_once(SEPARATOR).filter(|_| key != "target=");
            let (value, after_value) = split.unwrap_or((after_key, ""));
            rest = after_value;
            value.to_owned()
        });
        ensure!(
            rest.is_empty(),
            "`{COLUMN}` cannot hold {}; its form is `definition=FILE; moves=MOVES; target=TARGET`, \
             where each part may be left out",
            quoted(rest)
        );
        Ok(Self { definition, moves, target })
    }
}

impl TryFrom<String> for StoredVariant {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<StoredVariant> for String {
    fn from(variant: StoredVariant) -> Self {
        variant.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_comes_back_and_unknown_parts_are_refused() {
        for text in ["", "moves=U,R", "definition=a.1.tws; target=1 2; moves=3", "target=spiral"] {
            assert_eq!(text.parse::<StoredVariant>().unwrap().to_string(), text);
        }
        let variant: StoredVariant = "moves=U; target=a; b".parse().unwrap();
        assert_eq!((&*variant.moves, &*variant.target), ("U", "a; b"));
        for text in ["U,R", "moves=U; speed=3", "moves=U; definition=a.tws"] {
            assert!(text.parse::<StoredVariant>().is_err(), "{text}");
        }
    }
}
