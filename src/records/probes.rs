//! `probes.json`: what a run saw of the inside of its searches, for its report to explain.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::run_files::PROBES;
use crate::store::file;

/// Of one puzzle and metric.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Probes {
    pub puzzle: String,
    pub metric: String,
    pub bounds: Vec<Bound>,
    pub levels: Option<Levels>,
    pub growth: Vec<Growth>,
    pub tree: Option<SmallTree>,
}

/// The fewest moves left with which a rule, alone, lets positions pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bound {
    pub rule: String,
    /// The true distance and the bound of some instances, and of positions along their solutions.
    pub starts: Vec<(u32, u32)>,
    pub along: Vec<(u32, u32)>,
}

/// The estimated nodes in each level of the last iteration, as a mean over the deepest instances.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Levels {
    pub moves: u32,
    pub instances: usize,
    pub sets: Vec<SetLevels>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetLevels {
    pub set: String,
    /// Its rules with memory, which were left out.
    pub without: Vec<String>,
    pub nodes: Vec<f64>,
}

/// By what factors a set's whole trees grow when instances of this depth get 1 and 2 moves deeper.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growth {
    pub set: String,
    pub moves: u32,
    pub factors: [f64; 2],
}

/// One whole iteration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SmallTree {
    pub set: String,
    pub state: String,
    pub moves: u32,
    /// The start comes first, and a node's parent before it.
    pub nodes: Vec<TreeNode>,
}

/// A node that was expanded, or a solution.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TreeNode {
    pub parent: usize,
    pub played: String,
    pub is_solved: bool,
    pub cuts: Vec<TreeCuts>,
}

/// The children of one node that end alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TreeCuts {
    /// Empty for last moves that solve nothing.
    pub rule: String,
    pub were_played: bool,
    pub count: usize,
}

/// None, if the folder has no such file.
pub fn read(folder: &Path) -> Result<Vec<Probes>> {
    let path = folder.join(PROBES);
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&path)?)?);
    if path.exists() {
        read().with_context(|| format!("cannot read {}", path.display()))
    } else {
        Ok(Vec::new())
    }
}

pub fn write(folder: &Path, probes: &[Probes]) -> Result<()> {
    file::replace(&folder.join(PROBES), |file| Ok(serde_json::to_writer(file, probes)?))
}
