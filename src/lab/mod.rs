//! The entry point of the library. A [`Lab`] registers puzzles, rules and solvers, and then runs
//! the command line or searches with them.

mod added_rules;
mod arrays;
mod builder;
mod built_in;
#[cfg(test)]
mod outsider_tests;
mod parts;
mod row_rules;
mod search;
#[cfg(test)]
mod tests;
mod validate;

pub use arrays::Arrays;
pub use builder::Lab;
pub use built_in::BuiltIn;
pub use parts::{Presentation, Symmetric, Uniform};
pub use search::{Found, Search};
