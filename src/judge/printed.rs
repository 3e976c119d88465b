//! Ruling on what a program has printed for the cases of one input.

use super::referee::{Referee, Ruling, kind};
use crate::domain::contest::Garbled;
use crate::domain::{Instance, Replay};
use crate::wording::counted;

pub const NOTHING: &str = "it printed nothing";

/// The first rejection, or else the ruling on the last case.
pub fn rule(referee: &Referee, cases: &[Instance], output: &str) -> Ruling {
    let (last, earlier) = cases.split_last().expect("an input has a case");
    if earlier.is_empty() || output.is_empty() {
        return rule_case(referee, last, output);
    }
    let mut answers = last.puzzle.contest.split_answers(output);
    while answers.len() > cases.len() && answers.pop_if(|line| line.trim().is_empty()).is_some() {}
    for (number, (case, answer)) in (1..).zip(cases.iter().zip(&answers)) {
        let ruling = rule_case(referee, case, answer);
        if !ruling.verdict.is_answer() {
            // The row stands for the last case, so it cannot hold the moves of another.
            let reason = format!("{}, in case {number} of {}", ruling.reason, cases.len());
            return Ruling { reason, moves: None, ..ruling };
        }
        if number == cases.len() && number == answers.len() {
            return ruling;
        }
    }
    let counts = format!("{} for {} cases", counted(answers.len(), "answer"), cases.len());
    Ruling::wrong(kind::UNREADABLE, &counts)
}

fn rule_case(referee: &Referee, case: &Instance, output: &str) -> Ruling {
    let Instance { puzzle, state, .. } = case;
    let answer = match output.trim() {
        "" if puzzle.model.replay(state, &[]) != Replay::Solved => {
            Err(Garbled::Unreadable(NOTHING.to_owned()))
        }
        "-1" if puzzle.model.parse_moves("-1").is_err() => Ok(None),
        output => puzzle.contest.read_solution(output).map(Some),
    };
    match answer {
        Ok(moves) => referee.rule(case, moves),
        Err(Garbled::Unreadable(detail)) => Ruling::wrong(kind::UNREADABLE, &detail),
        Err(Garbled::NoSuchMove(detail)) => Ruling::wrong(kind::ILLEGAL, &detail),
    }
}
