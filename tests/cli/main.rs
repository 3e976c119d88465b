//! Tests of the real binary, as one test program so that it is linked once.

mod label;
mod run;
mod sandbox;
mod solve;
