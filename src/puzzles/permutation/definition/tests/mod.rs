//! Tests of defined puzzles, and the helpers that they share.

mod files;
mod positions;
mod reachability;
mod shipped;

use std::collections::HashSet;

use super::*;
use crate::domain::notation::Notation;
use crate::domain::{Model, Replay};

/// Four pieces that twist and three that do not. `A` has order 6, and `Uv` is a rotation.
const SMALL: &str = "Name small
Set EDGES 4 2
Set DOTS 3 1
Solved
End
Move A
EDGES
2 3 1 4
1 0 0 0
End
Move B
EDGES
1 2 4 3
DOTS
2 1 3
End
Move Uv
DOTS
2 3 1
End
";

fn read(text: &str) -> Result<Definition> {
    if text.starts_with('{') {
        kpuzzle::read_definition(text)
    } else {
        ksolve::read_definition(text)
    }
}

fn variant(text: &str, metric: &str, moves: &str, target: &str) -> Result<&'static DefinedPuzzle> {
    let definition = leak(read(text)?);
    let moves = MoveSet::new(definition, TurnMetric::parse(metric)?, moves)?;
    let target = match target {
        "" => definition.solved.clone(),
        _ => position_forms::read_target(definition, target)?,
    };
    Ok(leak(DefinedPuzzle::new(definition, moves, target)))
}

fn puzzle(text: &str) -> &'static DefinedPuzzle {
    variant(text, "", "", "").unwrap()
}

fn shipped_text(name: &str) -> &'static str {
    SHIPPED.iter().find(|(known, _)| *known == name).unwrap().1
}

fn entry_text(puzzle: &DefinedPuzzle, entry: &str) -> String {
    puzzle.state_text(&puzzle.parse_entry(entry).unwrap().state)
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, expected: &str) {
    let Err(error) = result else { panic!("expected the error {expected}") };
    assert!(format!("{error:#}").contains(expected), "{error:#} lacks {expected}");
}

/// The positions at each distance up to `depth`, by the reference model.
fn layers(puzzle: &DefinedPuzzle, depth: usize) -> Vec<Vec<pieces::Pattern>> {
    let mut layers = vec![vec![puzzle.target.pattern.clone()]];
    let mut seen = HashSet::from([puzzle.target.pattern.clone()]);
    while let Some(last) = layers.last().filter(|last| layers.len() <= depth && !last.is_empty()) {
        let children = last.iter().flat_map(|at| (0..).map_while(|played| puzzle.play(at, played)));
        layers.push(children.filter(|child| seen.insert(child.clone())).collect());
    }
    layers
}
