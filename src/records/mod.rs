//! The formats of the files that prunelab writes and reads back. Nothing here depends on a
//! particular puzzle.

pub mod checkpoint;
pub mod dataset;
pub mod extras;
pub mod manifest;
pub mod probes;
pub mod results;
pub mod run_files;
pub mod shard;
pub mod stream;
pub mod variant;
