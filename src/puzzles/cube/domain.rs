//! Assembles the cube's model, notation, search and generators into the [`Domain`] through which
//! the rest of the program uses a puzzle.

use anyhow::Result;

use super::contest::Zoj;
use super::cubies::Cubies;
use super::engine::engine;
use super::explanation::Task;
use super::metric::Metric;
use super::puzzle::Cube;
use super::{drawing, explanation, moves, notation, reference, rules, symmetry, variants};
use crate::domain::notation::{Entry, Event, Notation};
use crate::domain::{Description, Domain, Engine, Model, Replay, State, Vary};
use crate::search::{Goal, Move, Puzzle};
use crate::simd::dispatch;

pub fn domain(cube @ Cube(metric): &'static Cube) -> Domain {
    let mut domain = without_variants(cube);
    domain.count = Some(variants::count(*metric));
    domain.vary = Some(variants::vary(*metric, Box::leak(Box::new(without_variants(cube)))));
    domain
}

/// Makes variants that run this engine, with its user-defined rules, wherever they keep the cube's
/// own search.
pub fn vary_with(cube: &'static Cube, engine: &'static dyn Engine) -> Vary {
    let rules = engine.rules().leak();
    let plain = Domain { engine, rules, has_user_code: true, ..without_variants(cube) };
    variants::vary(cube.0, Box::leak(Box::new(plain)))
}

fn without_variants(cube @ Cube(metric): &'static Cube) -> Domain {
    Domain {
        name: cube.name(),
        metric: cube.metric(),
        variant: Default::default(),
        vary: None,
        count: None,
        goals: &[Goal::Shortest],
        rules: rules::RULES,
        model: metric,
        engine: engine(cube, ()),
        solvers: Vec::new(),
        notation: metric,
        contest: &Zoj,
        generators: metric,
        cases: metric,
        description: Description {
            title: "Rubik's cubes",
            noun: "cube",
            notation: "A cube is 54 stickers: the faces U, R, F, D, L and B in turn, each row by row as it \
        lies in the usual net, and each sticker named after the center of its color. `R` turns the \
        right face clockwise, `R'` counterclockwise and `R2` twice. In the metric `qtm` a move is a \
        quarter turn, and in `htm` any turn of a face.",
            symmetry: Some("a cube's 48 rotations and reflections"),
        },
        draw: Some(&|state| drawing::net(&state.into())),
        canonical: &|state| {
            dispatch!(|s| symmetry::least_image(s, Cubies::of(state))).stickers().into()
        },
        inverse: Some(&|state| Cubies::of(state).inverse().stickers().into()),
        explain: Some(Box::leak(Box::new(|state: &State| {
            explanation::of(&state.into(), *metric, &Task::usual())
        }))),
        move_in_words: &explanation::move_in_words,
        arrays: None,
        has_user_code: false,
    }
}

impl Model for Metric {
    fn parse_state(&self, text: &str) -> Result<State> {
        notation::parse_state(text).map(State::from)
    }

    fn state_text(&self, state: &State) -> String {
        notation::state_text(&state.into())
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>> {
        notation::parse_moves(text, *self)
    }

    fn move_name(&self, played: Move) -> &str {
        moves::NAMES.get(usize::from(played)).unwrap_or(&"?")
    }

    fn check_limit(&self, _: Option<u32>) -> Result<()> {
        Ok(())
    }

    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        self.moves()
            .map(|played| (played, reference::turned(state.into(), &[played]).into()))
            .collect()
    }

    fn after(&self, state: &State, played: Move) -> Option<State> {
        self.moves().has(played).then(|| reference::turned(state.into(), &[played]).into())
    }

    fn replay(&self, state: &State, moves: &[Move]) -> Replay {
        if let Some(index) = moves.iter().position(|&played| !self.moves().has(played)) {
            return Replay::Illegal(index);
        }
        let is_solved = reference::turned(state.into(), moves) == reference::SOLVED;
        if is_solved { Replay::Solved } else { Replay::NotSolved }
    }
}

impl Notation for Metric {
    fn parse_entry(&self, text: &str) -> Result<Entry> {
        notation::parse_entry(text, *self)
    }

    fn scrambled(&self, moves: &str) -> Result<State> {
        Ok(self.parse_entry(moves)?.state)
    }

    /// Passes the line with its leading number, because only the parser can tell a line number from
    /// a sticker that is written as a digit.
    fn parse_line(&self, line: &str) -> Result<Entry> {
        self.parse_entry(line)
    }

    fn is_fallback(&self) -> bool {
        true
    }

    fn is_one_entry(&self, items: &[String]) -> bool {
        notation::is_one_entry(items)
    }

    fn describes_position(&self, lead_in: &str, text: &str) -> bool {
        explanation::lists_stickers(lead_in, text)
    }

    fn event(&self, name: &str) -> Option<Event> {
        notation::event(name)
    }
}
