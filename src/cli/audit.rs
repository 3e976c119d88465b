use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::status::Status;
use super::terminal::print;
use super::values;
use crate::audit::{self, Examiner};
use crate::puzzles::cube::Metric;
use crate::puzzles::specimens::Case;
use crate::puzzles::{self, PUZZLES, Puzzle, Replay};
use crate::run::plan::parse_set;
use crate::search::Goal;
use crate::wording::counted;

#[derive(Args)]
pub struct Audit {
    /// [default: every puzzle]
    #[arg(value_parser = values::puzzle_names())]
    puzzle: Option<String>,
    /// A set that must lose no answer; may be repeated [default: each rule, all, random subsets]
    #[arg(long, value_name = "SET")]
    rules: Vec<String>,
    /// What counts as solving a Mayan board [default: both goals]
    #[arg(long, value_enum)]
    goal: Option<Goal>,
    /// What counts as one move of a cube [default: both metrics]
    #[arg(long, value_enum, ignore_case = true)]
    metric: Option<Metric>,
    /// Time for random instances, after the small ones
    #[arg(long, value_name = "SECONDS", default_value = "6", value_parser = values::seconds)]
    seconds: Duration,
    /// Chooses the random instances and subsets
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Audit only this position: 54 facelets, or a board such as a/ba/bcd/ca/bdcd
    #[arg(long, value_name = "TEXT", requires_all = ["puzzle", "limit"], conflicts_with_all = ["seconds", "seed"])]
    state: Option<String>,
    /// With --state: the most moves
    #[arg(long, value_name = "N", requires = "state")]
    limit: Option<u32>,
    /// With --state: moves that solve it, for a position too deep to search
    #[arg(long, value_name = "MOVES", requires = "state")]
    solution: Option<String>,
}

impl Audit {
    pub fn execute(self, memory: u64) -> Result<Status> {
        let audits = self.audits(memory)?;
        let time = self.seconds / audits.len() as u32;
        let (mut cases, mut failed, mut untested) = (0, Vec::new(), Vec::new());
        for (mut audit, given) in audits {
            match given {
                Some(case) => audit.examine_one(&case),
                None => audit.explore(self.seed, time),
            }
            ensure!(
                audit.cases() > 0,
                "--state is too deep to search; give a --solution of --limit moves"
            );
            print(format_args!("{audit}\n"))?;
            cases += audit.cases();
            failed.extend(audit.has_failed().then(|| audit.title()));
            untested
                .extend(audit.untested().iter().map(|rule| format!("{rule} ({})", audit.title())));
        }
        if !untested.is_empty() {
            print(format_args!("Never fired, so not tested: {}.\n", untested.join(", ")))?;
        }
        if !failed.is_empty() {
            print(format_args!("FAILED: see the counterexamples for {}.\n", failed.join("; ")))?;
            return Ok(Status::CheckFailed);
        }
        print(format_args!("Passed: no guarantee was broken in {}.\n", counted(cases, "trial")))?;
        Ok(Status::Done)
    }

    /// One for each metric and goal. A named set goes to the puzzles that have all of its rules.
    fn audits(&self, memory: u64) -> Result<Vec<(audit::Audit, Option<Case>)>> {
        let metric = self.metric.map(Metric::label);
        if let Some(name) = &self.puzzle {
            puzzles::find(name, metric.unwrap_or_default())?;
        }
        let is_asked_for = |puzzle: &&dyn Puzzle| {
            self.puzzle.as_ref().is_none_or(|name| name == puzzle.name())
                && metric.zip(puzzle.metric()).is_none_or(|(asked, own)| asked == own)
        };
        let puzzles: Vec<_> = PUZZLES.into_iter().filter(is_asked_for).collect();
        for set in &self.rules {
            if puzzles.iter().all(|&puzzle| parse_set(puzzle, self.goal, set).is_err()) {
                parse_set(puzzles[0], self.goal, set)?;
            }
        }
        let mut audits = Vec::new();
        for puzzle in puzzles {
            let only = self.goal.filter(|goal| puzzle.goals().contains(goal));
            for &goal in puzzle.goals().iter().filter(|&&goal| only.is_none_or(|only| only == goal))
            {
                let book = puzzle.rule_book(Some(goal));
                let named: Vec<_> =
                    self.rules.iter().filter_map(|set| book.parse(set).ok()).collect();
                if self.rules.is_empty() || !named.is_empty() {
                    let audit = audit::Audit::new(Examiner { puzzle, book, memory }, named);
                    audits.push((audit, self.given(puzzle)?));
                }
            }
        }
        Ok(audits)
    }

    fn given(&self, puzzle: &dyn Puzzle) -> Result<Option<Case>> {
        let (Some(text), Some(limit)) = (&self.state, self.limit) else { return Ok(None) };
        puzzle.check_limit(self.limit).context("--limit")?;
        let state = puzzle.parse_state(text).context("--state")?;
        let known = self.solution.as_ref().map(|text| puzzle.parse_moves(text)).transpose();
        let known = known.context("--solution")?;
        ensure!(
            known.as_ref().is_none_or(|moves| puzzle.replay(&state, moves) == Replay::Solved),
            "--solution does not solve --state"
        );
        Ok(Some(Case { state, limit, known }))
    }
}
