//! An instance: a position to solve, with its limit and with what its dataset claims about it.

use anyhow::{Context, Result, ensure};

use super::check::Problem;
use super::definition::Domain;
use super::model::State;
use super::registry::Registry;
use crate::records::dataset::{Claim, DatasetRow};
use crate::search::{Goal, Move};
use crate::sorting;

#[derive(Clone)]
pub struct Instance {
    pub id: Box<str>,
    pub puzzle: &'static Domain,
    pub state: State,
    pub limit: Option<u32>,
    pub claim: Claim,
    /// The dataset's solution. It is empty if the dataset gives none.
    pub solution: Box<[Move]>,
    /// The instance's line in its file, or 0 if it did not come from a file.
    pub line: u32,
}

impl Instance {
    /// Makes an instance of a position that did not come from a file.
    pub fn unlabeled(puzzle: &'static Domain, state: State, limit: Option<u32>) -> Self {
        let claim = Claim::Unlabeled(None);
        Self { id: "".into(), puzzle, state, limit, claim, solution: [].into(), line: 0 }
    }

    /// Returns the puzzles that occur among the instances: the registered ones in their order, and
    /// then the others as they appear.
    pub fn puzzles(registry: &'static Registry, instances: &[Self]) -> Vec<&'static Domain> {
        let mut puzzles =
            Vec::from_iter(Self::first_of_each(instances).iter().map(|row| row.puzzle));
        let position = |puzzle| registry.domains.iter().position(|known| known == puzzle);
        sorting::by_key(&mut puzzles, |&puzzle| position(puzzle).unwrap_or(usize::MAX));
        puzzles
    }

    /// Returns the first instance of each puzzle.
    pub fn first_of_each<'a>(instances: impl IntoIterator<Item = &'a Self>) -> Vec<&'a Self> {
        let mut firsts = Vec::<&Self>::new();
        for instance in instances {
            if firsts.iter().all(|first| first.puzzle != instance.puzzle) {
                firsts.push(instance);
            }
        }
        firsts
    }

    pub fn problem(&self, goal: Goal) -> Problem<'_> {
        Problem { model: self.puzzle.model, state: &self.state, goal, limit: self.limit }
    }

    /// Returns the start and the position after each move of the solution.
    pub fn positions(&self) -> Vec<State> {
        self.puzzle.model.positions_along(&self.state, &self.solution)
    }

    /// Parses a row of a dataset. A row without an id gets its `number` as its id, counting from 1.
    pub fn from_row(
        puzzle: &'static Domain,
        row: DatasetRow,
        number: usize,
        line: u64,
    ) -> Result<Self> {
        puzzle.model.check_limit(row.limit)?;
        ensure!(
            row.claim != Claim::Unsolvable || row.limit.is_some(),
            "the label `unsolvable` needs a limit"
        );
        Ok(Self {
            id: if row.id.is_empty() { number.to_string().into() } else { row.id.into() },
            puzzle,
            state: puzzle.model.parse_state(row.state)?,
            limit: row.limit,
            claim: row.claim,
            solution: puzzle.model.parse_moves(row.solution).context("in the solution")?.into(),
            line: line as u32,
        })
    }
}
