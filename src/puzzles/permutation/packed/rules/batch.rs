//! What the rules that read tables have in common. Each is written for a batch of nodes.

use super::super::puzzle::Packed;
use super::super::state::Colors;
use super::super::tables::Positions;
use crate::search::NodeBatch;

/// The name of the tables that these rules share.
pub const TABLES: &str = "near the goal";

pub fn positions<'a, C: Colors>(batch: &NodeBatch<'a, Packed<C>>) -> Positions<'a, C> {
    Positions { states: batch.states, indices: batch.indices, left: batch.first.left }
}
