//! A position of some puzzle, with what is claimed of it.

use anyhow::{Context, Result, ensure};

use crate::puzzles::{self, Puzzle, State};
use crate::records::dataset::{Claim, Row};
use crate::search::Move;

#[derive(Clone)]
pub struct Instance {
    pub id: Box<str>,
    pub puzzle: &'static dyn Puzzle,
    pub state: State,
    pub limit: Option<u32>,
    pub claim: Claim,
    /// Empty if the dataset gives none.
    pub solution: Box<[Move]>,
    /// Where it stands in its file; 0 if it came from none.
    pub line: u32,
}

impl Instance {
    /// A row without an id is named by its `number` among the rows, from 1.
    pub fn from_row(row: Row, number: usize, line: u64) -> Result<Self> {
        ensure!(!row.puzzle.is_empty(), "the column `puzzle` is empty");
        let puzzle = puzzles::find(row.puzzle, row.metric)?;
        puzzle.check_limit(row.limit)?;
        ensure!(
            row.claim != Claim::Unsolvable || row.limit.is_some(),
            "the label `unsolvable` needs a limit"
        );
        Ok(Self {
            id: if row.id.is_empty() { number.to_string().into() } else { row.id.into() },
            puzzle,
            state: puzzle.parse_state(row.state)?,
            limit: row.limit,
            claim: row.claim,
            solution: puzzle.parse_moves(row.solution).context("in the solution")?.into(),
            line: line as u32,
        })
    }
}
