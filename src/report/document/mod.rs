//! A report as blocks, and the formats that it is written in.
//!
//! Prose is a plain string in which [`code`] marks names. Every format escapes all of it, so
//! users' text stays text wherever it is put.

mod block;
pub mod html;
pub mod latex;
pub mod markdown;
mod table;
pub mod text;

pub use block::{Answer, Block, Exhibit, Finding};
pub use table::{Cell, Field, Table, field};
