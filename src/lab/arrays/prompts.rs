//! Writes prompts for language models, and scores their responses.

use super::{Arrays, CHUNK};
#[cfg(feature = "judge")]
use crate::judge::{Attempt, Extract, Score, Scorer};
use crate::search::Error;
use crate::wording::counted;
#[cfg(feature = "judge")]
use crate::wording::unknown_name;

impl Arrays<'_> {
    /// Sets the forms of answer that count in a score, written as for `--extract`.
    #[cfg(feature = "judge")]
    pub fn extract(self, form: &str) -> Result<Self, Error> {
        let extract =
            Extract::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(form));
        let unknown = || unknown_name("form of answer", form, Extract::ALL.map(Extract::name));
        Ok(Self { extract: extract.ok_or_else(unknown)?, ..self })
    }

    /// The question for a language model on each position. A `limit` is stated in it.
    pub fn prompt(
        &self,
        texts: &[impl AsRef<str> + Sync],
        limit: Option<u32>,
    ) -> Result<Vec<String>, Error> {
        self.check_limit(limit)?;
        self.prompts(texts, &vec![limit; texts.len()])
    }

    /// The same, where each position has a limit of its own.
    pub fn prompts(
        &self,
        texts: &[impl AsRef<str> + Sync],
        limits: &[Option<u32>],
    ) -> Result<Vec<String>, Error> {
        if limits.len() != texts.len() {
            let limits = counted(limits.len(), "limit");
            return Err(format!("{} came with {limits}", counted(texts.len(), "state")).into());
        }
        self.fill(texts.len(), 1, CHUNK, |n, prompt| {
            self.check_limit(limits[n])?;
            let state = self.puzzle.model.parse_state(texts[n].as_ref())?;
            prompt[0] = self.puzzle.prompt(&state, limits[n])?;
            Ok(())
        })
    }

    /// Scores a model's whole text on each position, as `judge --answers` does.
    #[cfg(feature = "judge")]
    pub fn score(
        &self,
        pairs: &[(String, String)],
        limit: Option<u32>,
    ) -> Result<Vec<Score>, Error> {
        self.check_limit(limit)?;
        let attempts =
            pairs.iter().map(|(state, text)| Attempt { limit, ..Attempt::new(state, text) });
        self.score_attempts(&Vec::from_iter(attempts))
    }

    /// Like [`score`](Self::score), but each position has its own limit, and perhaps a known depth.
    /// A depth that had to be proven is remembered for later calls.
    #[cfg(feature = "judge")]
    pub fn score_attempts(&self, attempts: &[Attempt]) -> Result<Vec<Score>, Error> {
        let Self { puzzle, extract, memory, stop, proven, .. } = *self;
        let scorer = Scorer { puzzle, extract, memory, stop, proven };
        self.fill(attempts.len(), 1, 1, |n, score| {
            score[0] = scorer.score(&attempts[n])?;
            Ok(())
        })
    }
}
