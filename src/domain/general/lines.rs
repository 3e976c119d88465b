//! The judge format of a puzzle that has no contest problem. The input has one position on each
//! line, and the output a line of moves for each.

use anyhow::{Context, Result, ensure};

use crate::domain::contest::{Contest, Garbled, JudgeCase};
use crate::domain::model::{Model, State};
use crate::search::{MAX_LENGTH, Move};

pub fn lines(name: &'static str, model: &'static dyn Model) -> &'static dyn Contest {
    Box::leak(Box::new(Lines { name, model }))
}

struct Lines {
    name: &'static str,
    model: &'static dyn Model,
}

impl Contest for Lines {
    fn summary(&self) -> String {
        format!("For {}, each is one line: the position, and its moves.", self.name)
    }

    fn read_input(&self, text: &str) -> Result<Vec<JudgeCase>> {
        let case = |(text, line): (&str, usize)| {
            let state = self.model.parse_state(text).with_context(|| format!("line {line}"))?;
            Ok(JudgeCase { line, state: Ok(state), limit: MAX_LENGTH })
        };
        ensure!(!text.trim().is_empty(), "line 1: the input is empty; expected a position a line");
        text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()).map(case).collect()
    }

    fn input(&self, state: &State, _: Option<u32>) -> String {
        self.model.state_text(state) + "\n"
    }

    fn limit(&self) -> Option<u32> {
        Some(MAX_LENGTH)
    }

    fn read_solution(&self, output: &str) -> Result<Vec<Move>, Garbled> {
        self.model.parse_moves(output).map_err(|cause| Garbled::Unreadable(cause.to_string()))
    }

    fn answer(&self, solution: Option<&[Move]>) -> String {
        solution.map_or("-1".to_owned(), |moves| self.model.moves_text(moves)) + "\n"
    }
}
