//! A report as a list of blocks (headings, paragraphs, tables and plots), and a renderer for each
//! output format.
//!
//! The text in a block is prose: a plain string in which [`code`](super::prose::code) marks names.
//! Every renderer escapes all of it, so that text from users can never turn into markup.

mod block;
pub mod html;
pub mod latex;
pub mod markdown;
mod table;
pub mod text;

pub use block::{Block, Chart, ChartRow, Exhibit, Finding, push_findings};
pub use table::{Field, ReportTable, TableCell, field};
