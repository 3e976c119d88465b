//! How each kind of table is made.

use crate::puzzles::cube::metric::Metric;
use crate::search::tables::cache::Stored;

/// How one kind of table is made.
pub trait Table: Sized + Send + Sync {
    /// What the table's lookups need beside its stored entries.
    type Index: Sync;
    fn build(metric: Metric, index: &Self::Index, name: &str) -> Stored;
    fn new(index: Self::Index, stored: Stored) -> Self;
}
