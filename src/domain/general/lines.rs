//! The judge format of a puzzle that has no contest problem. The input has one position on each
//! line, and the output a line of moves for each.

use anyhow::{Context, Result, anyhow, ensure};

use crate::domain::contest::{Contest, Garbled, JudgeCase};
use crate::domain::model::{Model, State};
use crate::domain::notation::Notation;
use crate::search::{MAX_LENGTH, Move};

pub fn lines(name: &'static str, model: &'static dyn Model) -> &'static dyn Contest {
    Box::leak(Box::new(Lines { name, model, notation: None }))
}

/// Like [`lines`], but the input may be in any form that `notation` reads.
pub fn lines_in_notation(
    name: &'static str,
    model: &'static dyn Model,
    notation: &'static dyn Notation,
) -> &'static dyn Contest {
    Box::leak(Box::new(Lines { name, model, notation: Some(notation) }))
}

struct Lines {
    name: &'static str,
    model: &'static dyn Model,
    notation: Option<&'static dyn Notation>,
}

impl Contest for Lines {
    fn summary(&self) -> String {
        format!("For {}, each is one line: the position, and its moves.", self.name)
    }

    fn read_input(&self, text: &str) -> Result<Vec<JudgeCase>> {
        let joined = self.notation.and_then(|notation| notation.one_entry_per_line(text));
        let is_blank =
            |text: &str| text.is_empty() || self.notation.is_some() && text.starts_with("//");
        let case = |(text, line): (&str, usize)| {
            let state = match self.notation {
                Some(notation) => {
                    notation
                        .parse_line(text)
                        .map_err(|cause| anyhow!("line {line}, {cause:#}"))?
                        .state
                }
                None => self.model.parse_state(text).with_context(|| format!("line {line}"))?,
            };
            Ok(JudgeCase { line, state: Ok(state), limit: MAX_LENGTH })
        };
        let lines = joined.as_deref().unwrap_or(text).lines().zip(1..);
        let cases: Vec<_> =
            lines.filter(|(text, _)| !is_blank(text.trim())).map(case).collect::<Result<_>>()?;
        ensure!(!cases.is_empty(), "line 1: the input is empty; expected a position a line");
        Ok(cases)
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
