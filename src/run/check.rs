//! Holding an answer against the reference model, the label and other answers.

use anyhow::{Result, anyhow, ensure};

use crate::dataset::Instance;
use crate::puzzles::Replay;
use crate::records::dataset::Claim;
use crate::search::{Goal, Guarantee, Move};

/// A finished search's answer: a solution, or that there is none.
pub type Found<'a> = Option<&'a [Move]>;

/// What is wrong with an answer, as far as the instance alone can tell.
pub fn against_instance(instance: &Instance, goal: Goal, found: Found) -> Result<(), String> {
    let limit = instance.limit.unwrap_or(u32::MAX);
    let Some(moves) = found else {
        // Under `exact`, a board with spare moves may rightly have no answer.
        return match instance.claim {
            Claim::Exact(depth) | Claim::UpperBound(depth)
                if depth == limit || depth < limit && goal == Goal::Shortest =>
            {
                Err(format!("it found no solution, but the label gives one of length {depth}"))
            }
            _ => Ok(()),
        };
    };
    replay(instance, moves)?;
    let length = moves.len() as u32;
    let fault = match instance.claim {
        _ if length > limit || goal == Goal::Exact && length != limit => {
            format!("the limit is {limit}")
        }
        Claim::Unsolvable => "the label says that there is none".to_owned(),
        Claim::Exact(depth) if length < depth => {
            format!("the label says that none is shorter than {depth}")
        }
        Claim::Exact(depth) | Claim::UpperBound(depth)
            if goal == Goal::Shortest && length > depth =>
        {
            format!("the label gives one of length {depth}")
        }
        _ => return Ok(()),
    };
    Err(format!("its solution has length {length}, but {fault}"))
}

fn replay(instance: &Instance, moves: &[Move]) -> Result<(), String> {
    match instance.puzzle.replay(&instance.state, moves) {
        Replay::Solved => Ok(()),
        Replay::NotSolved => Err("its moves do not solve the instance".to_owned()),
        Replay::Illegal(index) => Err(format!("its move {} is illegal", index + 1)),
    }
}

pub fn edited(fault: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("the answer is marked as right, but {fault}; was the file edited?")
}

/// Checks an answer from a file again. Without a goal, its moves need only solve the instance.
pub fn stored(instance: &Instance, goal: Option<Goal>, found: Found) -> Result<()> {
    match goal {
        Some(goal) => against_instance(instance, goal, found),
        None => found.map_or(Ok(()), |moves| replay(instance, moves)),
    }
    .map_err(edited)
}

pub fn stored_length(length: u64, moves: &[Move]) -> Result<()> {
    ensure!(length == moves.len() as u64, edited(format!("its length is not {length}")));
    Ok(())
}

/// Whether two answers agree as far as the weaker of their guarantees promises. An unsound set
/// promises nothing, and is held to the same answer in order to count its mistakes.
pub fn agree(one: (Found, Guarantee), other: (Found, Guarantee)) -> bool {
    if one.1 == Guarantee::SameLength || other.1 == Guarantee::SameLength {
        one.0.map(<[Move]>::len) == other.0.map(<[Move]>::len)
    } else {
        one.0 == other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::find;

    fn fault(limit: u32, claim: Claim, goal: Goal, moves: Option<&str>) -> Option<String> {
        let puzzle = find("mayan", "").unwrap();
        let state = puzzle.parse_state("aa//a//").unwrap();
        let instance = Instance {
            id: "x".into(),
            puzzle,
            state,
            limit: Some(limit),
            claim,
            solution: [].into(),
            line: 0,
        };
        let moves = moves.map(|text| puzzle.parse_moves(text).unwrap());
        against_instance(&instance, goal, moves.as_deref()).err()
    }

    #[test]
    fn a_board_with_spare_moves_may_have_no_exact_answer() {
        assert_eq!(fault(2, Claim::Exact(1), Goal::Exact, None), None);
        assert!(fault(2, Claim::Exact(1), Goal::Shortest, None).is_some());
        assert!(fault(1, Claim::Exact(1), Goal::Exact, None).is_some());
    }

    #[test]
    fn solutions_are_replayed_and_held_against_the_label() {
        assert_eq!(fault(1, Claim::Exact(1), Goal::Exact, Some("01R")), None);
        for (limit, claim, moves, cause) in [
            (1, Claim::Exact(1), "10R", "illegal"),
            (1, Claim::Exact(1), "20R", "do not solve"),
            (2, Claim::Exact(1), "01R", "the limit is 2"),
            (1, Claim::Exact(2), "01R", "none is shorter"),
            (1, Claim::Unsolvable, "01R", "there is none"),
        ] {
            assert!(
                fault(limit, claim, Goal::Exact, Some(moves)).unwrap().contains(cause),
                "{cause}"
            );
        }
    }
}
