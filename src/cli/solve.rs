use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::status::Status;
use super::terminal::print;
use super::values;
use crate::input::text::read_text;
use crate::progress::{Gauge, note, warn};
use crate::puzzles::cube::Metric;
use crate::puzzles::{self, JudgeCase, Puzzle, Replay, State};
use crate::run::plan::parse_set;
use crate::search::{Answer, Goal, Query};
use crate::wording::counted;

#[derive(Args)]
pub struct Solve {
    #[arg(value_parser = values::puzzle_names())]
    puzzle: String,
    /// Cases in the puzzle's judge format [default: standard input]
    #[arg(conflicts_with = "plain")]
    file: Option<PathBuf>,
    /// Solve the cube that these moves make, as "R U' F2"
    #[arg(long, value_name = "MOVES", group = "plain")]
    scramble: Option<String>,
    /// Solve this position: 54 facelets, or a board such as a/ba/bcd/ca/bdcd
    #[arg(long, value_name = "TEXT", group = "plain")]
    state: Option<String>,
    /// The most moves [default: the judge format's; none for a cube in plain notation]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// What counts as one move of a cube in plain notation [default: qtm]
    #[arg(long, value_enum, ignore_case = true, requires = "plain")]
    metric: Option<Metric>,
    /// What counts as solving a Mayan board [default: exact]
    #[arg(long, value_enum)]
    goal: Option<Goal>,
    /// The rule set to search with [default: all; in a judge format, all that keep the answer]
    #[arg(long, value_name = "SET")]
    rules: Option<String>,
    /// Search on one thread, and print the nodes and cuts to standard error
    #[arg(long, requires = "plain")]
    stats: bool,
}

impl Solve {
    pub fn execute(self, memory: u64) -> Result<Status> {
        let puzzle = puzzles::find(&self.puzzle, self.metric.map_or("", Metric::label))?;
        let book = puzzle.rule_book(self.goal);
        let state = match (&self.scramble, &self.state) {
            (Some(scramble), _) => {
                ensure!(
                    puzzle.metric().is_some(),
                    "--scramble is for cubes; give a board with --state"
                );
                Some(Metric::Htm.scrambled(scramble).context("--scramble")?)
            }
            (_, Some(text)) => Some(puzzle.parse_state(text).context("--state")?),
            _ => None,
        };
        let rules = match &self.rules {
            Some(set) => parse_set(puzzle, self.goal, set)?,
            None if state.is_some() => book.all(),
            None => book.same_answer(),
        };
        if state.is_some() || self.limit.is_some() {
            puzzle.check_limit(self.limit).context("--limit")?;
        }
        let query = Query { memory, ..Query::new(book.goal, self.limit, rules) };
        match state {
            Some(state) => self.solve_plain(puzzle, &state, query),
            None => self.solve_judged(puzzle, query),
        }
        .map(|()| Status::Done)
    }

    fn solve_plain(&self, puzzle: &dyn Puzzle, state: &State, query: Query) -> Result<()> {
        let answer = if self.stats {
            replayed(puzzle, state, &query)
        } else {
            solve_alone(puzzle, state, query)
        };
        if self.stats {
            note(counted(answer.tally.nodes, "node"));
            for rule in query.rules.iter() {
                note(format_args!(
                    "{}: {}",
                    puzzle.rules()[rule].name,
                    counted(answer.tally.cuts[rule], "cut")
                ));
            }
        }
        let text = answer
            .outcome
            .solution()
            .map_or("no-solution".to_owned(), |moves| puzzle.moves_text(moves));
        print(format_args!("{text}\n"))
    }

    fn solve_judged(&self, puzzle: &dyn Puzzle, query: Query) -> Result<()> {
        let (name, text) = read_text(self.file.as_deref())?;
        let cases =
            puzzle.read_judge_input(&text).map_err(|error| anyhow::anyhow!("{name}, {error:#}"))?;
        for JudgeCase { line, state, .. } in &cases {
            if let Err(fault) = state {
                warn(format_args!("{name}, line {line}: {fault}"));
            }
        }
        let answer = |case: &JudgeCase| {
            let query = Query { limit: self.limit.or(Some(case.limit)), ..query };
            let solve = |state| {
                if cases.len() == 1 {
                    solve_alone(puzzle, state, query)
                } else {
                    replayed(puzzle, state, &query)
                }
            };
            let answer = case.state.as_ref().ok().map(solve);
            puzzle.judge_answer(answer.as_ref().and_then(|answer| answer.outcome.solution()))
        };
        match &cases[..] {
            [case] => print(answer(case)),
            _ => print(cases.par_iter().map(answer).collect::<String>()),
        }
    }
}

/// Solves with all threads, and shows the length that the search has reached.
fn solve_alone(puzzle: &dyn Puzzle, state: &State, query: Query) -> Answer {
    let gauge = Mutex::new(None);
    let show = |length: u32| {
        // Shorter iterations are over before anyone could read this.
        if length >= 12 {
            let title = format!("no solution below depth {length}; searching depth {length}");
            *gauge.lock().expect("no panic under this lock") = Some(Gauge::new(title, 0));
        }
    };
    replayed(puzzle, state, &Query { on_all_threads: Some(&show), ..query })
}

fn replayed(puzzle: &dyn Puzzle, state: &State, query: &Query) -> Answer {
    let answer = puzzle.solve(state, query);
    if let Some(moves) = answer.outcome.solution() {
        assert_eq!(
            puzzle.replay(state, moves),
            Replay::Solved,
            "the reference model rejects a solution"
        );
    }
    answer
}
