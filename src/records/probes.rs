//! `probes.json`: measurements of the inside of a run's searches, with which its report explains
//! why the rules help.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::run_files::PROBES;
use crate::store::file;

/// The measurements for one puzzle and metric.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Probes {
    pub puzzle: String,
    pub metric: String,
    pub bounds: Vec<Bound>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub valuations: Vec<Valuation>,
    pub levels: Option<Levels>,
    pub growth: Vec<Growth>,
    pub tree: Option<SmallTree>,
}

/// One rule's lower bounds. The bound of a position is the fewest moves left with which the rule,
/// on its own, does not cut it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bound {
    pub rule: String,
    /// The pair (true distance, bound) for each of some instances.
    pub starts: Vec<(u32, u32)>,
    /// The same pairs for positions along the solutions of those instances.
    pub along: Vec<(u32, u32)>,
}

/// The values of a heuristic that may overestimate, as it gives them and not rounded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Valuation {
    pub rule: String,
    /// The pair (proven distance, value) for each of some instances.
    pub starts: Vec<(u32, f32)>,
    /// The same pairs for positions along the solutions of some of them.
    pub along: Vec<(u32, f32)>,
}

/// The estimated nodes in each level of the last iteration, as a mean over the deepest instances.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Levels {
    pub moves: u32,
    pub instances: usize,
    pub sets: Vec<SetLevels>,
}

/// The nodes in each level for one rule set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetLevels {
    pub set: String,
    /// The set's stateful rules, whose cuts depend on what was searched before. The estimate leaves
    /// them out.
    pub without: Vec<String>,
    pub nodes: Vec<f64>,
}

/// The factors by which a rule set's search trees grow when instances of depth `moves` get one and
/// two moves deeper.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growth {
    pub set: String,
    pub moves: u32,
    pub factors: [f64; 2],
}

/// The whole search tree of one iteration, small enough to draw.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SmallTree {
    pub set: String,
    pub state: String,
    pub moves: u32,
    /// The root comes first, and every node comes after its parent.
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

/// The children of one node that were cut in the same way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TreeCuts {
    /// The rule that cut them. It is empty for last moves that did not solve the puzzle.
    pub rule: String,
    pub were_played: bool,
    pub count: usize,
}

/// Returns an empty list if the folder has no such file.
pub fn read(folder: &Path) -> Result<Vec<Probes>> {
    let path = folder.join(PROBES);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(folder: &Path, probes: &[Probes]) -> Result<()> {
    file::replace(&folder.join(PROBES), |file| Ok(serde_json::to_writer(file, probes)?))
}
