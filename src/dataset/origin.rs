//! Records which `generate` command made a dataset, so that a dataset card can say how to rebuild
//! it.
//!
//! The command saves its recipe in a hidden file beside the dataset, with a checksum of the rows.
//! No such file is written for a dataset in the first format, whose ids already hold the recipe.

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
struct OriginRecord {
    #[serde(rename = "prunelab_origin")]
    format_version: u32,
    /// The SHA-256 of the dataset as it was written.
    sha256: String,
    recipe: Recipe,
}

fn record_path(dataset: &Path) -> PathBuf {
    let dataset = dataset.canonicalize().unwrap_or(dataset.to_owned());
    let name = dataset.file_name().unwrap_or_default().to_string_lossy();
    dataset.with_file_name(format!(".{name}.prunelab-origin"))
}

fn sha256(instances: &[Instance]) -> Result<String> {
    let mut hash = IoWrapper(Sha256::new());
    writing::write(&mut hash, instances)?;
    Ok(hex::encode(hash.0.finalize()))
}

/// What the ids tell. The first format had no variants, though their ids may look like its ids.
fn from_ids(instances: &[Instance]) -> Origin {
    if writing::has_variants(instances) {
        return Origin { recipes: Vec::new(), is_unchanged: false };
    }
    released_ids::origin(instances)
}

/// Saves the recipe beside the dataset, unless the ids already hold it.
pub fn record(dataset: &Path, recipe: Recipe, instances: &[Instance]) -> Result<()> {
    if from_ids(instances).is_unchanged {
        return Ok(());
    }
    let record = OriginRecord { format_version: 1, sha256: sha256(instances)?, recipe };
    file::replace(&record_path(dataset), |file| Ok(serde_json::to_writer(file, &record)?))
}

/// The dataset's origin: its saved recipe if the rows are unchanged, or else what the ids tell.
pub fn of(dataset: &Path, instances: &[Instance]) -> Result<Origin> {
    let text = fs::read(record_path(dataset)).unwrap_or_default();
    Ok(match serde_json::from_slice::<OriginRecord>(&text) {
        Ok(record) if record.sha256 == sha256(instances)? => {
            Origin { recipes: vec![record.recipe], is_unchanged: true }
        }
        _ => from_ids(instances),
    })
}
