//! The two kinds of table that bound a position's distance, and the choice of their sizes.
//!
//! A *filter* is a Bloom filter of the positions within some distance of the goal, its *radius*. A
//! *pattern database* holds the exact distances of a few pieces. The tables of a puzzle and a budget
//! form a list of *tiers*, each with one table more than the last, and longer iterations use higher
//! tiers.

mod filter;
mod growth;
mod lookups;
mod pattern;
mod pattern_build;
mod pattern_choice;
mod store;
mod tiers;

pub use lookups::Positions;
pub use pattern::Pattern;
pub use store::Tables;
