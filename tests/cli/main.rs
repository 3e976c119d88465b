//! Tests of the real binary, as one test program so that it is linked once.

mod answers;
mod audit;
mod checkpoints;
mod compare;
mod contests;
mod examples;
mod export;
mod files;
mod fixtures;
mod generate;
mod golden;
mod interrupting;
mod judge;
mod label;
mod learning;
mod ownership;
mod rendering;
mod report;
mod resume;
mod run;
mod sandbox;
mod shards;
mod solve;
mod studies;
mod tables;
mod tiles;
