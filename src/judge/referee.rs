//! Decides whether a submitted answer is right, and if it is not, why.
//!
//! The referee replays the moves, and then compares them with a reference answer, which comes from
//! the instance's label or from a search of our own.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::domain::check::{Fault, against_reference};
use crate::domain::{Domain, Instance, Replay};
use crate::records::dataset::Claim;
use crate::records::results::{ResultRow, Verdict, WRONG_LENGTH};
use crate::run::{RowSink, Task};
use crate::search::{Goal, Limits, Move, Outcome, Query};
use crate::wording::{counted, quoted};

/// Why an answer was rejected, or with what reservation it was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulingKind {
    /// Accepted without reservation.
    Correct,
    /// Accepted, though our own search was cut off before it could confirm the answer.
    Unconfirmed,
    /// "No solution" is accepted, because every solution is longer than the contest format allows.
    PastFormatLimit,
    IllegalMove,
    NotSolved,
    WrongLength,
    NotFirst,
    MissedSolution,
    Unreadable,
    MissingAnswer,
    TooSlow,
    TooMuchMemory,
    Crashed,
}

impl RulingKind {
    const ALL: [Self; 13] = [
        Self::Correct,
        Self::Unconfirmed,
        Self::PastFormatLimit,
        Self::IllegalMove,
        Self::NotSolved,
        Self::WrongLength,
        Self::NotFirst,
        Self::MissedSolution,
        Self::Unreadable,
        Self::MissingAnswer,
        Self::TooSlow,
        Self::TooMuchMemory,
        Self::Crashed,
    ];

    /// The words before the colon in the `reason` column of `results.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "",
            Self::Unconfirmed => "unconfirmed",
            Self::PastFormatLimit => "past the format's limit",
            Self::IllegalMove => "illegal move",
            Self::NotSolved => "not solved",
            Self::WrongLength => WRONG_LENGTH,
            Self::NotFirst => "not the first in move order",
            Self::MissedSolution => "missed solution",
            Self::Unreadable => "unreadable output",
            Self::MissingAnswer => "missing answer",
            Self::TooSlow => "over the time limit",
            Self::TooMuchMemory => "over the memory limit",
            Self::Crashed => "crashed",
        }
    }

    /// Reads the kind back from the `reason` column of a row that [`record`] wrote.
    pub fn from_reason(reason: &str) -> Result<Self> {
        let name = reason.split_once(':').map_or(reason, |(name, _)| name);
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == name);
        kind.with_context(|| {
            format!("the reason {} is unknown; was the file edited?", quoted(name))
        })
    }
}

/// The referee's decision on one answer.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub kind: RulingKind,
    /// The particulars, for the user to read.
    pub detail: String,
    /// The moves that were given, if they could be read.
    pub moves: Option<Vec<Move>>,
}

impl Ruling {
    pub fn new(verdict: Verdict, kind: RulingKind, detail: &str) -> Self {
        // The detail may quote a program's output, whose control characters must not reach the
        // terminal.
        let shown = detail.chars().take(300).map(|c| if c.is_control() { ' ' } else { c });
        Self { verdict, kind, detail: shown.collect(), moves: None }
    }

    pub fn wrong(kind: RulingKind, detail: &str) -> Self {
        Self::new(Verdict::WrongAnswer, kind, detail)
    }

    /// The text of the `reason` column, which is empty for a correct answer.
    pub fn reason(&self) -> String {
        match self.kind {
            RulingKind::Correct => String::new(),
            kind => format!("{}: {}", kind.name(), self.detail),
        }
    }
}

/// Why an answer is not simply correct.
struct Objection {
    kind: RulingKind,
    detail: String,
}

impl Objection {
    /// Describes a fault of `moves`. `reference` is the better solution, if the fault involves one.
    fn from_fault(puzzle: &Domain, fault: Fault, moves: &[Move], reference: &[Move]) -> Self {
        let text = |moves: &[Move]| match moves {
            [] => "doing nothing".to_owned(),
            _ => format!("`{}`", puzzle.model.moves_text(moves)),
        };
        let (kind, detail) = match fault {
            Fault::NotSolved => {
                (RulingKind::NotSolved, format!("{} does not solve it", text(moves)))
            }
            Fault::Illegal(index) => {
                let name = puzzle.model.move_name(moves[index]);
                (RulingKind::IllegalMove, format!("move {}, {name}, cannot be played", index + 1))
            }
            Fault::OffLimit { length, limit, goal } => {
                let bound = if goal == Goal::Exact { "exactly" } else { "at most" };
                let length = counted(length, "move");
                (RulingKind::WrongLength, format!("{length}, but it must be {bound} {limit}"))
            }
            Fault::Missed { .. } => {
                (RulingKind::MissedSolution, format!("{} solves it", text(reference)))
            }
            Fault::TooLong { length, best } => {
                let length = counted(length, "move");
                let better = text(reference);
                (RulingKind::WrongLength, format!("{length}, but {better} solves it in {best}"))
            }
            Fault::NotFirst => {
                (RulingKind::NotFirst, format!("{} comes before {}", text(reference), text(moves)))
            }
        };
        Self { kind, detail }
    }
}

/// What counts as a right answer, and the resources for the searches that check one.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub goal: Option<Goal>,
    /// Whether a shortest solution must also be the first in move order, unless the puzzle's
    /// contest format accepts any. Under the goal `exact`, it always must.
    pub wants_first: bool,
    /// For an instance without a limit, "no solution" is right if it needs more moves than this.
    pub default_limit: Option<u32>,
    pub node_limit: Option<u64>,
    pub memory: u64,
    pub stop: &'a AtomicBool,
}

