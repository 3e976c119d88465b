//! Looking for instances on which a pruning rule breaks its guarantee.

mod bounds;
mod brute;
mod examiner;
#[cfg(test)]
mod tests;
mod text;
mod trials;

pub use examiner::Examiner;
pub use trials::Audit;
