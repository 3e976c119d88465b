//! Tests of the real binary, as one test program so that it is linked once.

mod checkpoints;
mod interrupting;
mod label;
mod resume;
mod run;
mod sandbox;
mod shards;
mod solve;