impl Referee<'_> {
    /// Rules on an answer. `None` is the claim that there is no solution.
    pub fn rule(&self, instance: &Instance, moves: Option<Vec<Move>>) -> Result<Ruling> {
        let verdict = if moves.is_some() { Verdict::Solved } else { Verdict::NoSolution };
        let ruling = match self.objection(instance, moves.as_deref())? {
            None => Ruling::new(verdict, RulingKind::Correct, ""),
            Some(Objection { kind, detail }) => match kind {
                RulingKind::Unconfirmed | RulingKind::PastFormatLimit => {
                    Ruling::new(verdict, kind, &detail)
                }
                _ => Ruling::wrong(kind, &detail),
            },
        };
        Ok(Ruling { moves, ..ruling })
    }

    /// Searches for a solution of our own within `limit` moves.
    pub fn search(&self, instance: &Instance, limit: Option<u32>) -> Result<Outcome> {
        let book = instance.puzzle.rule_book(self.goal);
        let rules = if self.requires_first(instance) { book.same_answer() } else { book.all() };
        let limits =
            Limits { nodes: self.node_limit, cancel: Some(self.stop), ..Limits::default() };
        let query = Query { limits, memory: self.memory, ..Query::quick(book.goal, limit, rules) };
        Ok(instance.puzzle.solve(&instance.state, &query)?.outcome)
    }

    /// Whether only the first solution in move order is right.
    fn requires_first(&self, Instance { puzzle, .. }: &Instance) -> bool {
        puzzle.rule_book(self.goal).goal == Goal::Exact
            || self.wants_first && !puzzle.contest.takes_any_shortest()
    }

    /// Returns `None` if the answer is correct.
    fn objection(&self, instance: &Instance, given: Option<&[Move]>) -> Result<Option<Objection>> {
        let Instance { puzzle, state, claim, .. } = instance;
        let limit = instance.limit.or(self.default_limit);
        let objection = |fault: Fault, reference: &[Move]| {
            Objection::from_fault(puzzle, fault, given.unwrap_or_default(), reference)
        };
        // The default limit only excuses "no solution". A solution may be longer than it.
        let problem = instance.problem(puzzle.rule_book(self.goal).goal);
        if let Some(moves) = given
            && let Err(fault) = problem.check(moves)
        {
            return Ok(Some(objection(fault, &[])));
        }

        // A solution of at most this many moves could show that the answer is wrong.
        let reference_limit = match given.map(|moves| moves.len() as u32) {
            Some(0) => return Ok(None),
            Some(length) => Some(length - u32::from(!self.requires_first(instance))),
            None => limit,
        };
        let fits = |length: u32| reference_limit.is_none_or(|limit| length <= limit);
        let reference = match *claim {
            _ if self.requires_first(instance) => self.search(instance, reference_limit)?,
            // The dataset's own solution saves a search that may take hours.
            _ if fits(instance.solution.len() as u32)
                && puzzle.model.replay(state, &instance.solution) == Replay::Solved =>
            {
                Outcome::Solved(instance.solution.to_vec())
            }
            Claim::Exact(depth) if !fits(depth) => Outcome::NoSolution,
            // Scoring needs no example of a better answer, so the label's depth is enough.
            Claim::Exact(depth) if !self.wants_first => {
                let kind = if given.is_some() {
                    RulingKind::WrongLength
                } else {
                    RulingKind::MissedSolution
                };
                let detail = format!("it has a solution of {}", counted(depth, "move"));
                return Ok(Some(Objection { kind, detail }));
            }
            Claim::Unsolvable if given.is_none() => Outcome::NoSolution,
            // Without a limit, any solution refutes "no solution", and need not be a shortest one.
            _ if reference_limit.is_none() => match puzzle.engine.any_solution(state) {
                Some(moves) => Outcome::Solved(moves),
                None => self.search(instance, None)?,
            },
            _ => self.search(instance, reference_limit)?,
        };
        Ok(match reference {
            Outcome::Stopped(stop) => {
                Some(Objection { kind: RulingKind::Unconfirmed, detail: stop.to_string() })
            }
            Outcome::Solved(reference) => {
                let compared =
                    against_reference(given, Some(&reference), self.requires_first(instance));
                compared.err().map(|fault| objection(fault, &reference))
            }
            _ if given.is_none() && instance.limit.is_none() => Some(Objection {
                kind: RulingKind::PastFormatLimit,
                detail: format!("it needs more than {}", counted(limit.unwrap_or(0), "move")),
            }),
            _ => None,
        })
    }
}

/// The resources that a solver used for one answer, as far as they are known.
pub struct AnswerCost {
    pub cpu: Duration,
    pub wall: Duration,
    pub nodes: Option<u64>,
    pub peak_memory_bytes: Option<u64>,
}

/// Adds the row for a ruling to the run's results.
pub fn record(task: &Task, ruling: &Ruling, cost: AnswerCost, sink: &RowSink) {
    let AnswerCost { cpu, wall, nodes, peak_memory_bytes } = cost;
    let row = ResultRow {
        nodes,
        wrong: (ruling.verdict == Verdict::WrongAnswer).into(),
        length: ruling.moves.as_ref().map(|moves| moves.len() as u32),
        solution: &task
            .instance
            .puzzle
            .model
            .moves_text(ruling.moves.as_deref().unwrap_or_default()),
        reason: &ruling.reason(),
        peak_memory_bytes,
        ..task.row(ruling.verdict, cpu, wall)
    };
    sink.add(task, &row);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_read_back_from_its_reason() {
        for kind in RulingKind::ALL {
            let reason = Ruling::wrong(kind, "a detail: with a colon").reason();
            assert_eq!(RulingKind::from_reason(&reason).unwrap(), kind);
        }
        assert!(RulingKind::from_reason("no such kind: a detail").is_err());
    }
}
