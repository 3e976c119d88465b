//! Which `generate` command made a dataset.
//!
//! The command leaves its recipe in a hidden file beside the dataset, with a checksum of the rows.
//! The commands of the first format leave no such file, and never will: their ids hold the recipe.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use digest_io::IoWrapper;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::writing;
use crate::domain::Instance;
use crate::domain::recipe::{Origin, Recipe};
use crate::puzzles::released_ids;
use crate::store::file;

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(rename = "prunelab_origin")]
    format_version: u32,
    /// Of the dataset as it was written.
    sha256: String,
    recipe: Recipe,
}

fn record_of(dataset: &Path) -> PathBuf {
    let dataset = dataset.canonicalize().unwrap_or(dataset.to_owned());
    let name = dataset.file_name().unwrap_or_default().to_string_lossy();
    dataset.with_file_name(format!(".{name}.prunelab-origin"))
}

fn sha256(instances: &[Instance]) -> Result<String> {
    let mut hash = IoWrapper(Sha256::new());
    writing::write(&mut hash, instances)?;
    Ok(hex::encode(hash.0.finalize()))
}

pub fn record(dataset: &Path, recipe: Recipe, instances: &[Instance]) -> Result<()> {
    if released_ids::origin(instances).is_unchanged {
        return Ok(());
    }
    let record = Record { format_version: 1, sha256: sha256(instances)?, recipe };
    file::replace(&record_of(dataset), |file| Ok(serde_json::to_writer(file, &record)?))
}

pub fn of(dataset: &Path, instances: &[Instance]) -> Result<Origin> {
    let text = fs::read(record_of(dataset)).unwrap_or_default();
    Ok(match serde_json::from_slice::<Record>(&text) {
        Ok(record) if record.sha256 == sha256(instances)? => {
            Origin { recipes: vec![record.recipe], is_unchanged: true }
        }
        _ => released_ids::origin(instances),
    })
}
