//! `prunelab solve`: solves one position, or the cases of an input in the puzzle's contest format.

use std::io::{self, ErrorKind, Write, stdout};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use indicatif::HumanCount;

use super::status::Status;
use super::terminal::print;
use super::values::{self, VariantArgs};
use crate::dataset::label::forms;
use crate::dataset::label::input::Options;
use crate::domain::all_solutions;
use crate::domain::check::Problem;
use crate::domain::contest::JudgeCase;
use crate::domain::watch::Watch;
use crate::domain::{Domain, Instance, Registry, State};
use crate::input::text::{MAX_INPUT_BYTES, Source};
use crate::parallel;
use crate::progress::{ProgressTracker, note, warn};
use crate::search::{Algorithm, Answer, Goal, Guarantee, MAX_LENGTH, Move, Outcome, Query, Tuning};
use crate::wording::{counted, quoted};

const THE_POSITION: &str = "the position";

#[derive(Args)]
pub struct SolveArgs {
    /// The puzzle to solve: a name, or a definition's file
    puzzle: String,
    /// A file of cases in the puzzle's contest format; for tiles and definitions, any file that
    /// `label` reads [default: standard input]
    #[arg(conflicts_with = "plain")]
    file: Option<PathBuf>,
    /// Solve the position that these moves lead to from the solved one, such as "R U' F2"
    #[arg(long, value_name = "MOVES", group = "plain")]
    scramble: Option<String>,
    /// Solve this position: 54 facelets, a board such as a/ba/bcd/ca/bdcd, or tiles such as "1 0 2 …"
    #[arg(long, value_name = "TEXT", group = "plain")]
    state: Option<String>,
    /// The most moves that a solution may have [default: the contest format's limit; none with
    /// --scramble or --state]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Which turns count as one move [default: qtm for the cube, htm for a definition]
    #[arg(long, ignore_case = true)]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// Print every shortest solution, one on each line, in move order
    #[arg(long, requires = "plain", conflicts_with = "stats")]
    all: bool,
    /// What counts as solving a Mayan board [default: exact]
    #[arg(long, value_parser = values::goal())]
    goal: Option<Goal>,
    /// The rule set to search with, and any settings, such as manhattan@search=astar [default: the fastest rules; for contest input, only those that
    /// do not change which solution is found]
    #[arg(long, value_name = "SET")]
    rules: Option<String>,
    /// Search on one thread, and print the number of nodes and each rule's cuts to standard error
    #[arg(long, requires = "plain")]
    stats: bool,
}

impl SolveArgs {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let metric = self.metric.as_deref().unwrap_or_default();
        let puzzle = registry.open(&self.puzzle, metric, self.variant.request())?;
        ensure!(
            !self.all || self.goal != Some(Goal::Exact),
            "--all prints shortest solutions, so it cannot have --goal exact"
        );
        let goal = if self.all { Some(Goal::Shortest) } else { self.goal };
        let book = puzzle.rule_book(goal);
        let state = match (&self.scramble, &self.state) {
            (Some(moves), _) => Some(puzzle.notation.scrambled(moves).context("--scramble")?),
            (_, Some(text)) => {
                self.warn_of_assumed_goal(puzzle);
                Some(parse_state(puzzle, text).context("--state")?)
            }
            _ => None,
        };
        ensure!(
            state.is_some() || self.metric.is_none() || !registry.domains.contains(puzzle),
            "--metric needs --scramble or --state, since the contest format of {} fixes the metric",
            puzzle.name
        );
        let (rules, tuning) = match &self.rules {
            Some(text) => registry.parse_tuned(puzzle, goal, text)?,
            None if state.is_some() => (book.all(), Tuning::default()),
            None => (book.same_answer(), Tuning::default()),
        };
        ensure!(
            !self.all || tuning.guarantee(&book, rules) != Guarantee::AnyLength,
            "--all prints shortest solutions, which these rules or settings may miss"
        );
        if state.is_some() || self.limit.is_some() {
            puzzle.model.check_limit(self.limit).context("--limit")?;
        }
        let query = Query {
            memory,
            is_quick: self.rules.is_none(),
            ..Query::new(book.goal, self.limit, rules)
        };
        let query = tuning.apply(query);
        Watch::during(&mut |watch| {
            let solver = CheckedSolver { puzzle, watch };
            match &state {
                Some(state) if self.all => solver.print_all(state, query),
                Some(state) => self.solve_plain(solver, state, query),
                None => self.solve_file(registry, solver, query),
            }
        })
        .map(|()| Status::Done)
    }

    fn warn_of_assumed_goal(&self, puzzle: &Domain) {
        if self.variant.request().target.is_none() {
            puzzle.warn_of_assumed_goal();
        }
    }

    fn solve_plain(&self, solver: CheckedSolver, state: &State, query: Query) -> Result<()> {
        let puzzle = solver.puzzle;
        let answer = if self.stats {
            solver.solve(THE_POSITION, state, &query)
        } else {
            solver.solve_on_all_threads(THE_POSITION, state, query)
        }?;
        if self.stats {
            note(counted(answer.tally.nodes, "node"));
            if query.settings.algorithm() != Algorithm::IdaStar {
                let expanded = counted(answer.tally.expanded, "position");
                note(format_args!("{expanded} expanded, {} stored", HumanCount(answer.stored)));
            }
            for rule in query.rules.iter() {
                note(format_args!(
                    "{}: {}",
                    puzzle.rules[rule].name,
                    counted(answer.tally.cuts[rule], "cut")
                ));
            }
        }
        let text = answer
            .outcome
            .solution()
            .map_or("no-solution".to_owned(), |moves| puzzle.model.moves_text(moves));
        print(format_args!("{text}\n"))
    }

    /// Reads the file's cases. A puzzle that has no contest problem of its own takes every form that
    /// `label` reads.
    fn read_cases(
        &self,
        registry: &'static Registry,
        puzzle: &Domain,
        mut source: Source,
    ) -> Result<Vec<JudgeCase>> {
        let name = source.name.clone();
        let contest = puzzle.contest;
        let read = |text| contest.read_input(text).map_err(|error| anyhow!("{name}, {error:#}"));
        let cases = source.text().and_then(read);
        let is_valid = cases.as_ref().is_ok_and(|all| all.iter().all(|case| case.state.is_ok()));
        if is_valid || contest.problem().is_some() {
            self.warn_of_assumed_goal(puzzle);
            return cases;
        }
        let options = Options {
            puzzle: Some(&self.puzzle),
            metric: puzzle.metric,
            variant: self.variant.request(),
            ..Options::new(registry, self.file.as_deref())
        };
        let instances = match (forms::read_source(source, &options), cases) {
            (Ok(input), _) => input.instances,
            (Err(cause), Err(_)) => return Err(cause),
            (Err(_), cases) => {
                self.warn_of_assumed_goal(puzzle);
                return cases;
            }
        };
        let case = |Instance { puzzle: own, state, limit, line, .. }| {
            ensure!(
                own == puzzle,
                "{name}, line {line}: the row has {}; give the same --moves and --target",
                quoted(own.variant.stored())
            );
            let limit = limit.or(contest.limit()).unwrap_or(MAX_LENGTH);
            Ok(JudgeCase { line: line as usize, state: Ok(state), limit })
        };
        instances.into_iter().map(case).collect()
    }

    fn solve_file(
        &self,
        registry: &'static Registry,
        solver: CheckedSolver,
        query: Query,
    ) -> Result<()> {
        let puzzle = solver.puzzle;
        let source = Source::open(self.file.as_deref(), MAX_INPUT_BYTES)?;
        let name = source.name.clone();
        let cases = self.read_cases(registry, puzzle, source)?;
        for JudgeCase { line, state, .. } in &cases {
            if let Err(fault) = state {
                warn(format_args!("{name}, line {line}: {fault}"));
            }
        }
        let answer = |case: &JudgeCase| {
            let query = Query { limit: self.limit.or(Some(case.limit)), ..query };
            let solve = |state| {
                let name = &format!("line {} of {name}", case.line);
                if cases.len() == 1 {
                    solver.solve_on_all_threads(name, state, query)
                } else {
                    solver.solve(name, state, &query)
                }
            };
            let outcome = match &case.state {
                Ok(state) => Some(solve(state)?.outcome),
                Err(_) => None,
            };
            if outcome == Some(Outcome::NoSolution) && query.limit == Some(MAX_LENGTH) {
                let line = case.line;
                warn(format_args!("{name}, line {line}: -1 means more than {MAX_LENGTH} moves"));
            }
            Ok(puzzle.contest.answer(outcome.as_ref().and_then(Outcome::solution)))
        };
        match &cases[..] {
            [case] => print(answer(case)?),
            _ => print(parallel::try_map(&cases, answer)?.concat()),
        }
    }
}

