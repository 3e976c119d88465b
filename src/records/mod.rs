//! What our own files hold. Nothing here knows a puzzle.

pub mod checkpoint;
pub mod dataset;
pub mod extras;
pub mod manifest;
pub mod probes;
pub mod results;
pub mod run_files;
pub mod shard;
pub mod stream;
