//! Builds a [`Domain`] from any [`Puzzle`], with a default for each part. The sliding tiles and
//! user-defined puzzles are registered this way.

mod cases;
mod count;
mod engine;
mod even_walks;
mod generator;
mod lines;
mod text;

pub use count::too_many;
pub use engine::{Uninformed, engine, solver};
pub use generator::Walks;
pub use lines::{lines, lines_in_notation};
pub use text::{checking_model, pack, unpack_checked};

use super::definition::{Description, Domain};
use super::model::State;
use crate::search::rule_list::RuleList;
use crate::search::{Goal, Puzzle};

pub fn domain<P: Puzzle>(puzzle: &'static P, rules: impl RuleList<P>) -> Domain {
    let text = &*Box::leak(Box::new(text::Text::new(puzzle)));
    let engine = engine(puzzle, rules);
    Domain {
        name: puzzle.name(),
        metric: puzzle.metric(),
        variant: Default::default(),
        vary: None,
        count: Some(Box::leak(Box::new(|deepest, memory, report: &mut dyn FnMut(u64)| {
            count::by_distance(puzzle, deepest, memory, report)
        }))),
        goals: &[Goal::Shortest, Goal::Exact][..1 + usize::from(puzzle.supports_exact_goal())],
        rules: engine.rules().leak(),
        model: text,
        engine,
        solvers: Vec::new(),
        notation: text,
        contest: lines(puzzle.name(), text),
        generators: Box::leak(Box::new(Walks { puzzle, uniform: None })),
        cases: Box::leak(Box::new(cases::WalkCases::new(puzzle))),
        description: Description {
            title: puzzle.name(),
            noun: "position",
            notation: "",
            symmetry: None,
        },
        draw: None,
        canonical: &State::clone,
        inverse: None,
        explain: None,
        move_in_words: &|_| None,
        arrays: None,
        has_user_code: true,
    }
}