/// Reads a position as a dataset has it, or else in any form that is not a scramble.
fn parse_state(puzzle: &Domain, text: &str) -> Result<State> {
    puzzle.model.parse_state(text).or_else(|cause| match puzzle.notation.parse_entry(text) {
        Ok(entry) if entry.scramble.is_none() => Ok(entry.state),
        _ => Err(cause),
    })
}

#[derive(Clone, Copy)]
struct CheckedSolver<'a> {
    puzzle: &'a Domain,
    watch: &'a Watch,
}

impl CheckedSolver<'_> {
    /// Prints each shortest solution as it is found. There may be billions, so a closed pipe ends it.
    fn print_all(self, state: &State, query: Query) -> Result<()> {
        let puzzle = self.puzzle;
        let answer = self.solve_on_all_threads(THE_POSITION, state, query)?;
        let Some(first) = answer.outcome.solution() else { return print("no-solution\n") };
        let mut print_one = |moves: &[Move]| {
            writeln!(stdout(), "{}", puzzle.model.moves_text(moves))
                .context("cannot write to standard output")
        };
        let printed =
            all_solutions::for_each(puzzle, state, first.len() as u32, query, &mut print_one);
        printed.or_else(|error| match error.downcast_ref().map(io::Error::kind) {
            Some(ErrorKind::BrokenPipe) => Ok(()),
            _ => Err(error),
        })
    }

    /// Solves one position on all threads, and shows the depth that the search has reached.
    fn solve_on_all_threads(self, name: &str, state: &State, query: Query) -> Result<Answer> {
        let tracker = Mutex::new(None);
        let show = |length: u32| {
            // Shallower iterations finish before anyone could read the message.
            if length >= 12 {
                let title = format!("no solution below depth {length}; searching depth {length}");
                *tracker.lock().expect("no panic under this lock") =
                    Some(ProgressTracker::new(title, 0));
            }
        };
        self.solve(name, state, &Query { on_all_threads: Some(&show), ..query })
    }

    /// Searches, and replays the solution on the reference model to check it.
    fn solve(self, name: &str, state: &State, query: &Query) -> Result<Answer> {
        let answer = self.watch.solve(name, self.puzzle, state, query)?;
        if let Outcome::Stopped(stop) = answer.outcome {
            bail!("{stop}");
        }
        if let Some(moves) = answer.outcome.solution() {
            let model = self.puzzle.model;
            let problem = Problem { model, state, goal: query.goal, limit: query.limit };
            problem.check(moves).context("the search is wrong")?;
        }
        Ok(answer)
    }
}
